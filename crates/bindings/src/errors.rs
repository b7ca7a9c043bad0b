//! The crates' errors, as the exceptions of `virants.errors`.

use std::io;
use std::path::Path;

use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyOSError};
use pyo3::import_exception;
use pyo3::prelude::*;
use virants_analysis::Unproved;
use virants_ants::CheckpointError;
use virants_ants::ecosystem::EcosystemError;
use virants_arena::Forfeited;
use virants_arena::variables::VariableError;
use virants_base::Error;
use virants_base::memory::OutOfMemory;
use virants_base::text::message;
use virants_contest::BuildFailure;
use virants_engine::EngineError;
use virants_virus as virus;
use virants_virus::text::BoardFileError;

import_exception!(virants.errors, ArgumentError);
import_exception!(virants.errors, BoardError);
import_exception!(virants.errors, FileError);
import_exception!(virants.errors, HillError);
import_exception!(virants.errors, MoveError);
import_exception!(virants.errors, ProofError);
import_exception!(virants.errors, RulesError);

pub trait Exception {
    fn exception(self) -> PyErr;
}

/// `result.or_raise()?` stands in for the `From` that the orphan rule forbids.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Exception> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(E::exception)
    }
}

macro_rules! raise_as {
    ($($error:ty => $class:ident,)*) => {$(
        impl Exception for $error {
            fn exception(self) -> PyErr {
                $class::new_err(self.to_string())
            }
        }
    )*};
}

raise_as! {
    virants_ants::MapError => HillError,
    virus::BoardError => BoardError,
    virus::text::TextError => BoardError,
    virus::ColorError => MoveError,
    virus::GameError => MoveError,
    virus::RulesError => RulesError,
    virants_engine::ProofError => ProofError,
    virants_engine::Strayed => MoveError,
    virants_simd::LevelError => ArgumentError,
}

impl Exception for OutOfMemory {
    fn exception(self) -> PyErr {
        PyMemoryError::new_err(self.to_string())
    }
}

impl Exception for virants_ants::HillError {
    fn exception(self) -> PyErr {
        match self {
            Self::Memory(error) => error.exception(),
            other => HillError::new_err(other.to_string()),
        }
    }
}

impl Exception for EcosystemError {
    fn exception(self) -> PyErr {
        match self {
            Self::Memory(error) => error.exception(),
            other => HillError::new_err(other.to_string()),
        }
    }
}

impl Exception for CheckpointError {
    fn exception(self) -> PyErr {
        match self {
            Self::Memory(error) => error.exception(),
            other => FileError::new_err(other.to_string()),
        }
    }
}

impl Exception for VariableError {
    fn exception(self) -> PyErr {
        match self {
            Self::Rules(error) => error.exception(),
            other => ArgumentError::new_err(other.to_string()),
        }
    }
}

impl Exception for EngineError {
    fn exception(self) -> PyErr {
        match self {
            Self::GameOver => MoveError::new_err(self.to_string()),
            Self::Interrupted => PyKeyboardInterrupt::new_err(()),
            Self::NoMemory(_) => PyMemoryError::new_err(self.to_string()),
            _ => ArgumentError::new_err(self.to_string()),
        }
    }
}

impl Exception for Error {
    fn exception(self) -> PyErr {
        match self {
            Self::Cancelled => PyKeyboardInterrupt::new_err(()),
            Self::Invalid(problem) => ArgumentError::new_err(problem),
            Self::File { .. } => FileError::new_err(self.to_string()),
            Self::Io { path, error } => os_error(error, &path),
            Self::System { ref error, .. } => {
                system_error(error.raw_os_error(), message(&self.to_string()), None)
            }
            Self::Memory(error) => error.exception(),
            Self::Other(error) if error.is::<BoardFileError>() => {
                BoardError::new_err(error.to_string())
            }
            Self::Other(error) if error.is::<Unproved>() => ProofError::new_err(error.to_string()),
            Self::Other(error) if error.is::<Forfeited>() => MoveError::new_err(error.to_string()),
            Self::Other(error) if error.is::<BuildFailure>() => {
                let failure: &BuildFailure = error.downcast_ref().expect("it is one");
                let lines = [failure.to_string()]
                    .into_iter()
                    .chain(failure.lines().skip(1).map(Into::into));
                ArgumentError::new_err(lines.collect::<Vec<_>>().join("\n"))
            }
            Self::Other(error) => *error.downcast().expect("the host is Python"),
        }
    }
}

/// The `OSError` that `open` would raise, with the file's name.
fn os_error(error: io::Error, path: &Path) -> PyErr {
    match error.raw_os_error() {
        Some(code) => {
            let text = error.to_string();
            let cause = text.split(" (os error").next().unwrap_or_default().to_owned();
            system_error(Some(code), cause, Some(path))
        }
        None => io::Error::new(error.kind(), format!("{}: {error}", path.display())).into(),
    }
}

/// Python picks the subclass by the code. Windows has codes of its own, which go last.
fn system_error(code: Option<i32>, cause: String, path: Option<&Path>) -> PyErr {
    let path = path.map(|path| path.as_os_str().to_owned());
    if cfg!(windows) {
        PyOSError::new_err((code, cause, path, code))
    } else {
        PyOSError::new_err((code, cause, path))
    }
}
