//! A journal whose results come in no fixed order, from one run after another.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::Serialize;
use serde_json::{Map, json};

use super::file::LockedFile;
use super::{Entries, Entry, Header, seal};
use crate::{JobError, JsonLines};

/// It is locked for as long as it is open, and is only ever added to.
pub struct Logbook(LockedFile);

impl Logbook {
    /// Opens or starts one. Each note and result in it goes to `take`, with its line.
    pub fn open(
        path: &Path,
        kind: &str,
        mut take: impl FnMut(Entry, &JsonLines<BufReader<&File>>) -> Result<(), JobError>,
    ) -> Result<Self, JobError> {
        let mut file = LockedFile::open(path)?;
        let mut entries = Entries::new(file.reader(), path);
        let mut has_header = false;
        let mut lacks_line_end = false;
        while let Some(entry) = entries.advance()? {
            match (entry, has_header) {
                (Entry::Torn, _) => break,
                (Entry::Header(header, _), false) => {
                    header.check_kind(kind).map_err(|problem| JobError::file(path, problem))?
                }
                (Entry::Header(..), true) => {
                    return Err(entries.lines.error("a second journal begins here"));
                }
                (_, false) => {
                    return Err(JobError::file(path, "it is not a virants journal in UTF-8"));
                }
                (entry, true) => take(entry, &entries.lines)?,
            }
            has_header = true;
            lacks_line_end = !entries.lines.is_whole();
        }
        let length = if has_header { entries.lines.start() } else { 0 };
        file.keep(length)?;
        file.append(if lacks_line_end { b"\n" } else { b"" })?;
        let mut logbook = Self(file);
        if !has_header {
            logbook.add(&Header::new(kind, json!({}), Map::new()))?;
        }
        Ok(logbook)
    }

    /// Writes a result, which must be an object.
    pub fn add(&mut self, result: &impl Serialize) -> Result<(), JobError> {
        let mut line = Vec::new();
        seal::append(&serde_json::to_vec(result).expect("a result is plain data"), &mut line);
        line.push(b'\n');
        self.0.append(&line)
    }

    /// Writes a note.
    pub fn note(&mut self, note: &impl Serialize) -> Result<(), JobError> {
        self.add(&json!({ "note": note }))
    }

    /// Waits for the disk.
    pub fn sync(&mut self) -> Result<(), JobError> {
        self.0.sync()
    }
}
