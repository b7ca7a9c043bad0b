//! The native halves of `solve`, `solve_moves`, `perfect_game` and `solve_many`.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use pyo3::prelude::*;
use virants_analysis::{SolveMany, Solved, load_solved};
use virants_base::Cancel;
use virants_base::fork::PerProcess;
use virants_engine::{self as engine, Aim, Analyst, EngineError, Resources, Watcher};
use virants_jobs::{Finished, Job};
use virants_virus::Color;

use crate::arrays::{column, words};
use crate::bulk::{Bulk, GivenOut, PythonJob};
use crate::chunk::{Chunk, Tasks};
use crate::errors::OrRaise;
use crate::fields::{Fields, build, fields};
use crate::signals::{interruptible, wait_for, with_progress};
use crate::values::color;
use crate::virus::bots::PyEntrant;
use crate::virus::budget::Budget;
use crate::virus::game::PyGame;
use crate::virus::proof::ProofData;

/// What a `virus.Solver` has proved.
#[pyclass(module = "virants._core", frozen)]
pub struct SolverMemory {
    resources: Resources,
    /// A fork may come in the middle of a search, so a child starts with one of its own.
    analyst: PerProcess<Mutex<Box<Analyst>>>,
}

#[pymethods]
impl SolverMemory {
    #[new]
    fn new(budget: &Budget) -> Self {
        Self { resources: budget.resources, analyst: PerProcess::new() }
    }
}

impl SolverMemory {
    /// One search at a time has it.
    fn analyst(&self, cancel: &Cancel) -> Result<MutexGuard<'_, Box<Analyst>>, EngineError> {
        let analyst = self.analyst.get(|| Mutex::new(Analyst::new(self.resources).into()));
        wait_for(analyst, cancel).ok_or(EngineError::Interrupted)
    }
}

/// Runs a search that hears Ctrl-C. `progress` gets its count of nodes.
fn search<T: Send>(
    py: Python,
    progress: &Py<PyAny>,
    work: impl FnOnce(&Cancel, Watcher) -> Result<T, EngineError> + Send,
) -> PyResult<T> {
    let found = with_progress(py, progress, 0, |cancel, progress| {
        work(cancel, &mut |nodes| {
            progress(nodes);
            cancel.flow()
        })
    });
    found?.or_raise()
}

/// `make` gets the fields of a `Solution`.
#[pyfunction]
#[allow(clippy::too_many_arguments, reason = "they are those of `solve`")]
pub fn solve<'py>(
    make: &Bound<'py, PyAny>,
    memory: Option<&SolverMemory>,
    game: PyGame,
    margin: bool,
    at_least: Option<i32>,
    proof: bool,
    budget: &Budget,
    progress: Py<PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = make.py();
    let options = budget.options(at_least.map_or(Aim::for_margin(margin), Aim::AtLeast), proof);
    let found = search(py, &progress, |cancel, watcher| match memory {
        Some(memory) if !proof => {
            memory.analyst(cancel)?.solve(&game.inner, options.aim, options.limit, watcher)
        }
        _ => engine::solve(&game.inner, options, watcher),
    })?;
    let fields = fields!(
        py,
        result: found.bounds.result().name(),
        move: found.best.map(|best| color(py, best)).transpose()?,
        low: found.bounds.low,
        high: found.bounds.high,
        nodes: found.nodes,
        seconds: found.time.as_secs_f64(),
        proof: found.proof.map(ProofData),
    );
    build(make, fields)
}

#[pyfunction]
pub fn solve_moves<'py>(
    py: Python<'py>,
    memory: Option<&SolverMemory>,
    game: PyGame,
    margin: bool,
    budget: &Budget,
    progress: Py<PyAny>,
) -> PyResult<Fields<'py>> {
    let options = budget.options(Aim::for_margin(margin), false);
    let found = search(py, &progress, |cancel, watcher| match memory {
        Some(memory) => {
            memory.analyst(cancel)?.solve_moves(&game.inner, options.aim, options.limit, watcher)
        }
        None => engine::solve_moves(&game.inner, options, watcher),
    });
    let after = found?.after;
    Ok(fields!(
        py,
        color: column(py, Color::ALL.map(|color| i64::from(color.digit()))),
        gain: column(py, game.inner.gains().map(i64::from)),
        result: after.map(|bounds| bounds.result().name()),
        low: column(py, after.map(|bounds| i64::from(bounds.low))),
        high: column(py, after.map(|bounds| i64::from(bounds.high))),
    ))
}

#[pyfunction]
pub fn perfect_game(
    py: Python,
    mut game: PyGame,
    budget: &Budget,
    progress: Py<PyAny>,
) -> PyResult<PyGame> {
    let &Budget { limit, resources } = budget;
    *game.inner = search(py, &progress, |_, watcher| {
        engine::perfect_game(&game.inner, limit, resources, watcher)
    })?;
    Ok(game)
}

#[pyfunction]
pub fn open_solve_many(
    py: Python,
    games: Vec<PyRef<PyGame>>,
    margin: bool,
    each_move: bool,
    check: bool,
    budget: &Budget,
    out: Option<GivenOut>,
) -> PyResult<Bulk> {
    let games = games.into_iter().map(|game| (*game.inner).clone()).collect();
    let options = budget.options(Aim::for_margin(margin), check);
    Bulk::open(py, SolveMany { games, options, each_move }, out)
}

impl PythonJob for SolveMany {
    fn chunk(&self, _: Python, tasks: Range<u64>, _: &[Py<PyEntrant>]) -> PyResult<Chunk> {
        Ok(Chunk::of(&Tasks::Solves(tasks.map(|index| self.task(index)).collect()), Vec::new()))
    }

    fn report(finished: Finished<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        Ok(solved_columns(py, &finished.tally, finished.job.each_move)?.into_any())
    }
}

#[pyfunction]
pub fn load_solutions(py: Python<'_>, path: PathBuf) -> PyResult<Fields<'_>> {
    let (rows, each_move) = interruptible(py, |cancel| load_solved(&path, cancel))?.or_raise()?;
    solved_columns(py, &rows, each_move)
}

fn solved_columns<'py>(py: Python<'py>, rows: &[Solved], each_move: bool) -> PyResult<Fields<'py>> {
    let numbers = |field: fn(&Solved) -> i64| column(py, rows.iter().map(field));
    let columns = fields!(
        py,
        result: words(py, rows.iter().map(|row| row.result.name()))?,
        move: numbers(|row| row.best.into()),
        low: numbers(|row| row.low.into()),
        high: numbers(|row| row.high.into()),
        nodes: numbers(|row| row.nodes as i64),
        seconds: column(py, rows.iter().map(|row| row.seconds)),
    );
    for color in Color::ALL.into_iter().filter(|_| each_move) {
        let after = || rows.iter().filter_map(|row| Some(row.after?[color.index()]));
        let lows = column(py, after().map(|bounds| i64::from(bounds.low)));
        let highs = column(py, after().map(|bounds| i64::from(bounds.high)));
        columns.set_item(format!("low_{}", color.digit()), lows)?;
        columns.set_item(format!("high_{}", color.digit()), highs)?;
    }
    Ok(columns)
}
