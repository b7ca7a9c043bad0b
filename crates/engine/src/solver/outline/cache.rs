use virants_virus::Color;

use super::appraisal::Appraisal;
use super::layout::Outline;
use super::rival::{Rival, Standing};
use super::schedule::Means;
use super::turns::Turns;
use crate::clock::Stopped;
use crate::solver::search::Caution;
use crate::solver::strategy::Strategy;
use crate::solver::tuning::KEPT_OUTLINES;
use crate::solver::workers::Workers;

/// What a lemma takes, with its share of the lists that it passes through.
const BYTES_PER_LEMMA: usize = 704;

/// The unfinished outlines, latest first, so that work on one can go on later.
#[derive(Debug)]
pub(in crate::solver) struct OutlineCache {
    /// In lemmas, for all together.
    capacity: usize,
    outlines: Vec<Outline>,
    pub rival: Option<Rival>,
    /// If the latest attempt was stopped, the mover's color that it was working on.
    pub prospect: Option<Color>,
}

impl OutlineCache {
    pub fn new(bytes: usize, rival: Option<Rival>) -> Self {
        Self { capacity: bytes / BYTES_PER_LEMMA, outlines: Vec::new(), rival, prospect: None }
    }

    pub fn clear(&mut self) {
        self.outlines.clear();
    }

    /// Works on some roots in turn, until one is proved or fails, and tells which. So little work is
    /// lost if they were only needed together. The mover's root must be the first.
    pub fn attempt(
        &mut self,
        roots: &[Appraisal],
        caution: Caution,
        workers: &mut Workers,
    ) -> Result<(usize, Option<Strategy>), Stopped> {
        for root in roots.iter().rev() {
            let outline = match self.outlines.iter().position(|kept| kept.is_for(root, caution)) {
                Some(at) => self.outlines.remove(at),
                None => Outline::new(*root, caution),
            };
            self.outlines.insert(0, outline);
        }
        self.outlines.truncate(KEPT_OUTLINES);
        let means = Means {
            tuning: workers.tuning,
            threads: workers.clock.threads,
            room: self.capacity,
            keeps_joins: workers.shared.keeps_joins(),
        };
        let mut turns = Turns::new(roots, &mut self.outlines, self.rival.as_mut(), means);
        let shared = workers.share(&mut turns);
        let (standing, ended, prospect) = (turns.standing, turns.ended(), turns.prospect());
        let statistics = &mut workers.clock.statistics;
        statistics.peak_lemmas =
            statistics.peak_lemmas.max(self.outlines.iter().map(Outline::lemmas).sum());
        if shared.is_err() {
            self.prospect = prospect;
            return Err(Stopped);
        }
        let at = ended.expect("the work is done");
        let outline = self.outlines.remove(at);
        if outline.has_failed() {
            statistics.failed_nodes += outline.progress().1;
        }
        let strategy = match standing {
            Standing::Proved(strategy) => Some(strategy),
            Standing::Trying(_) if !outline.has_failed() => {
                let (_, mut writer) = workers.shared.open();
                Some(outline.assemble(&mut writer).ok_or_else(|| workers.clock.halt())?)
            }
            _ => None,
        };
        Ok((at, strategy))
    }
}
