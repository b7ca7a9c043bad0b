//! What to prove next for the board: winners before leads, and the position shown before its game.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use virants_engine::{Aim, Analyst, EngineError, Watcher, now};
use virants_virus::{Color, Game};

use crate::review::{Reviews, Transcript};
use crate::values::Values;
use crate::{Answer, why};

/// A stage gives way to the others after each of these times, so a hopeless one holds up nothing.
/// After the last it is given up.
const TURNS: [Duration; 3] =
    [Duration::from_secs(10), Duration::from_secs(40), Duration::from_secs(150)];

/// What the board wants to know.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Inquiry {
    transcript: Transcript,
    ply: i64,
    is_reviewed: bool,
    /// The digit of a color that is to be compared with the best.
    why: Option<i64>,
}

#[derive(Clone, Copy)]
enum Work {
    Why(Color),
    Values(Aim),
    Review(Aim),
}

struct Stage {
    work: Work,
    turn: usize,
    spent: Duration,
}

pub(crate) struct Study {
    pub inquiry: Inquiry,
    position: Game,
    values: Option<Values>,
    difference: Option<Value>,
    stages: VecDeque<Stage>,
    has_given_up: bool,
}

impl Study {
    pub fn new(inquiry: Inquiry) -> Answer<Self> {
        let position = inquiry.transcript.game.at(inquiry.ply)?;
        let values = Values::of(&position);
        let mut works = Vec::new();
        if let Some(digit) = inquiry.why.filter(|_| values.is_some()) {
            works.push(Work::Why(Color::from_digit(digit)?));
        }
        for aim in [Aim::Winner, Aim::Margin] {
            works.extend(values.is_some().then_some(Work::Values(aim)));
            works.extend(inquiry.is_reviewed.then_some(Work::Review(aim)));
        }
        let stages = works.into_iter().map(Stage::new).collect();
        Ok(Self { inquiry, position, values, difference: None, stages, has_given_up: false })
    }

    /// Goes on for about this long, and reports all that is known by then.
    pub fn think(
        &mut self,
        analyst: &mut Analyst,
        reviews: &mut Reviews,
        time: Duration,
    ) -> Answer {
        let deadline = now() + time;
        let watcher = &mut |_| {
            if now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        while now() < deadline
            && let Some(stage) = self.stages.pop_front()
        {
            let began = now();
            match self.work(stage.work, analyst, reviews, watcher) {
                Err(EngineError::Interrupted) => self.put_back(stage, now() - began),
                done => done?,
            }
        }
        // An analyst that knows too many positions begins again, and may have done so meanwhile.
        let lacks_values = self.values.as_ref().is_some_and(|values| !values.are_exact(analyst));
        if self.stages.is_empty() && lacks_values && !self.has_given_up {
            self.stages = Self::new(self.inquiry.clone())?.stages;
        }
        let Inquiry { transcript, is_reviewed, .. } = &self.inquiry;
        Ok(json!({
            "values": self.values.as_ref().map(|values| values.report(analyst)),
            "review": is_reviewed.then(|| reviews.report(transcript, analyst)),
            "why": self.difference,
            "isFinished": self.stages.is_empty(),
            "hasGivenUp": self.has_given_up,
        }))
    }

    fn work(
        &mut self,
        work: Work,
        analyst: &mut Analyst,
        reviews: &mut Reviews,
        watcher: Watcher,
    ) -> Result<(), EngineError> {
        let transcript = &self.inquiry.transcript;
        match work {
            Work::Why(color) => {
                let names = &transcript.names;
                self.difference =
                    Some(why::compare(analyst, &self.position, color, names, watcher)?);
                Ok(())
            }
            Work::Values(aim) => analyst.solve_moves(&self.position, aim, None, watcher).map(drop),
            Work::Review(aim) => reviews.of(transcript).prove_backward(analyst, aim, watcher),
        }
    }

    fn put_back(&mut self, stage: Stage, more: Duration) {
        let spent = stage.spent + more;
        if spent < TURNS[stage.turn] {
            self.stages.push_front(Stage { spent, ..stage });
        } else if stage.turn + 1 < TURNS.len() {
            self.stages.push_back(Stage { turn: stage.turn + 1, ..Stage::new(stage.work) });
        } else {
            self.has_given_up = true;
        }
    }
}

impl Stage {
    fn new(work: Work) -> Self {
        Self { work, turn: 0, spent: Duration::ZERO }
    }
}
