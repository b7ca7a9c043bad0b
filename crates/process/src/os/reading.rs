//! What every system tells of a program.

use std::time::Duration;

/// How a process stands, if it is not simply running.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    /// With this code.
    Exited(i32),
    /// By a signal, or on Windows, an exception.
    Killed(i32),
    /// By a signal, so never on Windows.
    Stopped,
}

/// What a program and its descendants use.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// What they hold now, or more if one of them is known to have held more.
    pub memory_kb: u64,
    /// It is counted only on Linux, for the sandbox.
    pub threads: u64,
    pub effort: Effort,
}

/// How a program's threads have spent their time, all together. The rest of it they slept.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// On a processor.
    pub processor: Duration,
    /// Ready to run, and waiting for one.
    pub waiting: Duration,
}

impl Effort {
    /// What has been added to an earlier reading.
    pub fn since(self, earlier: Self) -> Self {
        Self {
            processor: self.processor.saturating_sub(earlier.processor),
            waiting: self.waiting.saturating_sub(earlier.waiting),
        }
    }

    /// Whether a program that spent this in some wall time might have been quicker on an idle
    /// machine. Even one that sleeps waits a little as it starts, which does not count.
    pub fn was_held_up(self, wall: Duration) -> bool {
        let was_awake = self.processor + self.waiting > wall / 5;
        was_awake && self.waiting > wall / 100
    }
}

/// Where `Child::listen` puts what a program has printed.
pub struct Ears<'a> {
    /// `None` leaves standard output unread.
    pub output: Option<&'a mut Vec<u8>>,
    pub errors: &'a mut Vec<u8>,
}

/// The most bytes that one `listen` adds to each.
pub(super) const OUTPUT_PIECE: usize = 1 << 12;
pub(super) const ERRORS_PIECE: usize = 1 << 16;
