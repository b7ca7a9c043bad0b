use super::appraisal::Appraisal;
use super::layout::Outline;
use crate::clock::Stopped;
use crate::solver::search::{Attempt, Caution};
use crate::solver::strategy::Strategy;
use crate::solver::tuning::KEPT_OUTLINES;
use crate::solver::workers::Workers;

/// What a lemma takes, with its share of the lists and batches that it passes through.
const BYTES_PER_LEMMA: usize = 704;

/// The unfinished outlines, latest first, so that work on one can go on later.
#[derive(Debug)]
pub(in crate::solver) struct OutlineCache {
    /// In lemmas, for all together.
    capacity: usize,
    outlines: Vec<Outline>,
}

impl OutlineCache {
    pub fn new(bytes: usize) -> Self {
        Self { capacity: bytes / BYTES_PER_LEMMA, outlines: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.outlines.clear();
    }

    /// Works on some roots in turn, until one is proved or fails, and tells which. So little work is
    /// lost if they were only needed together.
    pub fn attempt(
        &mut self,
        roots: &[Appraisal],
        caution: Caution,
        workers: &mut Workers,
    ) -> Result<(usize, Attempt<Strategy>), Stopped> {
        for root in roots.iter().rev() {
            let outline = match self.outlines.iter().position(|kept| kept.is_for(root, caution)) {
                Some(at) => self.outlines.remove(at),
                None => Outline::new(*root, caution),
            };
            self.outlines.insert(0, outline);
        }
        self.outlines.truncate(KEPT_OUTLINES);
        loop {
            while self.outlines.len() > roots.len() && 2 * self.lemmas() > self.capacity {
                self.outlines.pop();
            }
            let behind = (0..roots.len()).min_by_key(|&at| self.outlines[at].progress());
            let at = behind.expect("there is a root");
            let taken = self.lemmas() - self.outlines[at].lemmas();
            let room = self.capacity.saturating_sub(taken);
            if let Some(attempt) = self.outlines[at].step(room, workers)? {
                self.outlines.remove(at);
                return Ok((at, attempt));
            }
        }
    }

    fn lemmas(&self) -> usize {
        self.outlines.iter().map(Outline::lemmas).sum()
    }
}
