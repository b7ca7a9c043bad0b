//! A journal that is open for one run to add to.

use std::ops::ControlFlow;
use std::path::Path;

use serde::Serialize;
use serde_json::json;
use virants_base::{Cancel, Error};

use super::file::LockedFile;
use super::{Entry, Extent, Header, JournalLine, Version, read_journal, seal};

pub(crate) struct Writer {
    file: LockedFile,
    version: Version,
    unwritten: Vec<u8>,
}

impl Writer {
    /// Locks a file that is new or holds one journal, and passes its lines to `take`, the header
    /// first. The caller then [goes on](Self::go_on) or [starts over](Self::start_over).
    pub fn open(
        path: &Path,
        cancel: &Cancel,
        take: &mut dyn FnMut(Entry, &JournalLine) -> Result<(), Error>,
    ) -> Result<(Self, Extent), Error> {
        let file = LockedFile::open(path)?;
        let mut is_first = true;
        let extent = read_journal(&mut file.reader(), path, cancel, &mut |entry, line| match (
            std::mem::take(&mut is_first),
            matches!(entry, Entry::Header(..)),
        ) {
            (true, false) => Err(refusal(path, "it exists, and is not a virants journal in UTF-8")),
            (false, true) => Err(Header::second()),
            _ => take(entry, line).map(ControlFlow::Continue),
        })?;
        let version = extent.version.unwrap_or(Version::Two);
        Ok((Self { file, version, unwritten: Vec::new() }, extent))
    }

    /// Goes on after the last whole line, in the journal's own version.
    pub fn go_on(&mut self, extent: &Extent) -> Result<(), Error> {
        self.file.keep(extent.length)?;
        self.unwritten.extend(extent.lacks_line_end.then_some(b'\n'));
        self.flush()
    }

    /// Empties the file, and writes a header.
    pub fn start_over(&mut self, header: &Header) -> Result<(), Error> {
        self.file.keep(0)?;
        self.version = Version::Two;
        self.add(header);
        self.flush()
    }

    /// Adds the JSON of an object.
    pub fn add_line(&mut self, object: &[u8]) {
        match self.version {
            Version::One => self.unwritten.extend(object),
            Version::Two => seal::append(object, &mut self.unwritten),
        }
        self.unwritten.push(b'\n');
    }

    pub fn add(&mut self, object: &impl Serialize) {
        self.add_line(&serde_json::to_vec(object).expect("a line is plain data"));
    }

    pub fn add_note(&mut self, note: &impl Serialize) {
        self.add(&json!({ "note": note }));
    }

    /// Writes what was added.
    pub fn flush(&mut self) -> Result<(), Error> {
        let written = self.file.append(&self.unwritten);
        self.unwritten.clear();
        written
    }

    /// Waits for the disk.
    pub fn sync(&mut self) -> Result<(), Error> {
        self.file.sync()
    }
}

/// A run that ends by an error still leaves its results on the disk.
impl Drop for Writer {
    fn drop(&mut self) {
        let _ = self.sync();
    }
}

/// Why a file is left alone.
pub(crate) fn refusal(path: &Path, objection: &str) -> Error {
    Error::file(path, format!("{objection}; choose another file"))
}
