//! What a thread takes from an outline, and what it brings back.

use virants_virus::vector::Simd;

use super::appraisal::ProveLemma;
use super::expand::{ExpandLemma, Expansion};
use super::graph::Id;
use super::joins::{Family, JoinLemmas};
use crate::clock::{Stopped, Underway};
use crate::solver::search::{Attempt, Searcher};
use crate::solver::strategy::Strategy;
use crate::solver::workers::SearchJob;

/// It has copies of its lemmas, so the outline can change meanwhile.
pub(super) struct Task {
    /// Its layer, unless it proves leaves.
    pub depth: Option<u16>,
    pub ids: Vec<Id>,
    pub work: Work,
    pub underway: Underway,
}

pub(super) enum Work {
    Join(JoinLemmas),
    Expand(Vec<ExpandLemma>),
    Prove(Vec<ProveLemma>),
}

/// Expansions and proofs are in the order of the task's lemmas. If the clock stopped it, they are
/// those of the first few.
pub(super) enum Report {
    Joined(Vec<Family>),
    Expanded(Vec<Attempt<Expansion>>),
    Proved(Vec<Attempt<Strategy>>),
}

impl SearchJob for Task {
    type Output = Report;

    #[inline(always)]
    fn run<S: Simd>(&self, searcher: &mut Searcher<S>) -> Result<Report, Stopped> {
        Ok(match &self.work {
            Work::Join(job) => Report::Joined(job.run(searcher)?),
            Work::Expand(jobs) => Report::Expanded(until_stopped(jobs, searcher)),
            Work::Prove(jobs) => Report::Proved(until_stopped(jobs, searcher)),
        })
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
