//! The results of consecutive tasks.

use serde::Serialize;
use virants_base::{Cancel, Error};

use crate::Task;

/// Results, and if they are wanted, their lines of JSON.
pub(crate) struct Outputs<Output> {
    pub outputs: Vec<Output>,
    pub lines: Vec<u8>,
}

impl<Output: Serialize> Outputs<Output> {
    /// What was finished is returned even if a later task fails.
    pub fn run<T: Task<Output = Output>>(
        tasks: impl IntoIterator<Item = T>,
        worker: &mut T::Worker,
        with_lines: bool,
        cancel: &Cancel,
    ) -> (Self, Result<(), Error>) {
        let mut batch = Self { outputs: Vec::new(), lines: Vec::new() };
        let result = tasks.into_iter().try_for_each(|task| {
            if cancel.is_set() {
                return Err(Error::Cancelled);
            }
            let output = task.run(worker, cancel)?;
            if with_lines {
                serde_json::to_writer(&mut batch.lines, &output).expect("a result is plain data");
                batch.lines.push(b'\n');
            }
            batch.outputs.push(output);
            Ok(())
        });
        (batch, result)
    }
}

/// Does some tasks for a session elsewhere, and returns their lines for its
/// [`accept`](crate::Session::accept).
pub fn run_for_another<T: Task + Send>(tasks: Vec<T>, cancel: &Cancel) -> Result<Vec<u8>, Error> {
    let calls_host = tasks.iter().any(T::calls_host);
    let run = || {
        let (batch, result) = Outputs::run(tasks, &mut T::Worker::default(), true, cancel);
        result.map(|()| batch.lines)
    };
    if calls_host { run() } else { cancel.aside(run) }
}
