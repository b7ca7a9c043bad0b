use serde_json::{Map, Value};
use virants_base::Error;

use super::{Header, Version};

/// Keeps a journal's account of who or what made its results, which may change under a job.
pub trait Witness<Output>: Send {
    /// The keys that a new journal's header gets, beside its settings.
    fn opening(&self) -> Map<String, Value>;

    /// Takes the header of a journal that is being resumed. An error refuses the journal.
    fn read_header(&mut self, header: &Header, version: Version) -> Result<(), String>;

    /// Takes one of its notes.
    fn read_note(&mut self, _note: Value) -> Result<(), String> {
        Ok(())
    }

    /// Once all of it is read: the warnings under which it may be resumed, or why it may not.
    fn verdict(&self) -> Result<Vec<String>, String>;

    /// The notes to write before a new result, or with `None`, as the journal is closed. An error
    /// keeps that result out, and ends the job.
    fn look(&mut self, _next: Option<&Output>) -> Result<Vec<Value>, Error> {
        Ok(Vec::new())
    }
}
