//! Linux and macOS: a program is a process group.

mod child;
#[cfg_attr(target_os = "macos", path = "family_macos.rs")]
mod family;
mod files;
#[cfg(not(target_os = "macos"))]
mod memory;
#[cfg(not(target_os = "macos"))]
mod procfs;
mod reaper;
mod watchdog;

use std::io;
use std::path::Path;

use rustix::io::Errno;
use rustix::process::Signal;

pub use self::child::Child;
pub use self::family::Family;
pub use self::files::{close_for_running, link, may_be_run, withhold_descriptors};
pub use self::watchdog::Watchdog;

/// The usual name of Python's interpreter.
pub const PYTHON: &str = "python3";
/// What to do about a file that is not a program.
pub const HOW_TO_RUN: &str = "use chmod +x, or name its interpreter";
/// Why one that seemed to be a program may not start.
pub const WHY_NO_START: &str = "a script needs a valid #! line";
/// The signals by which a program is asked to end.
pub const REQUESTS: [i32; 3] = [Signal::HUP.as_raw(), Signal::INT.as_raw(), Signal::TERM.as_raw()];
pub(super) const BAD_ACCESS: [i32; 1] = [Signal::SEGV.as_raw()];
pub(super) const BAD_ARITHMETIC: i32 = Signal::FPE.as_raw();
pub(super) const BAD_INSTRUCTION: i32 = Signal::ILL.as_raw();
pub(super) const ABORT: i32 = Signal::ABORT.as_raw();
/// The variables that no program can do without.
pub const SYSTEM_VARIABLES: &[&str] = &[];
/// Whether a program can be stopped for a while.
pub const CAN_PAUSE: bool = true;

pub(super) fn killer(signal: i32) -> String {
    format!("signal {signal}")
}

/// Whether a file that was found as a command can be started. Its permission has said so.
pub fn is_program(_: &Path) -> bool {
    true
}

/// Whether a start failed for something in the program's file.
pub fn is_unfit(error: &io::Error) -> bool {
    let unfit = [Errno::NOENT, Errno::NOEXEC, Errno::ACCESS, Errno::NOTDIR, Errno::LOOP];
    Errno::from_io_error(error).is_some_and(|code| unfit.contains(&code))
}

/// The words of a command line, or `None` if a quote is not closed.
pub fn split(line: &str) -> Option<Vec<String>> {
    shlex::split(line)
}

/// A word as it is typed in a command line.
pub fn quote(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
}
