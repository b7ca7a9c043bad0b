//! Some tasks of a job, on their way to an executor.

use std::ops::ControlFlow;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};
use serde::{Deserialize, Serialize};
use virants_analysis::SolveOne;
use virants_analysis::review::ReviewOne;
use virants_ants::Run;
use virants_arena::{Fixture, Terms};
use virants_base::{Cancel, Error};
use virants_jobs::run_for_another;

use crate::ants::trial::{Ticket, Trial};
use crate::errors::{ArgumentError, OrRaise};
use crate::signals::interruptible_with;
use crate::virus::bots::PyEntrant;

const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
pub enum Tasks {
    /// With each game, the places of its players among the chunk's entrants.
    Games(Vec<([usize; 2], Terms)>),
    Solves(Vec<SolveOne>),
    Reviews(Vec<ReviewOne>),
    Runs(Vec<Run>),
    Trials(Vec<Ticket>),
}

/// It pickles with its own inputs and no others.
#[pyclass(module = "virants._core", frozen)]
pub struct Chunk {
    /// [`Tasks`], serialized.
    tasks: Vec<u8>,
    entrants: Vec<Py<PyEntrant>>,
    /// An experiment's model, and the parameters of these trials.
    design: Option<Py<PyAny>>,
}

impl Chunk {
    pub fn of(tasks: &Tasks, entrants: Vec<Py<PyEntrant>>) -> Self {
        Self {
            tasks: serde_json::to_vec(tasks).expect("tasks are plain data"),
            entrants,
            design: None,
        }
    }

    pub fn with_design(self, design: Py<PyAny>) -> Self {
        Self { design: Some(design), ..self }
    }

    fn run_tasks(&self, cancel: &Cancel) -> Result<Vec<u8>, Error> {
        let fixture = |(seats, terms): ([usize; 2], Terms)| Fixture {
            entrants: seats.map(|at| &self.entrants[at].get().native),
            terms,
        };
        match serde_json::from_slice(&self.tasks).map_err(Error::invalid)? {
            Tasks::Games(games) => {
                run_for_another(games.into_iter().map(fixture).collect(), cancel)
            }
            Tasks::Solves(solves) => run_for_another(solves, cancel),
            Tasks::Reviews(reviews) => run_for_another(reviews, cancel),
            Tasks::Runs(runs) => run_for_another(runs, cancel),
            Tasks::Trials(tickets) => {
                let design = self.design.as_ref().expect("trials come with their design");
                let trials = tickets.into_iter().map(|ticket| Trial { design, ticket });
                run_for_another(trials.collect(), cancel)
            }
        }
    }
}

#[pymethods]
impl Chunk {
    #[new]
    fn new(
        release: &str,
        tasks: &[u8],
        entrants: Vec<Py<PyEntrant>>,
        design: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let other = || format!("this worker has virants {RELEASE}, and its caller {release}");
        let chunk = (release == RELEASE).then(|| Self { tasks: tasks.to_vec(), entrants, design });
        chunk.ok_or_else(|| ArgumentError::new_err(other()))
    }

    /// Returns the results, for `Bulk.accept`, or None once there is a file at `stop`.
    fn run<'py>(&self, py: Python<'py>, stop: PathBuf) -> PyResult<Option<Bound<'py, PyBytes>>> {
        if stop.exists() {
            return Ok(None);
        }
        let look = |_: Python| match stop.exists() {
            true => Ok(ControlFlow::Break(())),
            false => Ok(ControlFlow::Continue(())),
        };
        match interruptible_with(py, look, |cancel| self.run_tasks(cancel))? {
            Err(Error::Cancelled) => Ok(None),
            results => Ok(Some(PyBytes::new(py, &results.or_raise()?))),
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let arguments = (RELEASE, PyBytes::new(py, &self.tasks), &self.entrants, &self.design);
        (py.get_type::<Self>(), arguments).into_pyobject(py)
    }
}
