use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use virants_engine::{EngineError, Limit, SolveOptions, solve};
use virants_jobs::{Cancel, Job, JobError, cores, digest};
use virants_virus::{Color, Game};

/// Solves many positions, one to a task.
#[derive(Clone, Debug)]
pub struct SolveMany {
    /// The positions.
    pub games: Vec<Game>,
    /// What to solve each for. The memory cap is each worker's.
    pub options: SolveOptions,
}

/// A line of the journal: what was proved of one position.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Solved {
    pub index: u64,
    pub result: String,
    /// The digit of the move, or 0 in a finished game.
    #[serde(rename = "move")]
    pub best: u8,
    pub low: i32,
    pub high: i32,
    pub nodes: u64,
    pub seconds: f64,
}

impl Job for SolveMany {
    const KIND: &'static str = "solve";
    type Output = Solved;
    type Worker = ();
    type Tally = Vec<Solved>;

    fn tasks(&self) -> u64 {
        self.games.len() as u64
    }

    fn settings(&self) -> serde_json::Value {
        let (seconds, nodes) = self.options.limit.map_or((None, None), Limit::parts);
        let boards = digest(self.games.iter().map(Game::key));
        serde_json::json!({"boards": boards, "margin": self.options.margin, "seconds": seconds, "nodes": nodes})
    }

    fn default_workers(&self) -> usize {
        (cores() / self.options.resources.threads()).max(1)
    }

    fn run(&self, (): &mut (), index: u64, cancel: &Cancel) -> Result<Solved, JobError> {
        let solved = solve(&self.games[index as usize], self.options, &mut |_| cancel.flow());
        let solution = solved.map_err(|error| match error {
            EngineError::Interrupted => JobError::Cancelled,
            other => JobError::invalid(other),
        })?;
        Ok(Solved {
            index,
            result: solution.bounds.result().into(),
            best: solution.best.map_or(0, Color::digit),
            low: solution.bounds.low,
            high: solution.bounds.high,
            nodes: solution.nodes,
            seconds: solution.time.as_secs_f64(),
        })
    }

    fn is_output_of(&self, index: u64, output: &Solved) -> bool {
        output.index == index
    }

    fn empty_tally(&self, _: bool) -> Vec<Solved> {
        Vec::new()
    }

    fn count(&self, tally: &mut Vec<Solved>, output: Solved) -> ControlFlow<()> {
        tally.push(output);
        ControlFlow::Continue(())
    }
}
