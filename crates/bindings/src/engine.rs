use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use virants_engine::{self as engine, Analysis, Limit};

use crate::convert::{Positive, Seconds, color, color_list, colors, value_class};
use crate::errors::{ArgumentError, OrRaise};
use crate::game::Game;
use crate::signals::interruptible;

/// The native bot. Call it with a game to get a move.
///
/// It thinks for at most seconds a move (0.9 by default). With nodes instead, it visits about
/// that many positions, remembers nothing between calls, and answers the same on every machine.
#[pyclass(module = "virants.virus", frozen)]
pub struct Engine {
    // Kept apart, so that reading it never waits for a search.
    limit: Mutex<Limit>,
    inner: Mutex<engine::Engine>,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Engine {
    fn think(&self, py: Python, game: &Game) -> PyResult<Analysis> {
        let analysis = interruptible(py, |cancel| {
            let mut engine = lock(&self.inner);
            engine.limit = *lock(&self.limit);
            engine.analyze(&game.inner, &mut |_| cancel.flow())
        });
        analysis?.or_raise()
    }
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (seconds=None, *, nodes=None))]
    fn new(seconds: Option<Seconds>, nodes: Option<Positive>) -> PyResult<Self> {
        let limit = match (seconds, nodes) {
            (Some(_), Some(_)) => {
                return Err(ArgumentError::new_err("give seconds or nodes, not both"));
            }
            (None, Some(nodes)) => Limit::Nodes(nodes.0),
            (seconds, None) => Limit::Time(seconds.map_or(Duration::from_millis(900), |s| s.0)),
        };
        Ok(Self { limit: Mutex::new(limit), inner: Mutex::new(engine::Engine::new(limit)) })
    }

    /// The most that it thinks about a move; None if it counts nodes. May be set between moves.
    #[getter]
    fn seconds(&self) -> Option<f64> {
        match *lock(&self.limit) {
            Limit::Time(time) => Some(time.as_secs_f64()),
            Limit::Nodes(_) => None,
        }
    }

    #[setter]
    fn set_seconds(&self, seconds: Seconds) {
        *lock(&self.limit) = Limit::Time(seconds.0);
    }

    /// The positions that it visits for a move; None if it goes by the clock.
    #[getter]
    fn nodes(&self) -> Option<u64> {
        match *lock(&self.limit) {
            Limit::Time(_) => None,
            Limit::Nodes(nodes) => Some(nodes),
        }
    }

    fn __call__<'py>(&self, py: Python<'py>, game: Game) -> PyResult<&'py Py<PyAny>> {
        color(py, self.think(py, &game)?.best)
    }

    /// The move that it would play, and why.
    fn analyze<'py>(&self, py: Python<'py>, game: Game) -> PyResult<Bound<'py, PyAny>> {
        let analysis = self.think(py, &game)?;
        let values = PyDict::new(py);
        colors(py)?
            .iter()
            .zip(analysis.values)
            .try_for_each(|(key, lead)| values.set_item(key, lead))?;
        let line = PyTuple::new(py, color_list(py, &analysis.line)?)?;
        let Analysis { best, lead, depth, nodes, .. } = analysis;
        value_class(py, "Analysis")?.call1((color(py, best)?, lead, line, depth, nodes, values))
    }

    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
        let keywords = PyDict::new(py);
        keywords.set_item("seconds", self.seconds())?;
        keywords.set_item("nodes", self.nodes())?;
        Ok((PyTuple::empty(py), keywords))
    }

    fn __repr__(&self) -> String {
        match *lock(&self.limit) {
            Limit::Time(time) => format!("Engine(seconds={:?})", time.as_secs_f64()),
            Limit::Nodes(nodes) => format!("Engine(nodes={nodes})"),
        }
    }
}
