use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use serde_json::json;
use virants_base::{Cancel, Error};
use virants_engine::{Limit, Resources, ReviewLimit, ReviewedMove, review};
use virants_jobs::{Job, Task, Witness, cores, digest};

use super::Subject;
use crate::solver_release::SolverRelease;

/// Reviews many games, one to a task.
#[derive(Clone, Debug)]
pub struct ReviewMany {
    /// The games.
    pub subjects: Vec<Subject>,
    /// For each move.
    pub limit: Limit,
    /// For each worker.
    pub resources: Resources,
}

/// One game to review.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReviewOne {
    index: u64,
    subject: Subject,
    limit: Limit,
    resources: Resources,
}

/// A line of the journal: one game's moves, judged.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Reviewed {
    pub index: u64,
    pub moves: Vec<ReviewedMove>,
}

impl ReviewOne {
    /// Does it. `progress` gets each count of moves done.
    pub fn run_with(
        self,
        cancel: &Cancel,
        progress: &mut dyn FnMut(usize),
    ) -> Result<Reviewed, Error> {
        let Subject { game, opening, .. } = &self.subject;
        let watcher = &mut |_| cancel.flow();
        let moves = review(
            game,
            *opening,
            ReviewLimit::EachMove(self.limit),
            self.resources,
            watcher,
            progress,
        );
        Ok(Reviewed { index: self.index, moves: moves? })
    }
}

impl Task for ReviewOne {
    type Output = Reviewed;
    type Worker = ();

    fn run(self, (): &mut (), cancel: &Cancel) -> Result<Reviewed, Error> {
        self.run_with(cancel, &mut |_| ())
    }
}

impl Job for ReviewMany {
    const KIND: &'static str = "review";
    type Task<'a> = ReviewOne;
    type Output = Reviewed;
    type Tally = Vec<Reviewed>;

    fn tasks(&self) -> u64 {
        self.subjects.len() as u64
    }

    fn task(&self, index: u64) -> ReviewOne {
        let subject = self.subjects[index as usize].clone();
        ReviewOne { index, subject, limit: self.limit, resources: self.resources }
    }

    fn settings(&self) -> serde_json::Value {
        let (seconds, nodes) = self.limit.parts();
        let text = |one: &Subject| json!([one.game, one.opening]).to_string().into_bytes();
        json!({"games": digest(self.subjects.iter().map(text)), "seconds": seconds, "nodes": nodes})
    }

    fn witness(&self, _: &Cancel) -> Result<Option<Box<dyn Witness<Reviewed>>>, Error> {
        Ok(Some(Box::new(SolverRelease::new(true))))
    }

    fn default_workers(&self) -> usize {
        (cores() / self.resources.threads()).max(1)
    }

    fn is_output_of(&self, index: u64, output: &Reviewed) -> bool {
        let Subject { game, opening, .. } = &self.subjects[index as usize];
        let played = game.moves().iter().copied().enumerate().skip(*opening);
        output.index == index && output.moves.iter().map(|one| (one.ply, one.played)).eq(played)
    }

    fn empty_tally(&self, _: bool) -> Vec<Reviewed> {
        Vec::new()
    }

    fn count(&self, tally: &mut Vec<Reviewed>, output: Reviewed) -> Result<ControlFlow<()>, Error> {
        tally.push(output);
        Ok(ControlFlow::Continue(()))
    }
}
