use std::ops::ControlFlow;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use virants_base::{Cancel, Error};

use crate::{Author, Header};

/// One piece of a job, with all its inputs and no others, so that it can be sent elsewhere.
pub trait Task {
    /// Its result: one line of the journal.
    type Output: Serialize + DeserializeOwned + Send;
    /// What a worker keeps between tasks.
    type Worker: Default;

    /// Does it.
    fn run(self, worker: &mut Self::Worker, cancel: &Cancel) -> Result<Self::Output, Error>;

    /// Whether it calls the host language, where only the caller's own thread hears Ctrl-C.
    fn calls_host(&self) -> bool {
        false
    }
}

/// Tasks numbered from 0, each of which depends only on the job and its number.
pub trait Job: Sync {
    /// What the journal calls this kind of job.
    const KIND: &'static str;
    /// What a message calls its results.
    const RESULTS: &'static str = "results";
    /// Its tasks.
    type Task<'a>: Task<Output = Self::Output>
    where
        Self: 'a;
    /// Their results.
    type Output: Serialize + DeserializeOwned + Send + 'static;
    /// All that the caller wants to know of the results.
    type Tally: Send;

    /// The number of tasks.
    fn tasks(&self) -> u64;

    /// The task of a number.
    fn task(&self, index: u64) -> Self::Task<'_>;

    /// What decides the results, as a JSON object. A journal with other settings is refused.
    fn settings(&self) -> Value;

    /// The settings to hold against those of a journal, which an earlier release may have written.
    fn settings_beside(&self, _stored: &Value) -> Value {
        self.settings()
    }

    /// What a journal's readers should know, though it decides no result.
    fn remarks(&self) -> Map<String, Value> {
        Map::new()
    }

    /// The bots or models whose results these are.
    fn authors(&self, _: &Cancel) -> Result<Vec<Author>, Error> {
        Ok(Vec::new())
    }

    /// Those that a journal has, in the same order. An error refuses the journal.
    fn stored_authors(&self, header: &Header) -> Result<Vec<Author>, String> {
        header.authors()
    }

    /// Whether another release may give other results.
    fn depends_on_release(&self) -> bool {
        false
    }

    /// Keeps a new result out of the journal, and ends the job, if its author has been edited.
    fn check_authors_of(&self, _: &Self::Output) -> Result<(), Error> {
        Ok(())
    }

    /// How many workers to use if the caller does not say.
    fn default_workers(&self) -> usize {
        cores()
    }

    /// Whether [any task does](Task::calls_host).
    fn calls_host(&self) -> bool {
        false
    }

    /// Whether a result read from a journal is that of this task.
    fn is_output_of(&self, index: u64, output: &Self::Output) -> bool;

    /// The tally of no results. `journaled` tells whether they can be read back from a file.
    fn empty_tally(&self, journaled: bool) -> Self::Tally;

    /// Counts the next result. `Break` ends the job early.
    fn count(
        &self,
        tally: &mut Self::Tally,
        output: Self::Output,
    ) -> Result<ControlFlow<()>, Error>;
}

/// The number of cores that this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
