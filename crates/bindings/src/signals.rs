//! Long calls: the interpreter is released, and Ctrl-C is still heard.

use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use pyo3::prelude::*;
use virants_jobs::Cancel;

/// Runs `work` detached. Now and then it runs Python's signal handlers and `report`; if either
/// raises, the work is cancelled and that exception is returned.
pub fn interruptible_with<T: Send>(
    py: Python,
    report: impl Fn(Python) -> PyResult<()> + Sync,
    work: impl FnOnce(&Cancel) -> T + Send,
) -> PyResult<T> {
    let raised = OnceLock::new();
    let result = py.detach(|| {
        work(&Cancel::polling(|| {
            match Python::attach(|py| py.check_signals().and_then(|()| report(py))) {
                Ok(()) => ControlFlow::Continue(()),
                Err(error) => {
                    raised.get_or_init(|| error);
                    ControlFlow::Break(())
                }
            }
        }))
    });
    raised.into_inner().map_or(Ok(result), Err)
}

pub fn interruptible<T: Send>(py: Python, work: impl FnOnce(&Cancel) -> T + Send) -> PyResult<T> {
    interruptible_with(py, |_| Ok(()), work)
}

/// Locks a mutex, also after a panic under it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
