//! Windows: a program is a Job Object.

mod child;
mod family;
mod job;
mod pipes;
mod watchdog;

use std::fs::{File, Permissions};
use std::io;
use std::path::Path;
use std::process::Command;

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_BAD_EXE_FORMAT, ERROR_BAD_FORMAT, ERROR_ELEVATION_REQUIRED,
    ERROR_EXE_MACHINE_TYPE_MISMATCH, ERROR_FILE_NOT_FOUND, STATUS_ACCESS_VIOLATION,
    STATUS_CONTROL_C_EXIT, STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO,
    STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
};

pub use self::child::Child;
pub use self::family::Family;
pub use self::watchdog::Watchdog;

/// The usual name of Python's interpreter.
pub const PYTHON: &str = "python";
/// What to do about a file that is not a program.
pub const HOW_TO_RUN: &str = "name its interpreter";
/// Why one that seemed to be a program may not start.
pub const WHY_NO_START: &str = "it must be built for this Windows";
/// How a program ends whose console is closed.
pub const REQUESTS: [i32; 1] = [STATUS_CONTROL_C_EXIT];
pub(super) const BAD_ACCESS: [i32; 2] = [STATUS_ACCESS_VIOLATION, STATUS_STACK_OVERFLOW];
pub(super) const BAD_ARITHMETIC: i32 = STATUS_INTEGER_DIVIDE_BY_ZERO;
pub(super) const BAD_INSTRUCTION: i32 = STATUS_ILLEGAL_INSTRUCTION;
/// Whatever its name says, this is how `abort` ends a program.
pub(super) const ABORT: i32 = STATUS_STACK_BUFFER_OVERRUN;
/// The variables that no program can do without, and those by which a linker is found.
pub const SYSTEM_VARIABLES: &[&str] = &[
    "SystemRoot",
    "SystemDrive",
    "windir",
    "ComSpec",
    "PATHEXT",
    "PROCESSOR_ARCHITECTURE",
    "ProgramData",
    "ProgramFiles",
    "ProgramFiles(x86)",
];
/// Whether a program can be stopped for a while.
pub const CAN_PAUSE: bool = false;

/// No permission says so here.
pub fn may_be_run(_: &Permissions) -> bool {
    true
}

pub fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_file(target, path)
}

/// No other program can hold it, since none inherits it.
pub fn close_for_running(_: File, _: &Path) -> io::Result<()> {
    Ok(())
}

/// A shell leaves us none to pass on.
pub fn withhold_descriptors(_: &mut Command) -> io::Result<()> {
    Ok(())
}

pub(super) fn killer(exception: i32) -> String {
    format!("exception {exception:#010X}")
}

/// Whether a file that was found as a command can be started. Others open in some application.
pub fn is_program(file: &Path) -> bool {
    let is_runnable =
        |ending| ["exe", "com", "bat", "cmd"].iter().any(|own| own.eq_ignore_ascii_case(ending));
    file.extension().and_then(|ending| ending.to_str()).is_none_or(is_runnable)
}

/// Whether a start failed for something in the program's file.
pub fn is_unfit(error: &io::Error) -> bool {
    let unfit = [
        ERROR_ACCESS_DENIED,
        ERROR_BAD_EXE_FORMAT,
        ERROR_BAD_FORMAT,
        ERROR_ELEVATION_REQUIRED,
        ERROR_EXE_MACHINE_TYPE_MISMATCH,
        ERROR_FILE_NOT_FOUND,
    ];
    error.raw_os_error().is_some_and(|code| unfit.contains(&(code as u32)))
}

/// The words of a command line, or `None` if a quote is not closed. A backslash is always itself.
/// PowerShell makes double quotes hard to pass on, so a word may also stand in single ones.
pub fn split(line: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut open_quote = None;
    for character in line.chars() {
        match open_quote {
            Some(quote) if character == quote => open_quote = None,
            None if character.is_whitespace() => words.extend(word.take()),
            None if character == '"' || character == '\'' && word.is_none() => {
                open_quote = Some(character);
                word.get_or_insert_default();
            }
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    open_quote.is_none().then_some(words)
}

/// A word as it is typed in a command line.
pub fn quote(word: &str) -> String {
    let is_plain = word.chars().all(|it| it.is_alphanumeric() || r"\/:._-".contains(it));
    if is_plain { word.to_owned() } else { format!("\"{word}\"") }
}
