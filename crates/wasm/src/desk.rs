//! The calls.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use virants_base::text::message;
use virants_engine::{Aim, Analyst, Resources, SolveOptions, solve, unwatched};
use virants_virus::{Game, Rules};

use crate::position::{self, Names};
use crate::review::{Reviews, Transcript};
use crate::study::{Inquiry, Study};
use crate::{Answer, rivals, starts};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Call {
    Describe {
        game: Game,
        names: Names,
    },
    Read {
        text: String,
        rules: Rules,
    },
    Deal {
        is_fair: bool,
        seed: u64,
        rules: Rules,
    },
    Rungs {},
    Reply {
        game: Game,
        rival: String,
        seed: u64,
    },
    /// A worker can't be signaled, so it thinks in slices, and drops what it is not asked again.
    Think {
        inquiry: Inquiry,
        milliseconds: u64,
    },
    /// What is proved of a game so far.
    Review(Transcript),
    /// No more thought is wanted soon.
    Rest {
        game: Game,
    },
    /// One exact lead from nothing, to compare builds by.
    Bench {
        game: Game,
    },
}

/// Answers one analysis board, and remembers what it has proved for it.
pub struct Desk {
    /// Others may use what it knows, and add to that.
    pub analyst: Analyst,
    reviews: Reviews,
    study: Option<Study>,
}

impl Desk {
    /// It takes memory only when it is first asked to think.
    pub fn new(resources: Resources) -> Self {
        Self { analyst: Analyst::new(resources), reviews: Reviews::default(), study: None }
    }

    /// For `{"name": arguments}`, it gives `{"answer": value}` or `{"error": text}`.
    pub fn answer(&mut self, request: &str) -> String {
        match self.try_to_answer(request) {
            Ok(answer) => json!({"answer": answer}).to_string(),
            Err(error) => json!({"error": message(&error.to_string())}).to_string(),
        }
    }

    fn try_to_answer(&mut self, request: &str) -> Answer {
        // By way of a value, so that an error names no place in text that the user never saw.
        let request: Value = serde_json::from_str(request)?;
        match Call::deserialize(request)? {
            Call::Describe { game, names } => Ok(position::describe(&game, &names)),
            Call::Read { text, rules } => starts::read(&text, rules),
            Call::Deal { is_fair, seed, rules } => starts::deal(is_fair, seed, rules),
            Call::Rungs {} => Ok(json!(rivals::RUNGS)),
            Call::Reply { game, rival, seed } => rivals::reply(&game, &rival, seed),
            Call::Think { inquiry, milliseconds } => {
                let study = match self.study.take() {
                    Some(study) if study.inquiry == inquiry => study,
                    _ => Study::new(inquiry)?,
                };
                let time = Duration::from_millis(milliseconds);
                self.study.insert(study).think(&mut self.analyst, &mut self.reviews, time)
            }
            Call::Review(transcript) => Ok(self.reviews.report(&transcript, &self.analyst)),
            Call::Rest { game } => Ok(json!(self.analyst.rest(&game)?)),
            Call::Bench { game } => {
                let resources = self.analyst.resources();
                let options = SolveOptions { aim: Aim::Margin, resources, ..Default::default() };
                let found = solve(&game, options, &mut unwatched)?;
                Ok(json!({
                    "lead": found.bounds.low,
                    "nodes": found.nodes,
                    "seconds": found.time.as_secs_f64(),
                    "memoryMb": resources.memory_mb(),
                }))
            }
        }
    }
}
