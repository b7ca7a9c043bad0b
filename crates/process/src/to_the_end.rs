//! Running a program to its end, as for a compiler.

use std::sync::Arc;
use std::time::Duration;

use virants_base::{Cancel, Error, POLL_EVERY};

use crate::{Clock, Command, Process, StartError, Status, Watchdog};

/// How much of what it prints is kept. A compiler's first error may follow many warnings.
const PRINTED_HEAD: usize = 1 << 20;

/// Why a run failed.
#[derive(Clone, Debug)]
pub struct Mishap {
    /// What happened, in words that follow the command's name.
    pub detail: String,
    /// The start of what it printed.
    pub printed: String,
    /// Whether it ran out of time after waiting for a processor.
    pub was_held_up: bool,
}

/// Runs a program in its folder with no input. `objection` is asked now and then for a cause to end it.
pub fn run_to_the_end(
    command: &Command,
    variables: &[(&str, String)],
    limit: Duration,
    objection: &dyn Fn() -> Option<String>,
    cancel: &Cancel,
) -> Result<Option<Mishap>, Error> {
    let clock = Clock::waking()?;
    let mut process = match Process::start_build(command, variables, Arc::new(Watchdog::start()?)) {
        Ok(process) => process,
        Err(StartError::Unfit(detail)) => {
            return Ok(Some(Mishap { detail, printed: String::new(), was_held_up: false }));
        }
        Err(StartError::System(error)) => return Err(error),
    };
    process.close_input();
    let mut printed = Vec::new();
    let mut was_held_up = false;
    let detail = loop {
        let status = process.status().filter(|&status| status != Status::Stopped);
        let was_heard = process.listen(if status.is_some() { Duration::ZERO } else { POLL_EVERY });
        printed.append(&mut process.output);
        printed.append(&mut process.errors);
        printed.truncate(PRINTED_HEAD);
        if cancel.is_set() {
            return Err(Error::Cancelled);
        } else if let Some(excess) = process.excess() {
            break excess.to_string();
        } else if let Some(cause) = objection() {
            break cause;
        } else if status == Some(Status::Exited(0)) {
            return Ok(None);
        } else if let Some(status) = status.filter(|_| !was_heard) {
            break status.to_string();
        } else if clock.now() > limit {
            was_held_up = process.effort().is_some_and(|effort| effort.was_held_up(limit));
            break format!("took over {} s", limit.as_secs_f64());
        }
    };
    process.check_that_it_began()?;
    Ok(Some(Mishap { detail, printed: process.as_text(&printed), was_held_up }))
}
