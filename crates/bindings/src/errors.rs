//! The crates' errors, as the exceptions of `virants.errors`.

use std::io;
use std::path::Path;

use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::{PyErr, PyResult, import_exception};
use virants_engine::EngineError;
use virants_jobs::JobError;
use virants_virus as virus;

import_exception!(virants.errors, ArgumentError);
import_exception!(virants.errors, BoardError);
import_exception!(virants.errors, FileError);
import_exception!(virants.errors, HillError);
import_exception!(virants.errors, MoveError);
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
    virus::BoardError => BoardError,
    virus::text::TextError => BoardError,
    virus::ColorError => MoveError,
    virus::GameError => MoveError,
    virus::RulesError => RulesError,
    virus::vector::LevelError => ArgumentError,
    virants_ants::HillError => HillError,
    virants_ants::CheckpointError => FileError,
}

impl Exception for EngineError {
    fn exception(self) -> PyErr {
        match self {
            Self::GameOver => MoveError::new_err(self.to_string()),
            Self::Interrupted => PyKeyboardInterrupt::new_err(()),
            _ => ArgumentError::new_err(self.to_string()),
        }
    }
}

impl Exception for JobError {
    fn exception(self) -> PyErr {
        match self {
            Self::Cancelled => PyKeyboardInterrupt::new_err(()),
            Self::Invalid(problem) => ArgumentError::new_err(problem),
            Self::File { .. } => FileError::new_err(self.to_string()),
            Self::Io { path, error } => os_error(error, &path),
        }
    }
}

/// The `OSError` that `open` would raise, with the file's name.
pub fn os_error(error: io::Error, path: &Path) -> PyErr {
    match error.raw_os_error() {
        Some(code) => {
            PyOSError::new_err((code, error.kind().to_string(), path.as_os_str().to_owned()))
        }
        None => io::Error::new(error.kind(), format!("{}: {error}", path.display())).into(),
    }
}
