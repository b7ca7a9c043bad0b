//! Experiments: every combination of some parameters, run many times.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use virants_jobs::{Cancel, Job, JobError, Stream, Task, memory};

use crate::{Anthill, HillError, Pause, Settings, Work};

/// The values that each parameter takes. The last varies fastest.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Axes {
    pub rows: Vec<i64>,
    pub cols: Vec<i64>,
    pub population: Vec<u64>,
    pub neighbors: Vec<i64>,
    pub torus: Vec<bool>,
    pub fights: Vec<String>,
    pub max_id: Vec<i64>,
    pub max_ticks: Vec<Option<u64>>,
}

/// A job with a task for each run of each combination. A task's parameters come from its number,
/// so the grid is never laid out.
#[derive(Clone, Debug, Serialize)]
pub struct Sweep {
    #[serde(flatten)]
    axes: Axes,
    runs: u64,
    seed: u64,
    #[serde(skip)]
    tasks: u64,
}

/// One run of a sweep.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Run {
    index: u64,
    /// Its number among the runs of its combination.
    pub repeat: u64,
    pub settings: Settings,
    pub population: u64,
    pub max_ticks: Option<u64>,
    seed: u64,
}

/// A line of the journal: how one run ended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RunResult {
    /// The task's number.
    pub index: u64,
    /// The seed that replays this run alone.
    pub seed: u64,
    /// The ticks that it took.
    pub ticks: u64,
    /// The ants left.
    pub left: u64,
    /// The last ant's number, or 0 if there is not just one.
    pub winner: u64,
    /// The rows of the log.
    pub rounds: u64,
    /// The turns that ants had.
    pub moves: u64,
}

impl Sweep {
    /// The most runs in all.
    pub const MAX_TASKS: u64 = 1 << 48;

    /// Checks every combination, without visiting each.
    pub fn new(axes: Axes, runs: u64, seed: u64) -> Result<Self, HillError> {
        let Axes { rows, cols, population, neighbors, torus, fights, max_id, max_ticks } = &axes;
        let lengths = [
            rows.len(),
            cols.len(),
            population.len(),
            neighbors.len(),
            torus.len(),
            fights.len(),
            max_id.len(),
            max_ticks.len(),
        ];
        let tasks =
            lengths.iter().fold(runs, |product, &length| product.saturating_mul(length as u64));
        if !(1..=Self::MAX_TASKS).contains(&tasks) {
            return Err(HillError::SweepSize);
        }
        // Every limit is monotonic, so only the smallest and the largest hill can break one.
        let ends = |values: &[i64]| {
            [values.iter().min(), values.iter().max()].map(|end| *end.expect("no axis is empty"))
        };
        let (rows, cols, max_id) = (ends(rows), ends(cols), ends(max_id));
        let most_ants = *population.iter().max().expect("no axis is empty");
        for end in 0..2 {
            let check = |near, fights| {
                Settings::from_values((rows[end], cols[end]), near, false, fights, max_id[end])?
                    .check(most_ants)
            };
            neighbors.iter().try_for_each(|&near| check(near, "pair"))?;
            fights.iter().try_for_each(|fights| check(4, fights))?;
        }
        Ok(Self { axes, runs, seed, tasks })
    }

    fn seed_of(&self, index: u64) -> u64 {
        Stream::new(self.seed).seed_for(index)
    }
}

impl Job for Sweep {
    const KIND: &'static str = "sweep";
    type Task<'a> = Run;
    type Output = RunResult;
    type Tally = Vec<RunResult>;

    fn tasks(&self) -> u64 {
        self.tasks
    }

    fn settings(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    fn task(&self, index: u64) -> Run {
        fn pick<'a, T>(rest: &mut u64, values: &'a [T]) -> &'a T {
            let at = *rest % values.len() as u64;
            *rest /= values.len() as u64;
            &values[at as usize]
        }
        let axes = &self.axes;
        let rest = &mut (index / self.runs);
        let max_ticks = *pick(rest, &axes.max_ticks);
        let max_id = *pick(rest, &axes.max_id);
        let fights = pick(rest, &axes.fights);
        let torus = *pick(rest, &axes.torus);
        let neighbors = *pick(rest, &axes.neighbors);
        let population = *pick(rest, &axes.population);
        let cols = *pick(rest, &axes.cols);
        let rows = *pick(rest, &axes.rows);
        let settings = Settings::from_values((rows, cols), neighbors, torus, fights, max_id)
            .expect("every combination was checked");
        let repeat = index % self.runs;
        Run { index, repeat, settings, population, max_ticks, seed: self.seed_of(index) }
    }

    fn is_output_of(&self, index: u64, output: &RunResult) -> bool {
        (output.index, output.seed) == (index, self.seed_of(index))
    }

    fn empty_tally(&self, _: bool) -> Vec<RunResult> {
        Vec::new()
    }

    fn count(
        &self,
        tally: &mut Vec<RunResult>,
        output: RunResult,
    ) -> Result<ControlFlow<()>, JobError> {
        memory::push(tally, output, "the results of so many runs")?;
        Ok(ControlFlow::Continue(()))
    }
}

impl Task for Run {
    type Output = RunResult;
    type Worker = ();

    fn run(self, (): &mut (), cancel: &Cancel) -> Result<RunResult, JobError> {
        let built = Anthill::populated(self.settings, self.population, self.seed, cancel);
        let mut hill = built.map_err(|error| match error {
            HillError::Memory(error) => error.into(),
            other => JobError::invalid(other),
        })?;
        let mut work = Work::run(&hill, self.max_ticks);
        while !cancel.is_set() {
            if hill.proceed(&mut work)? == Pause::Done {
                return Ok(RunResult {
                    index: self.index,
                    seed: self.seed,
                    ticks: hill.tick(),
                    left: hill.population() as u64,
                    winner: hill.winner().map_or(0, |ant| hill.id(ant).into()),
                    rounds: hill.log().len() as u64,
                    moves: hill.turns(),
                });
            }
        }
        Err(JobError::Cancelled)
    }
}
