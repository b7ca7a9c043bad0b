use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyTuple};
use virants_base::fork::PerProcess;
use virants_engine::{self as engine, EngineError, Limit, Resources};

use crate::convert::{Natural, Positive, Seconds};
use crate::errors::OrRaise;
use crate::fields::{build, fields};
use crate::signals::{interruptible, lock, wait_for};
use crate::values::{color, color_list, colors};
use crate::virus::budget::Budget;
use crate::virus::game::PyGame;

/// All of `virus.Engine` but `analyze`, which returns a class of the package.
#[pyclass(name = "NativeEngine", module = "virants._core", frozen, subclass)]
pub struct PyEngine {
    // These are kept apart, so that reading them never waits for a search.
    pub limit: Mutex<Limit>,
    pub resources: Resources,
    /// A fork may come in the middle of a search, so a child starts with one of its own.
    inner: PerProcess<Mutex<Box<engine::Engine>>>,
}

impl PyEngine {
    pub fn with(limit: Limit, resources: Resources) -> Self {
        Self { limit: Mutex::new(limit), resources, inner: PerProcess::new() }
    }

    fn think(&self, py: Python, game: &PyGame) -> PyResult<engine::Analysis> {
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
impl PyEngine {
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

    fn __call__<'py>(&self, py: Python<'py>, game: PyGame) -> PyResult<&'py Py<PyAny>> {
        color(py, self.think(py, &game)?.best)
    }

    /// `make` gets the fields of an `Analysis`.
    fn _analyze<'py>(&self, make: &Bound<'py, PyAny>, game: PyGame) -> PyResult<Bound<'py, PyAny>> {
        let py = make.py();
        let found = self.think(py, &game)?;
        let value_bounds = found.value_bounds.map(|bounds| (bounds.low, bounds.high));
        let fields = fields!(
            py,
            move: color(py, found.best)?,
            lead: found.lead,
            result: found.bounds.result().name(),
            low: found.bounds.low,
            high: found.bounds.high,
            line: PyTuple::new(py, color_list(py, &found.line)?)?,
            depth: found.depth,
            nodes: found.nodes,
            values: colors(py)?.iter().zip(found.values).into_py_dict(py)?,
            value_bounds: colors(py)?.iter().zip(value_bounds).into_py_dict(py)?,
            game: game,
        );
        build(make, fields)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        let py = this.py();
        let engine = this.get();
        let keywords = fields!(
            py,
            seconds: engine.seconds(),
            threads: engine.threads(),
            nodes: engine.nodes(),
            memory_mb: engine.memory_mb(),
        );
        let make = py.import("copyreg")?.getattr("__newobj_ex__")?;
        Ok((make, (this.get_type(), PyTuple::empty(py), keywords)))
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
