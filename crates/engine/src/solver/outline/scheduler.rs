//! What runs next: a task of the rival's if it is owed one, or else of the outline that is behind.

use arrayvec::ArrayVec;
use virants_virus::Color;

use super::appraisal::Appraisal;
use super::layout::Outline;
use super::queues::Means;
use super::rival::{Rival, Standing};
use super::task::{Outcome, Task};
use crate::Statistics;
use crate::solver::search::Caution;
use crate::solver::strategy::{Strategy, StrategyWriter};
use crate::solver::tuning::KEPT_OUTLINES;

/// What a lemma takes, with its share of the lists that it passes through.
const BYTES_PER_LEMMA: usize = 640;
/// Each thread has a heap of its own, so what one frees is not there for another.
const BYTES_PER_SHARED_LEMMA: usize = 928;

#[derive(Debug)]
pub(in crate::solver) struct Scheduler {
    /// In lemmas, for all the outlines together.
    capacity: usize,
    /// Those in hand, with the mover's first. They are worked on until one is proved or fails, so
    /// little is lost if they were only needed together.
    roots: ArrayVec<Appraisal, 2>,
    /// One for each root, and then unfinished older ones, in case their questions come back.
    outlines: Vec<Outline>,
    pub rival: Option<Rival>,
    /// The rival's, with the first root.
    standing: Standing,
    /// Since these roots were taken in hand.
    peak_lemmas: usize,
}

/// The store has no room for a strategy.
pub(in crate::solver) struct StoreFull;

impl Scheduler {
    pub fn new(bytes: usize, threads: usize, rival: Option<Rival>) -> Self {
        let capacity = bytes / if threads == 1 { BYTES_PER_LEMMA } else { BYTES_PER_SHARED_LEMMA };
        let standing = Standing::Trying(None);
        Self {
            capacity,
            roots: ArrayVec::new(),
            outlines: Vec::new(),
            rival,
            standing,
            peak_lemmas: 0,
        }
    }

    pub fn clear(&mut self) {
        self.set_aside();
        self.outlines.clear();
    }

    /// Keeps the outlines in hand for later.
    pub fn set_aside(&mut self) {
        self.roots.clear();
        self.standing = Standing::Trying(None);
    }

    pub(super) fn begin(&mut self, roots: &[Appraisal], caution: Caution) {
        self.set_aside();
        self.peak_lemmas = 0;
        self.roots.extend(roots.iter().copied());
        for root in roots.iter().rev() {
            let outline = match self.outlines.iter().position(|kept| kept.is_for(root, caution)) {
                Some(at) => self.outlines.remove(at),
                None => Outline::new(*root, caution),
            };
            self.outlines.insert(0, outline);
        }
        self.outlines.truncate(KEPT_OUTLINES);
    }

    /// A task, and the place of the root that it is for. It is `None` if a root has ended, or if all
    /// that is left must wait for tasks that are out.
    pub(super) fn take(&mut self, means: Means) -> Option<(usize, Task)> {
        if self.ended().is_some() {
            return None;
        } else if self.rival.as_mut().is_some_and(Rival::claim) {
            return Some((0, Task::Rival(Box::new(self.roots[0]))));
        }
        let room = self.room();
        let count = self.roots.len();
        let behind = (0..count).min_by_key(|&at| self.outlines[at].progress())?;
        (behind..count).chain(0..behind).find_map(|at| {
            // It can be tidied only when all its tasks are back.
            if self.needs_tidying(at) && !self.outlines[at].is_at_rest() {
                return None;
            }
            Some((at, self.outlines[at].take(means, room)?))
        })
    }

    /// For how many more lemmas there is memory. The older outlines give way first.
    fn room(&mut self) -> usize {
        while self.outlines.len() > self.roots.len() && 2 * self.lemmas() > self.capacity {
            self.outlines.pop();
        }
        self.capacity.saturating_sub(self.lemmas())
    }

    /// With memory to spare, what is not needed is kept, since it may be again.
    fn needs_tidying(&self, at: usize) -> bool {
        let outline = &self.outlines[at];
        (2 * self.lemmas() > self.capacity || outline.has_parked()) && outline.is_untidy()
    }

    fn lemmas(&self) -> usize {
        self.outlines.iter().map(Outline::lemmas).sum()
    }

    pub(super) fn hand_in(
        &mut self,
        (at, task): (usize, Task),
        outcome: Outcome,
        nodes: u64,
        writer: &mut StrategyWriter,
    ) -> Result<(), StoreFull> {
        let Outcome::Rival(standing) = outcome else {
            self.rival.iter_mut().for_each(|rival| rival.note_outline_work(nodes));
            self.outlines[at].hand_in(&task, outcome, nodes, writer).ok_or(StoreFull)?;
            self.peak_lemmas = self.peak_lemmas.max(self.lemmas());
            if self.needs_tidying(at) && self.outlines[at].is_at_rest() {
                self.outlines[at].tidy(writer).ok_or(StoreFull)?;
            }
            return Ok(());
        };
        self.rival.iter_mut().for_each(|rival| rival.hand_in(nodes));
        // A task that the clock cut short at once tells less than the one before.
        if !matches!(standing, Standing::Trying(None)) {
            self.standing = standing;
        }
        Ok(())
    }

    /// The place of a root that is proved or has failed.
    pub(super) fn ended(&self) -> Option<usize> {
        match self.standing {
            Standing::Trying(_) => {
                self.outlines[..self.roots.len()].iter().position(Outline::has_ended)
            }
            _ => Some(0),
        }
    }

    pub(super) fn note_peak(&self, statistics: &mut Statistics) {
        statistics.peak_lemmas = statistics.peak_lemmas.max(self.peak_lemmas);
    }

    /// The place of the root that has ended, and its strategy unless it failed.
    pub(super) fn finish(
        &mut self,
        writer: &mut StrategyWriter,
        statistics: &mut Statistics,
    ) -> Result<(usize, Option<Strategy>), StoreFull> {
        let at = self.ended().expect("the work is done");
        let outline = self.outlines.remove(at);
        let standing = self.standing;
        self.set_aside();
        match standing {
            Standing::Proved(strategy) => Ok((at, Some(strategy))),
            Standing::Trying(_) if !outline.has_failed() => {
                Ok((at, Some(outline.into_strategy(writer).ok_or(StoreFull)?)))
            }
            _ => {
                statistics.failed_nodes += outline.progress().1;
                Ok((at, None))
            }
        }
    }

    /// If the work on some roots was stopped, the move with which the mover may yet get its way at
    /// the first. The rival's word is the surer, and it has one whichever side is the prover.
    pub fn prospect(&self) -> Option<Color> {
        match self.standing {
            Standing::Trying(Some(color)) => Some(color),
            _ => self.outlines[..self.roots.len()].first()?.first_move(),
        }
    }
}
