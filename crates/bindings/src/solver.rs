//! The native halves of `solve`, `solve_moves`, `perfect_game` and `solve_many`.

use std::ops::Range;
use std::path::PathBuf;

use pyo3::prelude::*;
use virants_arena::{SolveMany, Solved};
use virants_engine::{self as engine, Aim, EngineError, Limit, Resources, SolveOptions, Watcher};
use virants_jobs::{Finished, Job};
use virants_virus::Color;

use crate::arrays::{Snapshot, claim_array, column};
use crate::bots::Entrant;
use crate::bulk::{Bulk, PythonJob};
use crate::chunk::{Chunk, Tasks};
use crate::convert::{Natural, Positive, Seconds, color};
use crate::errors::{ArgumentError, OrRaise};
use crate::game::Game;
use crate::proof::ProofData;
use crate::registry::{instance, registered};
use crate::signals::with_progress;

/// What a search may spend.
#[pyclass(module = "virants._core", frozen)]
pub struct Budget {
    pub limit: Option<Limit>,
    pub resources: Resources,
}

#[pymethods]
impl Budget {
    #[new]
    pub fn new(
        seconds: Option<Seconds>,
        nodes: Option<Positive>,
        threads: Natural,
        memory_mb: Natural,
    ) -> PyResult<Self> {
        if nodes.is_some() && (seconds.is_some() || threads.0 > 1) {
            return Err(ArgumentError::new_err("nodes goes with one thread and no seconds"));
        }
        let limit =
            seconds.map(|time| Limit::Time(time.0)).or(nodes.map(|nodes| Limit::Nodes(nodes.0)));
        Ok(Self { limit, resources: Resources::new(threads.0, memory_mb.0).or_raise()? })
    }
}

impl Budget {
    fn options(&self, aim: Aim, proof: bool) -> SolveOptions {
        SolveOptions { aim, proof, limit: self.limit, resources: self.resources }
    }
}

/// Runs a search that hears Ctrl-C. `progress` gets its count of nodes.
fn search<T: Send>(
    py: Python,
    progress: &Py<PyAny>,
    work: impl FnOnce(Watcher) -> Result<T, EngineError> + Send,
) -> PyResult<T> {
    let found = with_progress(py, progress, 0, |cancel, progress| {
        work(&mut |nodes| {
            progress(nodes);
            cancel.flow()
        })
    });
    found?.or_raise()
}

#[derive(IntoPyObject)]
struct Solution<'py> {
    result: &'static str,
    #[pyo3(item("move"))]
    best: Option<&'py Py<PyAny>>,
    low: i32,
    high: i32,
    nodes: u64,
    seconds: f64,
    proof: Option<Bound<'py, PyAny>>,
}

#[pyfunction]
pub fn solve<'py>(
    py: Python<'py>,
    game: Game,
    margin: bool,
    at_least: Option<i32>,
    proof: bool,
    budget: &Budget,
    progress: Py<PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let options = budget.options(at_least.map_or(Aim::for_margin(margin), Aim::AtLeast), proof);
    let engine::Solution { bounds, best, nodes, time, proof } =
        search(py, &progress, |watcher| engine::solve(&game.inner, options, watcher))?;
    let wrap = |proof| registered(py, "Proof")?.call1((ProofData(proof),));
    let solution = Solution {
        result: bounds.result().name(),
        best: best.map(|best| color(py, best)).transpose()?,
        low: bounds.low,
        high: bounds.high,
        nodes,
        seconds: time.as_secs_f64(),
        proof: proof.map(wrap).transpose()?,
    };
    instance(py, "Solution", solution)
}

#[derive(IntoPyObject)]
pub struct MoveColumns<'py> {
    color: Snapshot<'py, i64>,
    gain: Snapshot<'py, i64>,
    result: Vec<&'static str>,
    low: Snapshot<'py, i64>,
    high: Snapshot<'py, i64>,
}

#[pyfunction]
pub fn solve_moves<'py>(
    py: Python<'py>,
    game: Game,
    margin: bool,
    budget: &Budget,
    progress: Py<PyAny>,
) -> PyResult<MoveColumns<'py>> {
    let options = budget.options(Aim::for_margin(margin), false);
    let after =
        search(py, &progress, |watcher| engine::solve_moves(&game.inner, options, watcher))?.after;
    Ok(MoveColumns {
        color: column(py, Color::ALL.map(|color| color.digit().into())),
        gain: column(py, game.inner.gains().map(i64::from)),
        result: after.map(|bounds| bounds.result().name()).into(),
        low: column(py, after.map(|bounds| bounds.low.into())),
        high: column(py, after.map(|bounds| bounds.high.into())),
    })
}

#[pyfunction]
pub fn perfect_game(
    py: Python,
    mut game: Game,
    budget: &Budget,
    progress: Py<PyAny>,
) -> PyResult<Game> {
    let &Budget { limit, resources } = budget;
    *game.inner = search(py, &progress, |watcher| {
        engine::perfect_game(&game.inner, limit, resources, watcher)
    })?;
    Ok(game)
}

#[pyfunction]
pub fn open_solve_many(
    py: Python,
    games: Vec<PyRef<Game>>,
    margin: bool,
    each_move: bool,
    check: bool,
    budget: &Budget,
    out: Option<PathBuf>,
) -> PyResult<Bulk> {
    claim_array::<virants_virus::Game>(games.len())?;
    let games = games.into_iter().map(|game| (*game.inner).clone()).collect();
    let options = budget.options(Aim::for_margin(margin), check);
    Bulk::open(py, SolveMany { games, options, each_move }, out)
}

#[derive(IntoPyObject)]
struct SolvedColumns<'py> {
    result: Vec<&'static str>,
    #[pyo3(item("move"))]
    best: Snapshot<'py, i64>,
    low: Snapshot<'py, i64>,
    high: Snapshot<'py, i64>,
    nodes: Snapshot<'py, i64>,
    seconds: Snapshot<'py, f64>,
}

impl PythonJob for SolveMany {
    fn chunk(&self, _: Python, tasks: Range<u64>, _: &[Py<Entrant>]) -> PyResult<Chunk> {
        Ok(Chunk::of(&Tasks::Solves(tasks.map(|index| self.task(index)).collect()), Vec::new()))
    }

    fn report(finished: Finished<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let rows = finished.tally;
        claim_array::<[u64; 26]>(rows.len())?;
        let numbers = |field: fn(&Solved) -> i64| column(py, rows.iter().map(field));
        let columns = SolvedColumns {
            result: rows.iter().map(|row| row.result.name()).collect(),
            best: numbers(|row| row.best.into()),
            low: numbers(|row| row.low.into()),
            high: numbers(|row| row.high.into()),
            nodes: numbers(|row| row.nodes as i64),
            seconds: column(py, rows.iter().map(|row| row.seconds)),
        };
        let columns = columns.into_pyobject(py)?;
        for color in Color::ALL.into_iter().filter(|_| finished.job.each_move) {
            let after = || rows.iter().filter_map(|row| Some(row.after?[color.index()]));
            let lows = column(py, after().map(|bounds| i64::from(bounds.low)));
            let highs = column(py, after().map(|bounds| i64::from(bounds.high)));
            columns.set_item(format!("low_{}", color.digit()), lows)?;
            columns.set_item(format!("high_{}", color.digit()), highs)?;
        }
        Ok(columns.into_any())
    }
}
