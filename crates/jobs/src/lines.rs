//! Files of one JSON value a line.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::JobError;

const MAX_LINE: u64 = 4 << 20;

/// Opens a file, or standard input for `-`, as UTF-8 whatever its byte-order mark says it is.
pub fn open_text(path: &Path) -> Result<Box<dyn BufRead + Send>, JobError> {
    let source: Box<dyn Read + Send> = match path == Path::new("-") {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(JobError::io(path))?),
    };
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    Ok(Box::new(BufReader::new(decoder.utf8_passthru(true).strip_bom(true).build(source))))
}

/// Reads lines one at a time, past blank ones, in bounded memory.
pub struct JsonLines<R> {
    input: R,
    path: PathBuf,
    line: Vec<u8>,
    number: u64,
    start: u64,
}

impl<R: BufRead> JsonLines<R> {
    /// `path` names the input in errors.
    pub fn new(input: R, path: &Path) -> Self {
        Self { input, path: path.to_owned(), line: Vec::new(), number: 0, start: 0 }
    }

    /// Moves to the next line, and tells whether there is one.
    pub fn advance(&mut self) -> Result<bool, JobError> {
        loop {
            self.start += self.line.len() as u64;
            self.number += 1;
            self.line.clear();
            let read = (&mut self.input).take(MAX_LINE).read_until(b'\n', &mut self.line);
            match read.map_err(JobError::io(&self.path))? as u64 {
                0 => return Ok(false),
                MAX_LINE => return Err(self.error("it is over 4 MiB long")),
                _ if !self.text().is_empty() => return Ok(true),
                _ => {}
            }
        }
    }

    /// Makes all that is left part of this line, for a value that an editor has spread out.
    pub fn join_the_rest(&mut self) -> Result<(), JobError> {
        let read = (&mut self.input).take(MAX_LINE).read_to_end(&mut self.line);
        read.map(drop).map_err(JobError::io(&self.path))
    }

    /// The line, without spaces around it.
    pub fn text(&self) -> &[u8] {
        self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line).trim_ascii()
    }

    /// Whether the line has its end, as all but a last one cut off by a crash do.
    pub fn is_whole(&self) -> bool {
        self.line.ends_with(b"\n")
    }

    /// The offset at which the line begins, or the input ends.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// The line's value.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, JobError> {
        serde_json::from_slice(self.text()).map_err(|error| {
            self.error(error.to_string().replace(" at line 1 column", " at column"))
        })
    }

    /// An error that names the file and the line.
    pub fn error(&self, problem: impl std::fmt::Display) -> JobError {
        JobError::file(&self.path, format!("line {}: {problem}", self.number))
    }
}
