//! Calling Python from threads that may outlive the main one.
//!
//! An exiting interpreter ends a daemon thread wherever it stands, and if that is under native
//! frames, the process aborts. So such calls are wound down before it gets that far.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::thread::ThreadId;
use std::time::{Duration, Instant};

use pyo3::exceptions::PySystemExit;
use pyo3::prelude::*;
use virants_base::fork::PerProcess;
use virants_base::{Error, POLL_EVERY};

use crate::signals::lock;

/// The thread that runs the exit handlers, once it has begun.
static EXITING: OnceLock<ThreadId> = OnceLock::new();

struct Caller {
    /// As `threading.get_ident` gives it.
    ident: u64,
    is_calling: AtomicBool,
}

fn callers() -> &'static Mutex<Vec<Weak<Caller>>> {
    static CALLERS: PerProcess<Mutex<Vec<Weak<Caller>>>> = PerProcess::new();
    CALLERS.get(Mutex::default)
}

fn enlist(py: Python) -> Arc<Caller> {
    let ident =
        py.import("threading").and_then(|module| module.call_method0("get_ident")?.extract());
    let caller = Arc::new(Caller { ident: ident.unwrap_or(0), is_calling: AtomicBool::new(false) });
    let mut callers = lock(callers());
    callers.retain(|other| other.strong_count() > 0);
    callers.push(Arc::downgrade(&caller));
    caller
}

/// Carries an exception through native code.
pub fn from_host(error: PyErr) -> Error {
    Error::other(error)
}

/// Calls code of the user's. At the interpreter's exit, that ends the job without a word.
pub fn attached<T, E: From<Error>>(call: impl FnOnce(Python) -> Result<T, E>) -> Result<T, E> {
    thread_local!(static CALLER: OnceLock<Arc<Caller>> = const { OnceLock::new() });
    let must_stop = || EXITING.get().is_some_and(|&main| main != std::thread::current().id());
    let result = Python::try_attach(|py| {
        CALLER.with(|caller| {
            let caller = caller.get_or_init(|| enlist(py));
            let was_calling = caller.is_calling.swap(true, SeqCst);
            let result = (!must_stop()).then(|| call(py));
            caller.is_calling.store(was_calling, SeqCst);
            result
        })
    });
    let stopped = || Err(from_host(PySystemExit::new_err(())).into());
    result.flatten().filter(|_| !must_stop()).unwrap_or_else(stopped)
}

/// For `atexit`: raises `SystemExit` in each call that is under way, and waits a second at most.
#[pyfunction]
pub fn wind_down(py: Python) -> PyResult<()> {
    EXITING.get_or_init(|| std::thread::current().id());
    let mut calling: Vec<_> = lock(callers()).iter().filter_map(Weak::upgrade).collect();
    calling.retain(|caller| caller.is_calling.load(SeqCst));
    for caller in &calling {
        let ctypes = py.import("ctypes")?;
        let ident = ctypes.call_method1("c_ulong", (caller.ident,))?;
        let error = ctypes.call_method1("py_object", (py.get_type::<PySystemExit>(),))?;
        ctypes.getattr("pythonapi")?.call_method1("PyThreadState_SetAsyncExc", (ident, error))?;
    }
    let deadline = Instant::now() + Duration::from_secs(1);
    py.detach(|| {
        while calling.iter().any(|one| one.is_calling.load(SeqCst)) && Instant::now() < deadline {
            std::thread::sleep(POLL_EVERY / 4);
        }
    });
    Ok(())
}
