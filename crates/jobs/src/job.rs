use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Cancel;

/// Tasks numbered from 0, each of which depends only on the job and its number.
pub trait Job: Sync {
    /// What the journal calls this kind of job.
    const KIND: &'static str;
    /// The result of one task: one line of the journal.
    type Output: Serialize + DeserializeOwned + Send;
    /// What a worker keeps between tasks.
    type Worker: Default;
    /// All that the caller wants to know of the results.
    type Tally: Send;

    /// The number of tasks.
    fn tasks(&self) -> u64;

    /// All that decides the results, as a JSON object. A journal with other settings is refused.
    fn settings(&self) -> serde_json::Value;

    /// How many workers to use if the caller does not say.
    fn default_workers(&self) -> usize {
        cores()
    }

    /// Does one task.
    fn run(
        &self,
        worker: &mut Self::Worker,
        index: u64,
        cancel: &Cancel,
    ) -> Result<Self::Output, JobError>;

    /// Whether a result read from a journal is that of this task.
    fn is_output_of(&self, index: u64, output: &Self::Output) -> bool;

    /// The tally of no results. `journaled` tells whether they can be read back from a file.
    fn empty_tally(&self, journaled: bool) -> Self::Tally;

    /// Counts the next result. `Break` ends the job early.
    fn count(&self, tally: &mut Self::Tally, output: Self::Output) -> ControlFlow<()>;
}

/// The number of cores that this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Why a job stopped. What its journal holds is safe.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum JobError {
    #[error("interrupted")]
    Cancelled,
    #[error("{0}")]
    Invalid(String),
    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: String },
    #[error("{}: {error}", path.display())]
    Io { path: PathBuf, error: std::io::Error },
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

    /// For `map_err`: adds the file's name to an error from the system.
    pub fn io(path: &Path) -> impl Fn(std::io::Error) -> Self {
        |error| Self::Io { path: path.to_owned(), error }
    }
}
