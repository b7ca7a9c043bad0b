//! One Python class for every kind of job, so that `virants._bulk` drives them all.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use virants_jobs::{Cancel, Job, JobError, Session};

use crate::convert::{Natural, Positive};
use crate::errors::{ArgumentError, OrRaise};
use crate::signals::{interruptible, interruptible_with, lock};

/// A job whose tally Python can use.
pub trait Report: Job + Send + 'static {
    fn report(self, py: Python<'_>, tally: Self::Tally) -> PyResult<Bound<'_, PyAny>>;
}

trait AnySession: Send {
    fn remaining(&self) -> Range<u64>;
    fn run(
        &mut self,
        workers: Option<usize>,
        cancel: &Cancel,
        done: &AtomicU64,
    ) -> Result<(), JobError>;
    fn run_for_another(&self, tasks: Range<u64>, cancel: &Cancel) -> Result<Vec<u8>, JobError>;
    fn accept(&mut self, lines: Vec<u8>) -> Result<(), JobError>;
    fn report(self: Box<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>>;
}

impl<J: Report> AnySession for Session<J> {
    fn remaining(&self) -> Range<u64> {
        self.remaining()
    }

    fn run(
        &mut self,
        workers: Option<usize>,
        cancel: &Cancel,
        done: &AtomicU64,
    ) -> Result<(), JobError> {
        self.run(workers, cancel, &|count| done.store(count, Relaxed))
    }

    fn run_for_another(&self, tasks: Range<u64>, cancel: &Cancel) -> Result<Vec<u8>, JobError> {
        self.run_for_another(tasks, cancel)
    }

    fn accept(&mut self, lines: Vec<u8>) -> Result<(), JobError> {
        self.accept(lines)
    }

    fn report(self: Box<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let (job, tally) = self.finish();
        job.report(py, tally)
    }
}

#[pyclass(module = "virants._core", frozen)]
pub struct Bulk(Mutex<Option<Box<dyn AnySession>>>);

fn closed() -> PyErr {
    ArgumentError::new_err("the job is closed")
}

impl Bulk {
    pub fn open(py: Python, job: impl Report, out: Option<PathBuf>) -> PyResult<Self> {
        let session =
            interruptible(py, |cancel| Session::open(job, out.as_deref(), cancel))?.or_raise()?;
        Ok(Self(Mutex::new(Some(Box::new(session)))))
    }

    fn with<T>(
        &self,
        work: impl FnOnce(&mut dyn AnySession) -> Result<T, JobError>,
    ) -> PyResult<T> {
        work(lock(&self.0).as_deref_mut().ok_or_else(closed)?).or_raise()
    }
}

#[pymethods]
impl Bulk {
    /// The first task that is left, and the end.
    fn remaining(&self) -> PyResult<(u64, u64)> {
        self.with(|session| Ok(session.remaining())).map(|tasks| (tasks.start, tasks.end))
    }

    fn run(&self, py: Python, workers: Option<Positive>, progress: Py<PyAny>) -> PyResult<()> {
        let done = AtomicU64::new(self.remaining()?.0);
        let workers = workers.map(|workers| workers.0 as usize);
        let report = |py: Python| progress.call1(py, (done.load(Relaxed),)).map(drop);
        interruptible_with(py, report, |cancel| {
            self.with(|session| session.run(workers, cancel, &done))
        })?
    }

    fn run_for_another<'py>(
        &self,
        py: Python<'py>,
        start: u64,
        stop: u64,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let lines = interruptible(py, |cancel| {
            self.with(|session| session.run_for_another(start..stop, cancel))
        });
        Ok(PyBytes::new(py, &lines??))
    }

    fn accept(&self, lines: &[u8]) -> PyResult<()> {
        self.with(|session| session.accept(lines.to_vec()))
    }

    fn report<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let session = lock(&self.0).take();
        session.ok_or_else(closed)?.report(py)
    }

    /// Lets go of the journal.
    fn close(&self) {
        let session = lock(&self.0).take();
        drop(session);
    }
}

#[pyfunction]
pub fn seed_for_journal(seed: Option<Natural>, out: Option<PathBuf>) -> u64 {
    virants_jobs::seed_for_journal(seed.map(|seed| seed.0), out.as_deref())
}
