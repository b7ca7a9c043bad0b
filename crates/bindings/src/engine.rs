use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};
use virants_engine::{self as engine, EngineError, Limit, Resources};
use virants_jobs::fork::PerProcess;

use crate::convert::{Natural, Positive, Seconds, color, color_list, colors};
use crate::errors::OrRaise;
use crate::game::Game;
use crate::registry::instance;
use crate::signals::{interruptible, lock, wait_for};
use crate::solver::Budget;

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
    /// A fork may come in the middle of a search, so a child starts with one of its own.
    inner: PerProcess<Mutex<Box<engine::Engine>>>,
}

#[derive(IntoPyObject)]
struct Analysis<'py> {
    #[pyo3(item("move"))]
    best: &'py Py<PyAny>,
    lead: f64,
    result: &'static str,
    low: i32,
    high: i32,
    line: Bound<'py, PyTuple>,
    depth: u16,
    nodes: u64,
    values: Bound<'py, PyDict>,
    value_bounds: Bound<'py, PyDict>,
    game: Game,
}

impl Engine {
    pub fn with(limit: Limit, resources: Resources) -> Self {
        Self { limit: Mutex::new(limit), resources, inner: PerProcess::new() }
    }

    fn think(&self, py: Python, game: &Game) -> PyResult<engine::Analysis> {
        let limit = *lock(&self.limit);
        let inner =
            self.inner.get(|| Mutex::new(engine::Engine::new(limit, self.resources).into()));
        let analysis = interruptible(py, |cancel| {
            let search = || {
                let mut engine = wait_for(inner, cancel).ok_or(EngineError::Interrupted)?;
                engine.limit = limit;
                engine.analyze(&game.inner, &mut |_| cancel.flow())
            };
            if let Limit::Time(_) = limit { cancel.aside(search) } else { search() }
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
        let Budget { limit, resources } = Budget::new(seconds, nodes, threads, memory_mb)?;
        Ok(Self::with(limit.unwrap_or(Limit::DEFAULT), resources))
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
        let found = self.think(py, &game)?;
        let values = colors(py)?.iter().zip(found.values).into_py_dict(py)?;
        let pairs = found.value_bounds.map(|bounds| (bounds.low, bounds.high));
        let value_bounds = colors(py)?.iter().zip(pairs).into_py_dict(py)?;
        let analysis = Analysis {
            best: color(py, found.best)?,
            lead: found.lead,
            result: found.bounds.result().name(),
            low: found.bounds.low,
            high: found.bounds.high,
            line: PyTuple::new(py, color_list(py, &found.line)?)?,
            depth: found.depth,
            nodes: found.nodes,
            values,
            value_bounds,
            game,
        };
        instance(py, "Analysis", analysis)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        let keywords = PyDict::new(py);
        keywords.set_item("seconds", self.seconds())?;
        keywords.set_item("threads", self.threads())?;
        keywords.set_item("nodes", self.nodes())?;
        keywords.set_item("memory_mb", self.memory_mb())?;
        let make = py.import("copyreg")?.getattr("__newobj_ex__")?;
        Ok((make, (py.get_type::<Self>(), PyTuple::empty(py), keywords)))
    }

    fn __repr__(&self) -> String {
        let mut arguments = vec![match *lock(&self.limit) {
            Limit::Time(time) => format!("seconds={:?}", time.as_secs_f64()),
            Limit::Nodes(nodes) => format!("nodes={nodes}"),
        }];
        if self.threads() > 1 {
            arguments.push(format!("threads={}", self.threads()));
        }
        if self.memory_mb() != Resources::default().memory_mb() {
            arguments.push(format!("memory_mb={}", self.memory_mb()));
        }
        format!("Engine({})", arguments.join(", "))
    }
}
