//! What every system tells of a program.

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
    /// The sum of their peaks.
    pub memory_kb: u64,
    /// It is counted only on Linux, for the sandbox.
    pub threads: u64,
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
