use std::io;
use std::path::{Path, PathBuf};

use crate::memory::OutOfMemory;

/// Why a job stopped. What its journal holds is safe.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum JobError {
    #[error("interrupted")]
    Cancelled,
    #[error("{0}")]
    Invalid(String),
    /// A result failed its check.
    #[error("{0}")]
    Unproved(String),
    /// A bot forfeited a game that was to be played strictly.
    #[error("{0}")]
    Forfeited(String),
    /// A file that holds no board or position.
    #[error("{}: {problem}", file_name(path))]
    Board { path: PathBuf, problem: String },
    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: String },
    #[error("{}: {error}", path.display())]
    Io { path: PathBuf, error: io::Error },
    /// The system refused something other than a file.
    #[error("{trouble}: {error}")]
    System { trouble: String, error: io::Error },
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    /// An exception of the host language, on its way back to the caller.
    #[error(transparent)]
    Host(Box<dyn std::error::Error + Send + Sync>),
}

impl JobError {
    /// Settings that make no job.
    pub fn invalid(problem: impl ToString) -> Self {
        Self::Invalid(problem.to_string())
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

fn file_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}
