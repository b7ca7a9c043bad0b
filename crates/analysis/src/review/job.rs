use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use virants_base::{Cancel, Error};
use virants_engine::{Aim, Analyst, Limit, Resources, ReviewLimit, ReviewedMove};
use virants_jobs::{Job, Task, cores, digest};

use super::Subject;
use crate::listed::with_stored_list;

/// Reviews many games, one to a task.
#[derive(Clone, Debug)]
pub struct ReviewMany {
    /// The games.
    pub subjects: Vec<Subject>,
    /// The exact cost of each move, or only whether it changed the result.
    pub aim: Aim,
    /// For each move. With none, a game has the usual time.
    pub limit: Option<Limit>,
    /// For each worker.
    pub resources: Resources,
}

/// One game to review.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReviewOne {
    index: u64,
    subject: Subject,
    aim: Aim,
    limit: Option<Limit>,
    resources: Resources,
}

/// A line of the journal: one game's moves, judged.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Reviewed {
    pub index: u64,
    pub moves: Vec<ReviewedMove>,
    /// A digest of the game, since release 0.3.
    #[serde(default)]
    input: Option<String>,
}

fn input_of(subject: &Subject) -> Vec<u8> {
    json!([subject.game, subject.opening]).to_string().into_bytes()
}

impl ReviewOne {
    /// Does it, with what an analyst knows. `progress` gets each count of moves done.
    pub fn run_with(
        self,
        analyst: &mut Analyst,
        cancel: &Cancel,
        progress: &mut dyn FnMut(usize),
    ) -> Result<Reviewed, Error> {
        let Subject { game, opening, .. } = &self.subject;
        let limit = self.limit.map_or(ReviewLimit::USUAL, ReviewLimit::EachMove);
        let watcher = &mut |_| cancel.flow();
        let moves = analyst.review(game, *opening, self.aim, limit, watcher, progress)?;
        let input = Some(digest([input_of(&self.subject)]));
        Ok(Reviewed { index: self.index, moves, input })
    }
}

impl Task for ReviewOne {
    type Output = Reviewed;
    type Worker = ();

    fn run(self, (): &mut (), cancel: &Cancel) -> Result<Reviewed, Error> {
        let mut analyst = Analyst::new(self.resources);
        self.run_with(&mut analyst, cancel, &mut |_| ())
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
        ReviewOne { index, subject, aim: self.aim, limit: self.limit, resources: self.resources }
    }

    fn settings(&self) -> Value {
        let (seconds, nodes) = self.limit.map(Limit::parts).unwrap_or_default();
        let mut settings = json!({"seconds": seconds, "nodes": nodes});
        if self.aim != Aim::Margin {
            settings["margin"] = false.into();
        }
        settings
    }

    fn settings_beside(&self, stored: &Value) -> Value {
        with_stored_list(self.settings(), stored, "games", self.subjects.iter().map(input_of))
    }

    fn depends_on_release(&self) -> bool {
        true
    }

    fn default_workers(&self) -> usize {
        (cores() / self.resources.threads()).max(1)
    }

    fn is_output_of(&self, index: u64, output: &Reviewed) -> bool {
        let subject @ Subject { game, opening, .. } = &self.subjects[index as usize];
        let is_its =
            output.input.as_ref().is_none_or(|input| *input == digest([input_of(subject)]));
        let played = game.moves().iter().copied().enumerate().skip(*opening);
        let has_its_moves = output.moves.iter().map(|one| (one.ply, one.played)).eq(played);
        output.index == index && is_its && has_its_moves
    }

    fn empty_tally(&self, _: bool) -> Vec<Reviewed> {
        Vec::new()
    }

    fn count(
        &self,
        tally: &mut Vec<Reviewed>,
        mut output: Reviewed,
    ) -> Result<ControlFlow<()>, Error> {
        // Release 0.2 estimated the losses that it had not proved.
        for estimated in output.moves.iter_mut().filter(|one| !one.proved && output.input.is_none())
        {
            estimated.lost = f64::from(estimated.change().is_some());
            if estimated.lost == 0.0 {
                estimated.best = estimated.played;
            }
        }
        tally.push(output);
        Ok(ControlFlow::Continue(()))
    }
}
