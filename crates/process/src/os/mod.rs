//! All that differs by platform in running another program. Each side has the same names:
//!
//! - `Child`, a program with its pipes and all its descendants, which end when it is dropped;
//! - `Family`, by which another thread measures, pauses and kills those processes;
//! - `Watchdog`, which ends them if this process dies;
//! - `split` and `quote`, for a command line as people type it there;
//! - and a few facts about starting and ending.

mod reading;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use reading::{Ears, Effort, Status};
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

impl std::fmt::Display for Status {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Exited(code) => write!(out, "exited with status {code}"),
            Self::Killed(cause) => {
                write!(out, "was killed by {}", killer(cause))?;
                let hint = match cause {
                    _ if BAD_ACCESS.contains(&cause) => {
                        "a bad index or pointer, or endless recursion"
                    }
                    BAD_ARITHMETIC => "a division by zero",
                    BAD_INSTRUCTION => "perhaps a function that ends without its return",
                    ABORT => "a failed assertion, or an exception that nothing caught",
                    _ => return Ok(()),
                };
                write!(out, " ({hint})")
            }
            Self::Stopped => write!(out, "stopped itself"),
        }
    }
}
