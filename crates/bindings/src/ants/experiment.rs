//! The native half of `ants.experiment`: a job whose tasks call a Python model.

use std::ops::{ControlFlow, Range};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use serde_json::{Value, json};
use virants_base::{Cancel, Error};
use virants_jobs::{Author, Finished, Job, Stream};

use super::trial::{Measures, Ticket, Trial};
use crate::author::Identity;
use crate::bulk::{Bulk, GivenOut, PythonJob};
use crate::chunk::{Chunk, Tasks};
use crate::convert::{Natural, Positive};
use crate::errors::OrRaise;
use crate::exit::{attached, from_host};
use crate::virus::bots::PyEntrant;

struct Experiment {
    /// An instance of `virants.ants._experiment.Design`.
    design: Py<PyAny>,
    parameters: Value,
    runs: u64,
    seed: u64,
    tasks: u64,
}

/// `parameters` is JSON, and has `points` combinations.
#[pyfunction]
pub fn open_experiment(
    py: Python,
    design: Py<PyAny>,
    parameters: &str,
    points: u64,
    runs: Positive,
    seed: Natural,
    out: Option<GivenOut>,
) -> PyResult<Bulk> {
    let parameters = serde_json::from_str(parameters).map_err(Error::invalid).or_raise()?;
    let tasks = points * runs.0;
    Bulk::open(py, Experiment { design, parameters, runs: runs.0, seed: seed.0, tasks }, out)
}

impl Experiment {
    fn ticket(&self, index: u64) -> Ticket {
        Ticket { index, seed: Stream::new(self.seed).seed_for(index) }
    }
}

impl Job for Experiment {
    const KIND: &'static str = "experiment";
    const RESULTS: &'static str = "runs";
    type Task<'a> = Trial<'a>;
    type Output = Measures;
    type Tally = Vec<(u64, String)>;

    fn tasks(&self) -> u64 {
        self.tasks
    }

    fn task(&self, index: u64) -> Trial<'_> {
        Trial { design: &self.design, ticket: self.ticket(index) }
    }

    fn settings(&self) -> Value {
        json!({ "parameters": self.parameters, "runs": self.runs, "seed": self.seed })
    }

    fn authors(&self, _: &Cancel) -> Result<Vec<Author>, Error> {
        let author = |(name, method)| {
            let identity =
                |py: Python| self.design.call_method0(py, method)?.extract::<Identity>(py);
            attached(|py| identity(py).map_err(from_host)).map(|found| found.into_author(name))
        };
        [("the model", "identity"), ("a parameter", "identity_of_parameters")]
            .into_iter()
            .map(author)
            .collect()
    }

    fn depends_on_release(&self) -> bool {
        true
    }

    fn default_workers(&self) -> usize {
        1
    }

    fn calls_host(&self) -> bool {
        true
    }

    fn is_output_of(&self, index: u64, output: &Measures) -> bool {
        Ticket { index: output.index, seed: output.seed } == self.ticket(index)
    }

    fn empty_tally(&self, _: bool) -> Self::Tally {
        Vec::new()
    }

    fn count(&self, tally: &mut Self::Tally, output: Measures) -> Result<ControlFlow<()>, Error> {
        tally.push((output.seed, output.results.to_string()));
        Ok(ControlFlow::Continue(()))
    }
}

impl PythonJob for Experiment {
    fn chunk(&self, py: Python, tasks: Range<u64>, _: &[Py<PyEntrant>]) -> PyResult<Chunk> {
        let design = self.design.call_method1(py, "part", (tasks.start, tasks.end))?;
        let tickets = tasks.map(|index| self.ticket(index)).collect();
        Ok(Chunk::of(&Tasks::Trials(tickets), Vec::new()).with_design(design))
    }

    fn report(finished: Finished<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        finished.tally.into_bound_py_any(py)
    }
}
