//! A journal whose results come in no fixed order, from one run after another.

use std::path::Path;

use serde::Serialize;
use serde_json::{Map, json};
use virants_base::{Cancel, Error};

use super::writer::Writer;
use super::{Entry, Header, JournalLine, RELEASE};

/// It is locked for as long as it is open, and is only ever added to.
pub struct Logbook(Writer);

impl Logbook {
    /// Opens or starts one. Each entry in it goes to `take`, with its line.
    pub fn open(
        path: &Path,
        kind: &str,
        cancel: &Cancel,
        take: &mut dyn FnMut(Entry, &JournalLine) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let (mut writer, extent) = Writer::open(path, cancel, &mut |entry, line| {
            if let Entry::Header(header, _) = &entry {
                header.check_kind(kind).map_err(|problem| Error::file(path, problem))?;
            }
            take(entry, line)
        })?;
        let more = Map::from_iter([("release".into(), RELEASE.into())]);
        match extent.version {
            Some(_) => writer.go_on(&extent)?,
            None => writer.start_over(&Header::new(kind, json!({}), more))?,
        }
        Ok(Self(writer))
    }

    /// Writes a result, which must be an object.
    pub fn add(&mut self, result: &impl Serialize) -> Result<(), Error> {
        self.0.add(result);
        self.0.flush()
    }

    /// Writes a note.
    pub fn note(&mut self, note: &impl Serialize) -> Result<(), Error> {
        self.0.add_note(note);
        self.0.flush()
    }

    /// Waits for the disk.
    pub fn sync(&mut self) -> Result<(), Error> {
        self.0.sync()
    }
}
