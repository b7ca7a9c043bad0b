//! One run of an experiment's model.

use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use virants_base::{Cancel, Error};
use virants_jobs::Task;

use crate::exit::{attached, from_host};

/// Which run it is.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    pub index: u64,
    pub seed: u64,
}

/// One run of a model.
pub struct Trial<'a> {
    pub design: &'a Py<PyAny>,
    pub ticket: Ticket,
}

/// A line of the journal.
#[derive(Serialize, Deserialize)]
pub struct Measures {
    pub index: u64,
    pub seed: u64,
    pub results: Value,
}

impl Task for Trial<'_> {
    type Output = Measures;
    type Worker = ();

    fn run(self, (): &mut (), _: &Cancel) -> Result<Measures, Error> {
        let Ticket { index, seed } = self.ticket;
        let call =
            |py: Python| self.design.call_method1(py, "run", (index, seed))?.extract::<String>(py);
        let text = attached(|py| call(py).map_err(from_host))?;
        Ok(Measures { index, seed, results: serde_json::from_str(&text).map_err(Error::invalid)? })
    }

    fn calls_host(&self) -> bool {
        true
    }
}
