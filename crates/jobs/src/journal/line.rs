//! The lines of a file that has one JSON value on each.

use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use virants_base::Error;

/// The most bytes in a line, and in a run of blank lines.
pub const MAX_LINE: u64 = 16 << 20;

/// The line that is being read.
pub struct JournalLine {
    path: PathBuf,
    line: Vec<u8>,
    number: u64,
    start: u64,
}

impl JournalLine {
    /// The place before the first line. `path` names the input in errors.
    pub(super) fn before_first(path: &Path) -> Self {
        Self { path: path.to_owned(), line: Vec::new(), number: 0, start: 0 }
    }

    /// Moves to the next line that is not blank, and tells whether there is one.
    pub(super) fn advance(&mut self, input: &mut dyn BufRead) -> Result<bool, Error> {
        let blanks_from = self.start + self.line.len() as u64;
        loop {
            self.start += self.line.len() as u64;
            self.number += 1;
            self.line.clear();
            let read = (&mut *input).take(MAX_LINE).read_until(b'\n', &mut self.line);
            match read.map_err(Error::io(&self.path))? as u64 {
                0 => return Ok(false),
                MAX_LINE => return Err(self.error("it is over 16 MiB long")),
                _ if !self.text().is_empty() => return Ok(true),
                _ if self.start - blanks_from >= MAX_LINE => {
                    return Err(self.error("over 16 MiB of blank lines come before it"));
                }
                _ => {}
            }
        }
    }

    /// Makes all that is left part of this line, for a value that an editor has spread out.
    pub(super) fn join_the_rest(&mut self, input: &mut dyn BufRead) -> Result<(), Error> {
        let read = input.take(MAX_LINE).read_to_end(&mut self.line);
        read.map(drop).map_err(Error::io(&self.path))
    }

    /// The line, without spaces around it.
    pub fn text(&self) -> &[u8] {
        self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line).trim_ascii()
    }

    /// Whether the line has its end, as all but a last one cut off by a crash do.
    pub(super) fn is_whole(&self) -> bool {
        self.line.ends_with(b"\n")
    }

    /// The offset at which the line begins, or the input ends.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// The line's value.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        serde_json::from_slice(self.text()).map_err(|error| {
            self.error(error.to_string().replace(" at line 1 column", " at column"))
        })
    }

    /// An error that names the file and the line.
    pub fn error(&self, problem: impl std::fmt::Display) -> Error {
        Error::file(&self.path, format!("line {}: {problem}", self.number))
    }
}
