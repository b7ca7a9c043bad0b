use std::sync::{Mutex, TryLockError};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use virants_engine::{self as engine, Analysis, EngineError, Limit, Resources};
use virants_jobs::POLL_EVERY;

use crate::convert::{Natural, Positive, Seconds, color, color_list, colors, value_class};
use crate::errors::OrRaise;
use crate::game::Game;
use crate::signals::{interruptible, lock};
use crate::solver::check_budget;

/// The native bot. Call it with a game to get a move.
///
/// It thinks for at most seconds a move (0.9 by default), proves what it can, and keeps a proved
/// win or draw for the rest of the game. With nodes instead, it visits about that many positions
/// on one thread, remembers nothing between calls, and answers the same on every machine.
#[pyclass(module = "virants.virus", frozen)]
pub struct Engine {
    // These are kept apart, so that reading them never waits for a search.
    pub limit: Mutex<Limit>,
    pub resources: Resources,
    inner: Mutex<engine::Engine>,
}

impl Engine {
    fn think(&self, py: Python, game: &Game) -> PyResult<Analysis> {
        let analysis = interruptible(py, |cancel| {
            // Another thread may be using this engine; the wait for it must hear Ctrl-C too.
            let mut engine = loop {
                match self.inner.try_lock() {
                    Ok(engine) => break engine,
                    Err(TryLockError::Poisoned(poisoned)) => break poisoned.into_inner(),
                    Err(_) if cancel.is_set() => return Err(EngineError::Interrupted),
                    Err(_) => std::thread::sleep(POLL_EVERY / 10),
                }
            };
            engine.limit = *lock(&self.limit);
            engine.analyze(&game.inner, &mut |_| cancel.flow())
        });
        analysis?.or_raise()
    }
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(
        signature = (seconds=None, threads=Natural(1), *, nodes=None, memory_mb=Natural(Resources::DEFAULT_MEMORY_MB)),
        text_signature = "(seconds=None, threads=1, *, nodes=None, memory_mb=256)"
    )]
    fn new(
        seconds: Option<Seconds>,
        threads: Natural,
        nodes: Option<Positive>,
        memory_mb: Natural,
    ) -> PyResult<Self> {
        let (limit, resources) = check_budget((seconds, nodes, threads, memory_mb))?;
        let limit = limit.unwrap_or(Limit::Time(Duration::from_millis(900)));
        Ok(Self {
            limit: Mutex::new(limit),
            resources,
            inner: Mutex::new(engine::Engine::new(limit, resources)),
        })
    }

    /// The most that it thinks about a move; None if it counts nodes. May be set between moves.
    #[getter]
    fn seconds(&self) -> Option<f64> {
        lock(&self.limit).parts().0
    }

    #[setter]
    fn set_seconds(&self, seconds: Seconds) {
        *lock(&self.limit) = Limit::Time(seconds.0);
    }

    /// The positions that it visits for a move; None if it goes by the clock.
    #[getter]
    fn nodes(&self) -> Option<u64> {
        lock(&self.limit).parts().1
    }

    #[getter]
    fn threads(&self) -> usize {
        self.resources.threads()
    }

    /// The cap on its table and kept proofs together, in MiB.
    #[getter]
    fn memory_mb(&self) -> usize {
        self.resources.memory_mb()
    }

    fn __call__<'py>(&self, py: Python<'py>, game: Game) -> PyResult<&'py Py<PyAny>> {
        color(py, self.think(py, &game)?.best)
    }

    /// The move that it would play, what it has proved, and what it only estimates.
    fn analyze<'py>(&self, py: Python<'py>, game: Game) -> PyResult<Bound<'py, PyAny>> {
        let Analysis { best, lead, bounds, values, line, depth, nodes } = self.think(py, &game)?;
        let by_color = PyDict::new(py);
        colors(py)?.iter().zip(values).try_for_each(|(key, lead)| by_color.set_item(key, lead))?;
        let (best, line) = (color(py, best)?, PyTuple::new(py, color_list(py, &line)?)?);
        let fields = (
            best,
            lead,
            bounds.result(),
            bounds.low,
            bounds.high,
            line,
            depth,
            nodes,
            by_color,
            game,
        );
        value_class(py, "Analysis")?.call1(fields)
    }

    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
        let keywords = PyDict::new(py);
        keywords.set_item("nodes", self.nodes())?;
        keywords.set_item("memory_mb", self.memory_mb())?;
        Ok(((self.seconds(), self.threads()).into_pyobject(py)?, keywords))
    }

    fn __repr__(&self) -> String {
        engine::Engine::new(*lock(&self.limit), self.resources).to_string()
    }
}
