//! What a thread takes from the scheduler, and what it brings back.

use virants_virus::vector::Simd;

use super::appraisal::{Appraisal, ProveLemma};
use super::expand::{ExpandLemma, Expansion};
use super::graph::Id;
use super::joins::{Family, JoinLemmas};
use super::rival::{self, Standing};
use crate::Activity;
use crate::solver::search::{Attempt, Searcher};
use crate::solver::strategy::Strategy;
use crate::solver::workers::SearchJob;

/// It has copies of its lemmas, so the outline can change meanwhile.
pub(super) enum Task {
    Join(Vec<Id>, JoinLemmas),
    Expand(Vec<Id>, Vec<ExpandLemma>),
    Prove(Vec<Id>, Vec<ProveLemma>),
    /// Some nodes of the two-sided search, on a root.
    Rival(Box<Appraisal>),
}

/// Expansions and proofs are in the order of the task's lemmas. If the clock stopped the task, they
/// are those of the first few.
pub(super) enum Outcome {
    /// `None` if it was stopped.
    Joined(Option<Vec<Family>>),
    Expanded(Vec<Attempt<Expansion>>),
    Proved(Vec<Attempt<Strategy>>),
    Rival(Standing),
}

impl Task {
    pub fn activity(&self) -> Activity {
        match self {
            Self::Join(..) => Activity::Join,
            Self::Expand(..) => Activity::Expand,
            Self::Prove(..) => Activity::Leaves,
            Self::Rival(_) => Activity::Rival,
        }
    }

    /// Its lemmas in their outline.
    pub fn ids(&self) -> &[Id] {
        match self {
            Self::Join(ids, _) | Self::Expand(ids, _) | Self::Prove(ids, _) => ids,
            Self::Rival(_) => &[],
        }
    }

    #[inline(always)]
    pub fn run<S: Simd>(&self, searcher: &mut Searcher<S>) -> Outcome {
        match self {
            Self::Join(_, job) => Outcome::Joined(job.run(searcher).ok()),
            Self::Expand(_, jobs) => Outcome::Expanded(until_stopped(jobs, searcher)),
            Self::Prove(_, jobs) => Outcome::Proved(until_stopped(jobs, searcher)),
            Self::Rival(root) => Outcome::Rival(rival::search(root, searcher)),
        }
    }
}

#[inline(always)]
fn until_stopped<S: Simd, J: SearchJob>(jobs: &[J], searcher: &mut Searcher<S>) -> Vec<J::Output> {
    let mut outputs = Vec::with_capacity(jobs.len());
    for job in jobs {
        let Ok(output) = job.run(searcher) else { break };
        outputs.push(output);
    }
    outputs
}
