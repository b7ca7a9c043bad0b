//! The native half of `ants.experiment`: a job whose tasks call a Python model.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use virants_arena::{Parts, differing};
use virants_base::{Cancel, Error};
use virants_jobs::{Finished, Header, Job, Stream, Version, Witness};

use super::trial::{Measures, Ticket, Trial};
use crate::bulk::{Bulk, PythonJob};
use crate::chunk::{Chunk, Tasks};
use crate::convert::{Natural, Positive};
use crate::errors::OrRaise;
use crate::exit::{attached, from_host};
use crate::virus::bots::PyEntrant;

struct Experiment {
    /// An instance of `virants.ants._experiment.Design`.
    design: Arc<Py<PyAny>>,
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
    out: Option<PathBuf>,
) -> PyResult<Bulk> {
    let parameters = serde_json::from_str(parameters).map_err(Error::invalid).or_raise()?;
    let tasks = points * runs.0;
    Bulk::open(
        py,
        Experiment { design: Arc::new(design), parameters, runs: runs.0, seed: seed.0, tasks },
        out,
    )
}

impl Experiment {
    fn ticket(&self, index: u64) -> Ticket {
        Ticket { index, seed: Stream::new(self.seed).seed_for(index) }
    }
}

impl Job for Experiment {
    const KIND: &'static str = "experiment";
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

    fn witness(&self, _: &Cancel) -> Result<Option<Box<dyn Witness<Measures>>>, Error> {
        let now = parts(&self.design)?;
        let stored = Account { before: now.clone(), ..Account::default() };
        Ok(Some(Box::new(ModelWitness { design: self.design.clone(), now, stored })))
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

fn parts(design: &Py<PyAny>) -> Result<Parts, Error> {
    attached(|py| {
        design.call_method0(py, "parts").and_then(|parts| parts.extract(py)).map_err(from_host)
    })
}

/// What a journal knows of its model.
#[derive(Default)]
struct Account {
    before: Parts,
    /// Such as a cache, or a count of calls.
    changed_by_running: BTreeSet<String>,
}

/// Keeps a journal from mixing the results of two versions of a model.
struct ModelWitness {
    design: Arc<Py<PyAny>>,
    /// Before this call's first run.
    now: Parts,
    stored: Account,
}

fn unreadable(error: serde_json::Error) -> String {
    format!("its model cannot be read: {error}")
}

impl Witness<Measures> for ModelWitness {
    fn opening(&self) -> Map<String, Value> {
        Map::from_iter([("model".into(), json!(self.now))])
    }

    fn read_header(&mut self, header: &Header, _: Version) -> Result<(), String> {
        let parts = header.more.get("model").unwrap_or(&Value::Null);
        self.stored.before = Parts::deserialize(parts).map_err(unreadable)?;
        Ok(())
    }

    fn read_note(&mut self, note: Value) -> Result<(), String> {
        self.stored.changed_by_running =
            BTreeSet::deserialize(&note["changed_by_running"]).map_err(unreadable)?;
        Ok(())
    }

    fn verdict(&self) -> Result<Vec<String>, String> {
        let changed = || differing(&self.stored.before, &self.now);
        if let Some(part) = changed().find(|&part| !self.stored.changed_by_running.contains(part)) {
            return Err(format!("the model has changed since these runs: {part} differs"));
        }
        let warning = |part| {
            format!("the model changes {part} by running: if you changed it too, use a new file")
        };
        Ok(changed().take(1).map(warning).collect())
    }

    fn look(&mut self, next: Option<&Measures>) -> Result<Vec<Value>, Error> {
        if next.is_some() {
            return Ok(Vec::new());
        }
        let after = parts(&self.design)?;
        let changed = &mut self.stored.changed_by_running;
        let known = changed.len();
        changed.extend(differing(&self.now, &after).cloned());
        Ok(Vec::from_iter(
            (changed.len() > known).then(|| json!({ "changed_by_running": changed })),
        ))
    }
}
