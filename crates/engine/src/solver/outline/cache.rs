use super::appraisal::Appraisal;
use super::layout::Outline;
use crate::clock::Stopped;
use crate::solver::search::{Attempt, Caution};
use crate::solver::strategy::Strategy;
use crate::solver::workers::Workers;

/// What a lemma takes, with its share of the lists and batches that it passes through.
const BYTES_PER_LEMMA: usize = 640;

/// Room for one outline. It keeps the one that the clock stopped last, to go on with it.
#[derive(Debug)]
pub(in crate::solver) struct OutlineCache {
    capacity: usize,
    unfinished: Option<Outline>,
}

impl OutlineCache {
    pub fn new(bytes: usize) -> Self {
        Self { capacity: bytes / BYTES_PER_LEMMA, unfinished: None }
    }

    pub fn clear(&mut self) {
        self.unfinished = None;
    }

    pub fn has(&self, root: &Appraisal, caution: Caution) -> bool {
        self.unfinished.as_ref().is_some_and(|outline| outline.is_for(root, caution))
    }

    /// Tries to prove a lemma within a budget.
    pub fn attempt(
        &mut self,
        root: &Appraisal,
        caution: Caution,
        budget: f32,
        workers: &mut Workers,
    ) -> Result<Attempt<Strategy>, Stopped> {
        self.unfinished.take_if(|outline| !outline.is_for(root, caution));
        let outline =
            self.unfinished.get_or_insert_with(|| Outline::new(*root, caution, self.capacity));
        let attempt = outline.attempt(budget, workers)?;
        self.clear();
        Ok(attempt)
    }
}
