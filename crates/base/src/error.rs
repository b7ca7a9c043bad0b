use std::io;
use std::path::{Path, PathBuf};

use crate::memory::OutOfMemory;

/// Why some work could not be done.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("interrupted")]
    Cancelled,
    #[error("{0}")]
    Invalid(String),
    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: String },
    #[error("{}: {error}", path.display())]
    Io { path: PathBuf, error: io::Error },
    /// The system refused something other than a file.
    #[error("{trouble}: {error}")]
    System { trouble: String, error: io::Error },
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    /// An error of a crate above this one, or an exception of the host language.
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// A request that makes no sense.
    pub fn invalid(problem: impl ToString) -> Self {
        Self::Invalid(problem.to_string())
    }

    /// Carries an error that the caller can tell by its type.
    pub fn other(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Other(Box::new(error))
    }

    /// A file whose content is wrong.
    pub fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }

    /// For `map_err`: adds the file's name to an error from the system, or from an
    /// [`Input`](crate::Input).
    pub fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        |error| error.downcast().unwrap_or_else(|error| Self::Io { path: path.to_owned(), error })
    }

    /// For `map_err`: says what could not be done.
    pub fn system(trouble: &str) -> impl Fn(io::Error) -> Self {
        |error| Self::System { trouble: trouble.to_owned(), error }
    }
}
