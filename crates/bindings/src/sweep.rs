use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use virants_ants::{Axes, RunResult, Sweep};

use crate::arrays::column;
use crate::bulk::{Bulk, Report};
use crate::convert::{Int, Natural, Positive};
use crate::errors::OrRaise;

/// The values of rows, cols, population, neighbors, torus, fights, max_id and max_ticks.
type Values = (
    Vec<Int>,
    Vec<Int>,
    Vec<Natural>,
    Vec<Int>,
    Vec<bool>,
    Vec<String>,
    Vec<Int>,
    Vec<Option<Natural>>,
);

#[pyfunction]
pub fn open_sweep(
    py: Python,
    values: Values,
    runs: Positive,
    seed: Natural,
    out: Option<PathBuf>,
) -> PyResult<Bulk> {
    let ints = |values: Vec<Int>| values.into_iter().map(|value| value.0).collect();
    let axes = Axes {
        rows: ints(values.0),
        cols: ints(values.1),
        population: values.2.into_iter().map(|value| value.0).collect(),
        neighbors: ints(values.3),
        torus: values.4,
        fights: values.5,
        max_id: ints(values.6),
        max_ticks: values.7.into_iter().map(|value| value.map(|ticks| ticks.0)).collect(),
    };
    Bulk::open(py, Sweep::new(axes, runs.0, seed.0).or_raise()?, out)
}

impl Report for Sweep {
    /// The columns seed, ticks, left, winner, rounds and moves.
    fn report(self, py: Python<'_>, results: Vec<RunResult>) -> PyResult<Bound<'_, PyAny>> {
        let fields: [fn(&RunResult) -> u64; 6] = [
            |run| run.seed,
            |run| run.ticks,
            |run| run.left,
            |run| run.winner,
            |run| run.rounds,
            |run| run.moves,
        ];
        fields
            .map(|field| column(py, results.iter().map(|run| field(run) as i64)))
            .into_bound_py_any(py)
    }
}
