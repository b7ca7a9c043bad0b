//! The native halves of `solve`, `review` and `solve_many`.

use std::ops::Range;
use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use virants_arena::{SolveMany, Solved};
use virants_engine::{self as engine, Aim, Limit, Resources, ReviewedMove, SolveOptions};
use virants_jobs::{Finished, Job};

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
    let found = with_progress(py, &progress, 0, |cancel, progress| {
        engine::solve(&game.inner, options, &mut |nodes| {
            progress(nodes);
            cancel.flow()
        })
    });
    let engine::Solution { bounds, best, nodes, time, proof } = found?.or_raise()?;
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
pub struct ReviewColumns<'py> {
    ply: Snapshot<'py, i64>,
    player: Snapshot<'py, i64>,
    played: Snapshot<'py, i64>,
    best: Snapshot<'py, i64>,
    lost: Snapshot<'py, f64>,
    lead: Snapshot<'py, f64>,
    proved: Snapshot<'py, bool>,
}

#[pyfunction]
pub fn review<'py>(
    py: Python<'py>,
    game: Game,
    budget: &Budget,
    progress: Py<PyAny>,
) -> PyResult<ReviewColumns<'py>> {
    let unlimited = || ArgumentError::new_err("a review needs seconds or nodes");
    let limit = budget.limit.ok_or_else(unlimited)?;
    let rows = with_progress(py, &progress, 0, |cancel, progress| {
        let reviewed = &mut |done| progress(done as u64);
        engine::review(&game.inner, limit, budget.resources, &mut |_| cancel.flow(), reviewed)
    });
    let rows = rows?.or_raise()?;
    let numbers = |field: fn(&ReviewedMove) -> i64| column(py, rows.iter().map(field));
    Ok(ReviewColumns {
        ply: column(py, 0..rows.len() as i64),
        player: numbers(|row| row.player.index() as i64),
        played: numbers(|row| row.played.digit().into()),
        best: numbers(|row| row.best.digit().into()),
        lost: column(py, rows.iter().map(|row| row.lost)),
        lead: column(py, rows.iter().map(|row| row.lead)),
        proved: column(py, rows.iter().map(|row| row.proved)),
    })
}

#[pyfunction]
pub fn open_solve_many(
    py: Python,
    games: Vec<PyRef<Game>>,
    margin: bool,
    check: bool,
    budget: &Budget,
    out: Option<PathBuf>,
) -> PyResult<Bulk> {
    claim_array::<virants_virus::Game>(games.len())?;
    let games = games.into_iter().map(|game| (*game.inner).clone()).collect();
    Bulk::open(
        py,
        SolveMany { games, options: budget.options(Aim::for_margin(margin), check) },
        out,
    )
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
        claim_array::<[u64; 16]>(rows.len())?;
        let numbers = |field: fn(&Solved) -> i64| column(py, rows.iter().map(field));
        let columns = SolvedColumns {
            result: rows.iter().map(|row| row.result.name()).collect(),
            best: numbers(|row| row.best.into()),
            low: numbers(|row| row.low.into()),
            high: numbers(|row| row.high.into()),
            nodes: numbers(|row| row.nodes as i64),
            seconds: column(py, rows.iter().map(|row| row.seconds)),
        };
        columns.into_bound_py_any(py)
    }
}
