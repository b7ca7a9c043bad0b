use pyo3::prelude::*;
use virants_engine::{Aim, Limit, Resources, SolveOptions};

use crate::convert::{Natural, Positive, Seconds};
use crate::errors::{ArgumentError, OrRaise};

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
    pub fn options(&self, aim: Aim, proof: bool) -> SolveOptions {
        SolveOptions { aim, proof, limit: self.limit, resources: self.resources }
    }
}
