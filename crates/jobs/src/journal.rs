//! The journal: a header line with the settings, then one line for each finished task.

use std::fs::{File, TryLockError};
use std::io::{BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{JobError, JsonLines, fresh_seed};

const FORMAT: &str = "virants-journal";
const VERSION: u32 = 1;

/// A journal's first line.
#[derive(Debug, Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u32,
    kind: String,
    settings: Value,
}

impl Header {
    pub(crate) fn new(kind: &str, settings: Value) -> Self {
        Self { format: FORMAT.into(), version: VERSION, kind: kind.into(), settings }
    }

    /// The header that a line is, if it is one.
    pub fn parse(line: &[u8]) -> Option<Self> {
        serde_json::from_slice(line).ok().filter(|header: &Self| header.format == FORMAT)
    }

    fn objection(&self, wanted: &Self) -> Option<String> {
        if self.version != VERSION {
            return Some(format!(
                "it has version {}, and this release reads only {VERSION}",
                self.version
            ));
        } else if self.kind != wanted.kind {
            return Some(format!("it is the journal of a {}, not of a {}", self.kind, wanted.kind));
        }
        let names =
            [&wanted.settings, &self.settings].into_iter().flat_map(Value::as_object).flatten();
        let name = names
            .map(|(name, _)| name)
            .find(|&name| self.settings[name] != wanted.settings[name])?;
        let (theirs, ours) = (&self.settings[name], &wanted.settings[name]);
        Some(format!("it is from other settings: {name} was {theirs}, and is now {ours}"))
    }
}

/// The seed to use: the one given, else that of the journal being resumed, else a fresh one.
pub fn seed_for_journal(given: Option<u64>, path: Option<&Path>) -> u64 {
    let stored = || {
        let path = path.filter(|path| path.is_file())?;
        let mut lines = JsonLines::new(BufReader::new(File::open(path).ok()?), path);
        lines.advance().ok()?;
        Header::parse(lines.text())?.settings["seed"].as_u64()
    };
    given.or_else(stored).unwrap_or_else(fresh_seed)
}

#[derive(Debug)]
pub(crate) struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Opens or starts a journal, and passes each result in it to `replay`, which may object.
    /// Nothing is written until the whole file has been accepted.
    pub fn open<T: DeserializeOwned>(
        path: &Path,
        header: &Header,
        mut replay: impl FnMut(T) -> Result<(), JobError>,
    ) -> Result<Self, JobError> {
        if path.metadata().is_ok_and(|about| !about.is_file()) || path == Path::new("-") {
            return Err(JobError::file(path, "a journal must be a regular file"));
        }
        let mut options = File::options();
        let file =
            options.read(true).write(true).create(true).open(path).map_err(JobError::io(path))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(JobError::file(path, "another run is writing to it"));
        }
        let first_line = serde_json::to_string(header).expect("a header is plain data") + "\n";
        let mut lines = JsonLines::new(BufReader::new(&file), path);
        let begun = lines.advance()?
            && (lines.is_whole() || !first_line.as_bytes().starts_with(lines.text()));
        if begun {
            let objection = match Header::parse(lines.text()).filter(|_| lines.is_whole()) {
                Some(found) => found.objection(header),
                None => Some("it exists, and is not a virants journal in UTF-8".into()),
            };
            if let Some(objection) = objection {
                return Err(JobError::file(path, objection + "; choose another file"));
            }
            while lines.advance()? && lines.is_whole() {
                replay(lines.parse()?).map_err(|error| match error {
                    JobError::Invalid(problem) => lines.error(problem),
                    other => other,
                })?;
            }
        }
        // A last line without its end was torn by a crash: its task is done again.
        let end = if begun { lines.start() } else { 0 };
        file.set_len(end)
            .and_then(|()| (&file).seek(SeekFrom::End(0)))
            .map_err(JobError::io(path))?;
        let mut journal = Self { file, path: path.to_owned() };
        journal.append(if begun { &[] } else { first_line.as_bytes() })?;
        Ok(journal)
    }

    pub fn append(&mut self, lines: &[u8]) -> Result<(), JobError> {
        self.file.write_all(lines).map_err(JobError::io(&self.path))
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        // A process forked meanwhile shares the lock, and closing alone would leave it held.
        let _ = self.file.unlock();
    }
}
