use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use virants_engine::{Aim, Bounds, GameResult, Limit, Proof, SolveOptions, solve};
use virants_jobs::{Cancel, Header, Job, JobError, Task, Version, Witness, cores, digest, memory};
use virants_virus::{Color, Game};

use crate::engine_bot::job_error;
use crate::identity::engine_release;

/// Solves many positions, one to a task.
#[derive(Clone, Debug)]
pub struct SolveMany {
    /// The positions.
    pub games: Vec<Game>,
    /// What to solve each for. The memory cap is each worker's. A proof is checked and dropped.
    pub options: SolveOptions,
}

/// A line of the journal: what was proved of one position.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Solved {
    pub index: u64,
    pub result: GameResult,
    /// The digit of the move, or 0 in a finished game.
    #[serde(rename = "move")]
    pub best: u8,
    pub low: i32,
    pub high: i32,
    pub nodes: u64,
    pub seconds: f64,
}

/// One position to solve.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SolveOne {
    index: u64,
    game: Game,
    options: SolveOptions,
}

impl Task for SolveOne {
    type Output = Solved;
    type Worker = ();

    fn run(self, (): &mut (), cancel: &Cancel) -> Result<Solved, JobError> {
        let solution =
            solve(&self.game, self.options, &mut |_| cancel.flow()).map_err(job_error)?;
        if let Some(proof) = &solution.proof {
            memory::claim(proof.bytes().len() * Proof::EXPANSION, "checking a proof")?;
            let refused = |error| JobError::Unproved(format!("position {}: {error}", self.index));
            proof.check().map_err(refused)?;
        }
        Ok(Solved {
            index: self.index,
            result: solution.bounds.result(),
            best: solution.best.map_or(0, Color::digit),
            low: solution.bounds.low,
            high: solution.bounds.high,
            nodes: solution.nodes,
            seconds: solution.time.as_secs_f64(),
        })
    }
}

impl Job for SolveMany {
    const KIND: &'static str = "solve";
    type Task<'a> = SolveOne;
    type Output = Solved;
    type Tally = Vec<Solved>;

    fn tasks(&self) -> u64 {
        self.games.len() as u64
    }

    fn settings(&self) -> serde_json::Value {
        let (seconds, nodes) = self.options.limit.map_or((None, None), Limit::parts);
        let boards = digest(self.games.iter().map(Game::key));
        let margin = self.options.aim == Aim::Margin;
        let mut settings =
            json!({"boards": boards, "margin": margin, "seconds": seconds, "nodes": nodes});
        // Rows that were not checked must not pass for rows that were.
        if self.options.proof {
            settings["check"] = true.into();
        }
        settings
    }

    fn default_workers(&self) -> usize {
        (cores() / self.options.resources.threads()).max(1)
    }

    fn task(&self, index: u64) -> SolveOne {
        SolveOne { index, game: self.games[index as usize].clone(), options: self.options }
    }

    fn witness(&self, _: &Cancel) -> Result<Option<Box<dyn Witness<Solved>>>, JobError> {
        let is_limited = self.options.limit.is_some();
        Ok(Some(Box::new(SolverRelease { is_limited, is_another: false })))
    }

    fn is_output_of(&self, index: u64, output: &Solved) -> bool {
        let Solved { result, best, low, high, .. } = *output;
        output.index == index && best <= 5 && low <= high && result == Bounds { low, high }.result()
    }

    fn empty_tally(&self, _: bool) -> Vec<Solved> {
        Vec::new()
    }

    fn count(&self, tally: &mut Vec<Solved>, output: Solved) -> Result<ControlFlow<()>, JobError> {
        memory::push(tally, output, "so many solutions")?;
        Ok(ControlFlow::Continue(()))
    }
}

/// What is proved holds in every release, but how much is proved within a limit does not.
struct SolverRelease {
    is_limited: bool,
    is_another: bool,
}

impl Witness<Solved> for SolverRelease {
    fn opening(&self) -> Map<String, Value> {
        Map::from_iter([("release".into(), engine_release().into())])
    }

    fn read_header(&mut self, header: &Header, _: Version) -> Result<(), String> {
        self.is_another = header.more != self.opening();
        Ok(())
    }

    fn verdict(&self) -> Result<Vec<String>, String> {
        let warning = "its results are from another release, which may prove more or less in time";
        Ok((self.is_limited && self.is_another).then(|| warning.into()).into_iter().collect())
    }
}
