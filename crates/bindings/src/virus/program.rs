use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use virants_arena as arena;
use virants_base::Error;
use virants_process::{Command, Master, Sandbox, Workplace};

use crate::convert::{Natural, shown};
use crate::errors::{ArgumentError, OrRaise};
use crate::fields::fields;
use crate::signals::lock;

/// An executable that speaks the contest protocol. It is started afresh for each game.
///
/// command is a list of the executable and its arguments, or one path; no shell sees it. It runs
/// in cwd, with the variables of env beside the inherited ones. With show_stderr, what it prints
/// to standard error is shown as it plays. Holding more than memory_limit_mb MiB forfeits a game.
/// With sandbox, it can read only the system and the files that its command names, and has no network.
/// start_time_limit is the seconds that it has to start, on top of its first move's.
#[pyclass(name = "Program", module = "virants.virus", frozen, eq, hash)]
pub struct PyProgram {
    inner: arena::Program,
    /// It may be set, so it takes no part in equality.
    journal_id: Mutex<Option<String>>,
}

impl PartialEq for PyProgram {
    fn eq(&self, other: &Self) -> bool {
        self.inner.command == other.inner.command
            && self.show_stderr() == other.show_stderr()
            && self.inner.start_time_limit == other.inner.start_time_limit
    }
}

impl std::hash::Hash for PyProgram {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.inner.command.hash(state);
    }
}

impl From<arena::Program> for PyProgram {
    fn from(inner: arena::Program) -> Self {
        Self { inner, journal_id: Mutex::default() }
    }
}

impl PyProgram {
    pub fn native(&self) -> arena::Program {
        let mut program = self.inner.clone();
        program.journal_id = self.journal_id();
        program
    }
}

#[pymethods]
impl PyProgram {
    #[new]
    #[pyo3(signature = (command, cwd=None, env=None, *, show_stderr=false, memory_limit_mb=None, sandbox=false, start_time_limit=2.0))]
    fn new(
        command: &Bound<PyAny>,
        cwd: Option<PathBuf>,
        env: Option<&Bound<PyAny>>,
        show_stderr: bool,
        memory_limit_mb: Option<Natural>,
        sandbox: bool,
        start_time_limit: f64,
    ) -> PyResult<Self> {
        let words =
            command.extract::<PathBuf>().map(|path| vec![path]).or_else(|_| command.extract());
        let wrong = |_| {
            ArgumentError::new_err(format!(
                "a command is a list of strings, not {}",
                shown(command)
            ))
        };
        let words = words.map_err(wrong)?.into_iter().map(PathBuf::into_os_string).collect();
        let as_dict = |env: &Bound<PyAny>| env.py().get_type::<PyDict>().call1((env,))?.extract();
        let env: BTreeMap<OsString, OsString> = env.map(as_dict).transpose()?.unwrap_or_default();
        let mut program = arena::Program::new(words, cwd, env.into_iter().collect()).or_raise()?;
        program.shows_stderr = show_stderr;
        program.command.memory_limit_mb = memory_limit_mb.map(|limit| limit.0);
        program.command.memory_limit_mb.map_or(Ok(()), Command::check_memory_limit).or_raise()?;
        program.start_time_limit = arena::Program::start_time(start_time_limit).or_raise()?;
        if sandbox {
            program.command.confine(Sandbox::new().or_raise()?);
        }
        Ok(program.into())
    }

    #[getter]
    fn command(&self) -> Vec<OsString> {
        self.inner.command.words.clone()
    }

    #[getter]
    fn cwd(&self) -> PathBuf {
        self.inner.command.folder.clone()
    }

    #[getter]
    fn env(&self) -> BTreeMap<OsString, OsString> {
        self.inner.command.environment.iter().cloned().collect()
    }

    #[getter]
    fn show_stderr(&self) -> bool {
        self.inner.shows_stderr
    }

    #[getter]
    fn memory_limit_mb(&self) -> Option<u64> {
        self.inner.command.memory_limit_mb
    }

    #[getter]
    fn sandbox(&self) -> bool {
        self.inner.command.sandbox.is_some()
    }

    #[getter]
    fn start_time_limit(&self) -> f64 {
        self.inner.start_time_limit.as_secs_f64()
    }

    #[getter]
    fn name(&self) -> String {
        self.inner.command.name()
    }

    /// If set, a journal knows the program by this text, and not by its arguments and files.
    #[getter]
    fn journal_id(&self) -> Option<String> {
        lock(&self.journal_id).clone()
    }

    #[setter]
    fn set_journal_id(&self, id: Option<&Bound<PyAny>>) -> PyResult<()> {
        let text = id.map(|id| id.str()).transpose()?.map(|text| text.to_string());
        *lock(&self.journal_id) = text;
        Ok(())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let arguments = (self.command(), self.cwd(), self.env());
        let keywords = fields!(
            py,
            show_stderr: self.show_stderr(),
            memory_limit_mb: self.memory_limit_mb(),
            sandbox: self.sandbox(),
            start_time_limit: self.start_time_limit(),
        );
        if self.inner.command.workplace != Workplace::Folder {
            let make = py.get_type::<Self>().getattr("_in_a_copy")?;
            let words = (self.command(), self.cwd(), self.env(), self.memory_limit_mb());
            return (make, words, self.journal_id()).into_pyobject(py);
        }
        let make = py.import("copyreg")?.getattr("__newobj_ex__")?;
        (make, (py.get_type::<Self>(), arguments, keywords), self.journal_id()).into_pyobject(py)
    }

    /// The copy of a source that was built. Its build lasts as long as the original does.
    #[staticmethod]
    fn _in_a_copy(
        command: Vec<OsString>,
        cwd: PathBuf,
        env: BTreeMap<OsString, OsString>,
        memory_limit_mb: Option<u64>,
    ) -> PyResult<Self> {
        let mut program =
            arena::Program::new(command, Some(cwd), env.into_iter().collect()).or_raise()?;
        program.command.memory_limit_mb = memory_limit_mb;
        let folder = &program.command.folder;
        let built = Master::read(folder).map_err(Error::io(folder)).or_raise()?;
        program.command.workplace = Workplace::Copy(built);
        Ok(program.into())
    }

    /// Unlike a pickle, it shares in keeping a build.
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        Self { inner: self.inner.clone(), journal_id: Mutex::new(self.journal_id()) }
    }

    fn __setstate__(&self, journal_id: String) {
        *lock(&self.journal_id) = Some(journal_id);
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("Program({})", self.command().into_pyobject(py)?.repr()?))
    }
}
