//! The native half of `ants.sweep`.

use std::ops::Range;
use std::sync::Arc;

use numpy::PyReadonlyArray2;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use virants_ants::{Axes, Choice, Fights, Population, RunResult, Settings, Sweep};
use virants_jobs::{Finished, Job};

use super::hill::walls_of;
use super::kind::PyKind;
use crate::arrays::{column, words};
use crate::bulk::{Bulk, GivenOut, PythonJob};
use crate::chunk::{Chunk, Tasks};
use crate::convert::{Int, Natural, Positive};
use crate::errors::OrRaise;
use crate::fields::fields;
use crate::virus::bots::PyEntrant;

/// Each parameter is a list of its values.
#[pyfunction]
#[pyo3(signature = (
    runs, seed, out, *, rows, cols, population,
    neighbors=None, torus=None, fights=None, max_id=None, max_ticks=None, max_ties=None, walls=None,
))]
#[allow(clippy::too_many_arguments, reason = "they are named in the call")]
pub fn open_sweep(
    py: Python,
    runs: Positive,
    seed: Natural,
    out: Option<GivenOut>,
    rows: Vec<Int>,
    cols: Vec<Int>,
    population: Vec<Bound<PyAny>>,
    neighbors: Option<Vec<Int>>,
    torus: Option<Vec<bool>>,
    fights: Option<Vec<String>>,
    max_id: Option<Vec<Int>>,
    max_ticks: Option<Vec<Option<Natural>>>,
    max_ties: Option<Vec<Int>>,
    walls: Option<Vec<Option<PyReadonlyArray2<bool>>>>,
) -> PyResult<Bulk> {
    let usual = Settings::DEFAULT;
    let ints = |values: Vec<Int>| values.into_iter().map(|value| value.0).collect();
    let max_ticks = max_ticks.unwrap_or(vec![None]).into_iter();
    let masks = walls.unwrap_or(vec![None]).into_iter();
    let axes = Axes {
        rows: ints(rows),
        cols: ints(cols),
        population: population.iter().map(population_of).collect::<PyResult<_>>()?,
        neighbors: neighbors.map_or(vec![usual.neighbors as i64], ints),
        torus: torus.unwrap_or(vec![usual.torus]),
        fights: fights.unwrap_or(vec![usual.fights.to_string()]),
        max_id: max_id.map_or(vec![usual.max_id.into()], ints),
        max_ticks: max_ticks.map(|value| value.map(|ticks| ticks.0)).collect(),
        max_ties: max_ties.map_or(vec![usual.max_ties.into()], ints),
        walls: masks.map(|mask| mask.map(walls_of).transpose()).collect::<PyResult<_>>()?,
    };
    Bulk::open(py, Sweep::new(axes, runs.0, seed.0).or_raise()?, out)
}

/// A count, or a dict of counts by kind.
fn population_of(given: &Bound<PyAny>) -> PyResult<Arc<Population>> {
    let Ok(counts) = given.cast::<PyDict>() else {
        return Ok(Arc::new(Population::Plain(given.extract::<Natural>()?.0)));
    };
    let pairs: Vec<(PyKind, Natural)> = counts.items().extract()?;
    let kinds = pairs.into_iter().map(|(kind, count)| (kind.0, count.0)).collect();
    Population::of_kinds(kinds).map(Arc::new).or_raise()
}

impl PythonJob for Sweep {
    fn chunk(&self, _: Python, tasks: Range<u64>, _: &[Py<PyEntrant>]) -> PyResult<Chunk> {
        Ok(Chunk::of(&Tasks::Runs(tasks.map(|index| self.task(index)).collect()), Vec::new()))
    }

    fn report(finished: Finished<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let Finished { job, tally, .. } = finished;
        let runs: Vec<Choice> = tally.iter().map(|result| job.choice(result.index)).collect();
        let given = |field: fn(&Choice) -> i64| column(py, runs.iter().map(field));
        let found =
            |field: fn(&RunResult) -> u64| column(py, tally.iter().map(|run| field(run) as i64));
        let fight_names = [Fights::Pair, Fights::Group].map(|fights| fights.to_string());
        let fight_names = py.import("numpy")?.call_method1("array", (fight_names,))?;
        let parameters = fields!(
            py,
            rows: given(|run| run.settings.rows.into()),
            cols: given(|run| run.settings.cols.into()),
            population: given(|run| run.population as i64),
            neighbors: given(|run| run.settings.neighbors as i64),
            torus: column(py, runs.iter().map(|run| run.settings.torus)),
            fights: fight_names.get_item(given(|run| run.settings.fights as i64))?,
            max_id: given(|run| run.settings.max_id.into()),
            max_ticks: given(|run| {
                run.max_ticks.map_or(-1, |most| most.min(i64::MAX as u64) as i64)
            }),
            max_ties: given(|run| run.settings.max_ties.into()),
            walls: given(|run| run.walls as i64),
        );
        let results = fields!(
            py,
            run: given(|run| run.repeat as i64),
            seed: found(|run| run.seed),
            ticks: found(|run| run.ticks),
            left: found(|run| run.left),
            winner: found(|run| run.winner),
            rounds: found(|run| run.rounds),
            moves: found(|run| run.moves),
        );
        let names = tally.iter().map(|run| run.winner_kind.as_deref().unwrap_or_default());
        let winner_kind = job.has_kinds().then(|| words(py, names)).transpose()?;
        fields!(
            py,
            parameters: parameters,
            results: results,
            winner_kind: winner_kind,
            cut_short: column(py, tally.iter().map(|run| run.cut_short)),
        )
        .into_bound_py_any(py)
    }
}
