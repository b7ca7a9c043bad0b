//! The native halves of `solve`, `review` and `solve_many`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use virants_arena::{SolveMany, Solved};
use virants_engine::{self as engine, Limit, Resources, SolveOptions};

use crate::bulk::{Bulk, Report};
use crate::convert::{Natural, Positive, Seconds, color, value_class};
use crate::errors::{ArgumentError, OrRaise};
use crate::game::Game;
use crate::signals::interruptible_with;

/// (seconds, nodes, threads, memory_mb), as the user gave them.
type Budget = (Option<Seconds>, Option<Positive>, Natural, Natural);

pub fn check_budget(
    (seconds, nodes, threads, memory_mb): Budget,
) -> PyResult<(Option<Limit>, Resources)> {
    if nodes.is_some() && (seconds.is_some() || threads.0 > 1) {
        return Err(ArgumentError::new_err("nodes goes with one thread and no seconds"));
    }
    let limit =
        seconds.map(|time| Limit::Time(time.0)).or(nodes.map(|nodes| Limit::Nodes(nodes.0)));
    Ok((limit, Resources::new(threads.0, memory_mb.0).or_raise()?))
}

fn options(margin: bool, budget: Budget) -> PyResult<SolveOptions> {
    check_budget(budget).map(|(limit, resources)| SolveOptions { margin, limit, resources })
}

#[pyfunction]
pub fn solve<'py>(
    py: Python<'py>,
    game: Game,
    margin: bool,
    budget: Budget,
    progress: Py<PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let (options, count) = (options(margin, budget)?, AtomicU64::new(0));
    let report = |py: Python| progress.call1(py, (count.load(Relaxed),)).map(drop);
    let solution = interruptible_with(py, report, |cancel| {
        engine::solve(&game.inner, options, &mut |nodes| {
            count.store(nodes, Relaxed);
            cancel.flow()
        })
    });
    let engine::Solution { bounds, best, nodes, time } = solution?.or_raise()?;
    let best = best.map(|best| color(py, best)).transpose()?;
    value_class(py, "Solution")?.call1((
        bounds.result(),
        best,
        bounds.low,
        bounds.high,
        nodes,
        time.as_secs_f64(),
    ))
}

/// A row of (player, played, best, lost, lead, proved) for each move.
#[pyfunction]
pub fn review<'py>(
    py: Python<'py>,
    game: Game,
    budget: Budget,
    progress: Py<PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let ((limit, resources), count) = (check_budget(budget)?, AtomicU64::new(0));
    let limit = limit.ok_or_else(|| ArgumentError::new_err("a review needs seconds or nodes"))?;
    let report = |py: Python| progress.call1(py, (count.load(Relaxed),)).map(drop);
    let rows = interruptible_with(py, report, |cancel| {
        let reviewed = &mut |done| count.store(done as u64, Relaxed);
        engine::review(&game.inner, limit, resources, &mut |_| cancel.flow(), reviewed)
    });
    let row = |row: engine::ReviewedMove| {
        (row.player.index(), row.played.digit(), row.best.digit(), row.lost, row.lead, row.proved)
    };
    rows?.or_raise()?.into_iter().map(row).collect::<Vec<_>>().into_bound_py_any(py)
}

#[pyfunction]
pub fn open_solve_many(
    py: Python,
    games: Vec<Game>,
    margin: bool,
    budget: Budget,
    out: Option<PathBuf>,
) -> PyResult<Bulk> {
    let games = games.into_iter().map(|game| *game.inner).collect();
    Bulk::open(py, SolveMany { games, options: options(margin, budget)? }, out)
}

impl Report for SolveMany {
    fn report(self, py: Python<'_>, rows: Vec<Solved>) -> PyResult<Bound<'_, PyAny>> {
        let row = |row: Solved| (row.result, row.best, row.low, row.high, row.nodes, row.seconds);
        rows.into_iter().map(row).collect::<Vec<_>>().into_bound_py_any(py)
    }
}
