//! The native half of `contest`.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;
use virants_contest::{Options, Overrides, Progress};

use crate::convert::{Natural, Positive, Seconds};
use crate::errors::OrRaise;
use crate::signals::{interruptible_with, lock};
use crate::virus::results::Report;

/// `progress` is called with a unit, the count done and the total.
#[pyfunction]
#[allow(clippy::too_many_arguments, reason = "they are those of `contest`")]
pub fn run_contest(
    py: Python,
    folder: PathBuf,
    pairs: Option<Natural>,
    seed: Option<Natural>,
    time_limit: Option<Seconds>,
    memory_limit_mb: Option<Natural>,
    sandbox: Option<bool>,
    redo: Vec<String>,
    gauntlet: Option<String>,
    review: Option<Seconds>,
    workers: Option<Positive>,
    python: OsString,
    progress: Py<PyAny>,
) -> PyResult<Report> {
    let options = Options {
        overrides: Overrides {
            seed: seed.map(|seed| seed.0),
            pairs: pairs.map(|pairs| pairs.0),
            time_limit: time_limit.map(|limit| limit.0),
            memory_limit_mb: memory_limit_mb.map(|limit| limit.0),
            sandbox,
        },
        redo,
        gauntlet,
        review: review.map(|time| time.0),
        workers: workers.map(|workers| workers.0 as usize),
        shows_stderr: false,
        python,
    };
    let latest = Mutex::new(None);
    let show = |py: Python| {
        let latest = *lock(&latest);
        if let Some(Progress { unit, done, total }) = latest {
            progress.call1(py, (unit, done, total))?;
        }
        Ok(ControlFlow::Continue(()))
    };
    let note = |now| *lock(&latest) = Some(now);
    let finished = interruptible_with(py, show, |cancel| {
        virants_contest::run(&folder, &options, cancel, &note)
    });
    let (judged, played) = finished?.or_raise()?;
    let figures = judged.results.figures(Some(played));
    Report::of_judged(py, figures, judged)
}
