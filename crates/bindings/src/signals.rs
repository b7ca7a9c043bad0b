//! Long calls: the interpreter is released, and Ctrl-C is still heard.

use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use pyo3::prelude::*;
use virants_base::Cancel;

/// Runs `work` detached. Now and then it runs Python's signal handlers and `report`, and the work
/// is cancelled if `report` breaks or either raises. Such an exception is then returned.
pub fn interruptible_with<T: Send>(
    py: Python,
    report: impl Fn(Python) -> PyResult<ControlFlow<()>> + Sync,
    work: impl FnOnce(&Cancel) -> T + Send,
) -> PyResult<T> {
    let raised = OnceLock::new();
    let poll = || match Python::try_attach(|py| py.check_signals().and_then(|()| report(py))) {
        Some(Ok(flow)) => flow,
        Some(Err(error)) => {
            raised.get_or_init(|| error);
            ControlFlow::Break(())
        }
        // The interpreter is exiting, and this is a thread that it left running.
        None => ControlFlow::Break(()),
    };
    let result = py.detach(|| work(&Cancel::polling(&poll)));
    raised.into_inner().map_or(Ok(result), Err)
}

pub fn interruptible<T: Send>(py: Python, work: impl FnOnce(&Cancel) -> T + Send) -> PyResult<T> {
    interruptible_with(py, |_| Ok(ControlFlow::Continue(())), work)
}

/// [`interruptible`], with calls of `progress` with the count that `work` has last stored.
pub fn with_progress<T: Send>(
    py: Python,
    progress: &Py<PyAny>,
    first_count: u64,
    work: impl FnOnce(&Cancel, &(dyn Fn(u64) + Sync)) -> T + Send,
) -> PyResult<T> {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
    let count = AtomicU64::new(first_count);
    let report =
        |py: Python| progress.call1(py, (count.load(Relaxed),)).map(|_| ControlFlow::Continue(()));
    interruptible_with(py, report, |cancel| work(cancel, &|now| count.store(now, Relaxed)))
}

/// Locks a mutex, also after a panic under it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Locks a mutex that another thread may hold for long. The wait hears Ctrl-C too.
pub fn wait_for<'a, T>(mutex: &'a Mutex<T>, cancel: &Cancel) -> Option<MutexGuard<'a, T>> {
    use std::sync::TryLockError;
    loop {
        match mutex.try_lock() {
            Ok(guard) => return Some(guard),
            Err(TryLockError::Poisoned(poisoned)) => return Some(poisoned.into_inner()),
            Err(_) if cancel.is_set() => return None,
            Err(_) => std::thread::sleep(virants_base::POLL_EVERY / 10),
        }
    }
}
