//! Running a program to its end, as for a compiler.

use std::time::Duration;

use virants_jobs::{Cancel, JobError, POLL_EVERY};

use super::Program;
use super::launch::without_java_notice;
use super::os::Status;
use crate::{Failure, Venue};

/// How much of what a build prints is kept. A compiler's first message is the one that counts.
const PRINTED_HEAD: usize = 2000;

/// Why a build failed.
#[derive(Clone, Debug)]
pub struct BuildFailure {
    /// What happened, in words that follow the command's name.
    pub detail: String,
    /// The start of what it printed.
    pub printed: String,
}

impl Program {
    /// Runs it in its folder with no input. `objection` is asked now and then for a cause to end it.
    pub fn build(
        &self,
        limit: Duration,
        mut objection: impl FnMut() -> Option<String>,
        venue: &mut Venue,
        cancel: &Cancel,
    ) -> Result<Option<BuildFailure>, JobError> {
        let clock = venue.clock()?;
        let deadline = clock.now().saturating_add(limit);
        let mut launched = match self.launch(&[], true, venue.watchdog()?) {
            Ok(launched) => launched,
            Err(error) => match self.explain_start(error) {
                Failure::Referee(error) => return Err(*error),
                Failure::Fault(fault) => {
                    return Ok(Some(BuildFailure { detail: fault.detail, printed: String::new() }));
                }
            },
        };
        launched.process.close_input();
        let mut printed = Vec::new();
        let detail = loop {
            let status = launched.process.status().filter(|&status| status != Status::Stopped);
            let patience = if status.is_some() { Duration::ZERO } else { POLL_EVERY };
            let process = &mut launched.process;
            let was_heard = process.listen(patience);
            printed.extend(process.output.drain(..).chain(process.errors.drain(..)));
            printed.truncate(PRINTED_HEAD);
            if cancel.is_set() {
                return Err(JobError::Cancelled);
            } else if let Some(excess) =
                launched.excess().map(|fault| fault.detail).or_else(&mut objection)
            {
                break excess;
            } else if status == Some(Status::Exited(0)) {
                return Ok(None);
            } else if let Some(status) = status.filter(|_| !was_heard) {
                break status.to_string();
            } else if clock.now() > deadline {
                break format!("took over {} s", limit.as_secs_f64());
            }
        };
        self.sandbox().map_or(Ok(()), |sandbox| sandbox.try_out())?;
        let printed = without_java_notice(&String::from_utf8_lossy(&printed));
        Ok(Some(BuildFailure { detail, printed }))
    }
}
