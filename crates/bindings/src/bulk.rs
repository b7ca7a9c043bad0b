//! One Python class for every kind of job, so that `virants._bulk` drives them all.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;
use virants_base::{Cancel, Error};
use virants_jobs::{Finished, Job, Out, Session};

use crate::chunk::Chunk;
use crate::convert::{Natural, Positive};
use crate::errors::{ArgumentError, OrRaise};
use crate::signals::{interruptible, lock, with_progress};
use crate::virus::bots::PyEntrant;

/// A job that Python can send elsewhere, and whose results it can use.
pub trait PythonJob: Job + Send + Sized + 'static {
    /// `entrants` are the job's bots, if it has any.
    fn chunk(&self, py: Python, tasks: Range<u64>, entrants: &[Py<PyEntrant>]) -> PyResult<Chunk>;
    fn report(finished: Finished<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>>;
}

/// An instance of `virants._bulk.Out`.
#[derive(FromPyObject)]
pub struct GivenOut {
    path: PathBuf,
    resume: bool,
}

impl From<GivenOut> for Out {
    fn from(GivenOut { path, resume }: GivenOut) -> Self {
        Self { path, resume }
    }
}

trait AnySession: Send {
    fn remaining(&self) -> Range<u64>;
    fn run(
        &mut self,
        workers: Option<usize>,
        cancel: &Cancel,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<(), Error>;
    fn chunk(&self, py: Python, tasks: Range<u64>, entrants: &[Py<PyEntrant>]) -> PyResult<Chunk>;
    fn accept(&mut self, lines: Vec<u8>) -> Result<(), Error>;
    fn report(self: Box<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>>;
}

impl<J: PythonJob> AnySession for Session<J> {
    fn remaining(&self) -> Range<u64> {
        self.remaining()
    }

    fn run(
        &mut self,
        workers: Option<usize>,
        cancel: &Cancel,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<(), Error> {
        self.run(workers, cancel, progress)
    }

    fn chunk(&self, py: Python, tasks: Range<u64>, entrants: &[Py<PyEntrant>]) -> PyResult<Chunk> {
        self.job().chunk(py, tasks, entrants)
    }

    fn accept(&mut self, lines: Vec<u8>) -> Result<(), Error> {
        self.accept(lines)
    }

    fn report(self: Box<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        J::report(py.detach(|| self.finish()).or_raise()?, py)
    }
}

#[pyclass(module = "virants._core", frozen, generic)]
pub struct Bulk {
    session: Mutex<Option<Box<dyn AnySession>>>,
    entrants: Vec<Py<PyEntrant>>,
}

fn closed() -> PyErr {
    ArgumentError::new_err("the job is closed")
}

impl Bulk {
    pub fn of(session: Session<impl PythonJob>, entrants: Vec<Py<PyEntrant>>) -> Self {
        Self { session: Mutex::new(Some(Box::new(session))), entrants }
    }

    pub fn open(py: Python, job: impl PythonJob, out: Option<GivenOut>) -> PyResult<Self> {
        let out = out.map(Out::from);
        let session = interruptible(py, |cancel| Session::open(job, out.as_ref(), cancel));
        Ok(Self::of(session?.or_raise()?, Vec::new()))
    }

    fn with<T>(&self, work: impl FnOnce(&mut dyn AnySession) -> PyResult<T>) -> PyResult<T> {
        work(lock(&self.session).as_deref_mut().ok_or_else(closed)?)
    }
}

#[pymethods]
impl Bulk {
    /// The number of results so far.
    #[getter]
    fn done(&self) -> PyResult<u64> {
        self.with(|session| Ok(session.remaining().start))
    }

    /// The number that there will be, unless the job stops early.
    #[getter]
    fn total(&self) -> PyResult<u64> {
        self.with(|session| Ok(session.remaining().end))
    }

    fn run(&self, py: Python, workers: Option<Positive>, progress: Py<PyAny>) -> PyResult<()> {
        let workers = workers.map(|workers| workers.0 as usize);
        with_progress(py, &progress, self.done()?, |cancel, progress| {
            self.with(|session| session.run(workers, cancel, progress).or_raise())
        })?
    }

    /// Some tasks, to be run elsewhere.
    fn chunk(&self, py: Python, start: u64, stop: u64) -> PyResult<Chunk> {
        self.with(|session| session.chunk(py, start..stop, &self.entrants))
    }

    /// Takes what the next chunk returned.
    fn accept(&self, py: Python, results: &[u8]) -> PyResult<()> {
        py.detach(|| self.with(|session| session.accept(results.to_vec()).or_raise()))
    }

    fn report<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let session = lock(&self.session).take();
        session.ok_or_else(closed)?.report(py)
    }

    /// Lets go of the journal.
    fn close(&self, py: Python) {
        let session = lock(&self.session).take();
        py.detach(|| drop(session));
    }
}

#[pyfunction]
pub fn seed_for_journal(seed: Option<Natural>, out: Option<PathBuf>) -> u64 {
    virants_jobs::seed_for_journal(seed.map(|seed| seed.0), out.as_deref())
}
