//! Experiments: every combination of some parameters, run many times.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};
use virants_base::{Cancel, Error};
use virants_jobs::{Job, Stream, Task};

use super::{Anthill, HillError, Pause, Population, Settings, Work};
use crate::Walls;

/// The values that each parameter takes. The last varies fastest.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Axes {
    pub rows: Vec<i64>,
    pub cols: Vec<i64>,
    pub population: Vec<Arc<Population>>,
    pub neighbors: Vec<i64>,
    pub torus: Vec<bool>,
    pub fights: Vec<String>,
    pub max_id: Vec<i64>,
    pub max_ticks: Vec<Option<u64>>,
    // A journal names these two only if they are used, as older ones do not have them.
    #[serde(skip_serializing_if = "has_usual_ties")]
    pub max_ties: Vec<i64>,
    #[serde(skip_serializing_if = "has_no_walls", serialize_with = "digests")]
    pub walls: Vec<Option<Walls>>,
}

fn has_usual_ties(values: &[i64]) -> bool {
    values == [i64::from(Settings::DEFAULT.max_ties)]
}

fn has_no_walls(values: &[Option<Walls>]) -> bool {
    values == [None]
}

fn digests<S: Serializer>(values: &[Option<Walls>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(values.iter().map(|walls| walls.as_ref().map(Walls::digest)))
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

/// The parameters of one run.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Choice {
    /// Its number among the runs of its combination.
    pub repeat: u64,
    pub settings: Settings,
    pub max_ticks: Option<u64>,
    /// A place in its axis.
    pub population: usize,
    /// Likewise.
    pub walls: usize,
}

/// One run of a sweep.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    index: u64,
    settings: Settings,
    population: Arc<Population>,
    walls: Option<Walls>,
    max_ticks: Option<u64>,
    seed: u64,
}

/// A line of the journal: how one run ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
    /// The name of the only kind left, if the population was given by kinds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winner_kind: Option<Box<str>>,
    /// Whether it was given up as [endless](super::Endless).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut_short: bool,
}

impl Sweep {
    /// The most runs in all.
    pub const MAX_TASKS: u64 = 1 << 48;

    /// Checks every combination, without visiting each.
    pub fn new(axes: Axes, runs: u64, seed: u64) -> Result<Self, HillError> {
        let Axes {
            rows,
            cols,
            population,
            neighbors,
            torus,
            fights,
            max_id,
            max_ticks,
            max_ties,
            walls,
        } = &axes;
        let lengths = [
            rows.len(),
            cols.len(),
            population.len(),
            neighbors.len(),
            torus.len(),
            fights.len(),
            max_id.len(),
            max_ticks.len(),
            max_ties.len(),
            walls.len(),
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
        let most_ants = population.iter().map(|one| one.total()).max().expect("no axis is empty");
        for end in 0..2 {
            let check = |near, fights| {
                Settings::from_values((rows[end], cols[end]), near, false, fights, max_id[end])?
                    .check(most_ants)
            };
            neighbors.iter().try_for_each(|&near| check(near, "pair"))?;
            fights.iter().try_for_each(|fights| check(4, fights))?;
            let map = Settings::from_values((rows[end], cols[end]), 4, false, "pair", max_id[end])?;
            max_ties.iter().try_for_each(|&ties| map.with_max_ties(ties).map(drop))?;
            walls.iter().try_for_each(|walls| map.check_with(walls.as_ref(), most_ants))?;
        }
        Ok(Self { axes, runs, seed, tasks })
    }

    /// Whether any population is of kinds.
    pub fn has_kinds(&self) -> bool {
        self.axes.population.iter().any(|one| matches!(**one, Population::Kinds(_)))
    }

    /// The parameters of a task.
    pub fn choice(&self, index: u64) -> Choice {
        let axes = &self.axes;
        let mut rest = index / self.runs;
        let mut next_place = |values: usize| {
            let place = rest % values as u64;
            rest /= values as u64;
            place as usize
        };
        let walls = next_place(axes.walls.len());
        let max_ties = axes.max_ties[next_place(axes.max_ties.len())];
        let max_ticks = axes.max_ticks[next_place(axes.max_ticks.len())];
        let max_id = axes.max_id[next_place(axes.max_id.len())];
        let fights = &axes.fights[next_place(axes.fights.len())];
        let torus = axes.torus[next_place(axes.torus.len())];
        let neighbors = axes.neighbors[next_place(axes.neighbors.len())];
        let population = next_place(axes.population.len());
        let cols = axes.cols[next_place(axes.cols.len())];
        let rows = axes.rows[next_place(axes.rows.len())];
        let settings = Settings::from_values((rows, cols), neighbors, torus, fights, max_id)
            .and_then(|settings| settings.with_max_ties(max_ties))
            .expect("every combination was checked");
        Choice { repeat: index % self.runs, settings, max_ticks, population, walls }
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

    fn depends_on_release(&self) -> bool {
        self.has_kinds()
    }

    fn task(&self, index: u64) -> Run {
        let Choice { settings, max_ticks, population, walls, .. } = self.choice(index);
        let population = self.axes.population[population].clone();
        let walls = self.axes.walls[walls].clone();
        Run { index, settings, population, walls, max_ticks, seed: self.seed_of(index) }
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
    ) -> Result<ControlFlow<()>, Error> {
        tally.push(output);
        Ok(ControlFlow::Continue(()))
    }
}

impl Task for Run {
    type Output = RunResult;
    type Worker = ();

    fn run(self, (): &mut (), cancel: &Cancel) -> Result<RunResult, Error> {
        let refuse = |error| match error {
            HillError::Memory(error) => error.into(),
            other => Error::invalid(other),
        };
        let mut hill = Anthill::with_walls(self.settings, self.walls, self.seed).map_err(refuse)?;
        self.population.settle(&mut hill, cancel).map_err(refuse)?;
        let mut work = Work::run(&hill, self.max_ticks, self.population.until());
        let cut_short = loop {
            if cancel.is_set() {
                return Err(Error::Cancelled);
            }
            match hill.proceed(&mut work) {
                Ok(Pause::Done) => break false,
                Ok(_) => {}
                Err(HillError::Endless(_)) => break true,
                Err(error) => return Err(refuse(error)),
            }
        };
        let has_kinds = matches!(*self.population, Population::Kinds(_));
        let last_kind = hill.last_kind().filter(|_| has_kinds);
        Ok(RunResult {
            index: self.index,
            seed: self.seed,
            ticks: hill.tick(),
            left: hill.population() as u64,
            winner: hill.winner().map_or(0, |ant| hill.id(ant).into()),
            rounds: hill.log().len() as u64,
            moves: hill.turns(),
            winner_kind: last_kind.map(|kind| hill.kinds()[kind.index()].name[..].into()),
            cut_short,
        })
    }
}
