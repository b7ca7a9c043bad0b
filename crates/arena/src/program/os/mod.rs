//! All that differs by platform in running another program. Each side has the same names:
//!
//! - `Child`, a program with its pipes and all its descendants, which end when it is dropped;
//! - `Watchdog`, which ends them if the referee dies;
//! - `split` and `quote`, for a command line as people type it there;
//! - and a few facts about starting and ending.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// How a process stands, if it is not simply running.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Exited(i32),
    /// By a signal, or on Windows, an exception.
    Killed(i32),
    #[cfg_attr(windows, allow(dead_code, reason = "no process stops itself there"))]
    Stopped,
}

impl std::fmt::Display for Status {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Exited(code) => write!(out, "exited with status {code}"),
            Self::Killed(cause) if BAD_ACCESS.contains(&cause) => {
                let hint = "a bad index or pointer, or endless recursion";
                write!(out, "was killed by {} ({hint})", killer(cause))
            }
            Self::Killed(cause) => write!(out, "was killed by {}", killer(cause)),
            Self::Stopped => write!(out, "stopped itself"),
        }
    }
}

/// What a program and its descendants use.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// The sum of their peaks.
    pub memory_kb: u64,
    /// It is counted only on Linux, for the sandbox.
    pub threads: u64,
}

/// Where [`Child::listen`] puts what a program has printed.
pub struct Ears<'a> {
    /// `None` leaves standard output unread.
    pub output: Option<&'a mut Vec<u8>>,
    pub errors: &'a mut Vec<u8>,
}

/// The most bytes that one `listen` adds to each.
const OUTPUT_PIECE: usize = 1 << 12;
const ERRORS_PIECE: usize = 1 << 16;
