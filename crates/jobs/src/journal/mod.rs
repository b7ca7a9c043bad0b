//! The journal: a header line with the settings, then one line for each finished task.

mod entries;
mod file;
mod header;
mod logbook;
mod resume;
mod seal;
mod syncer;
mod witness;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde_json::json;

pub use entries::{Entries, Entry};
use file::LockedFile;
pub use header::{Header, Version};
pub use logbook::Logbook;
pub use witness::Witness;

use crate::{Cancel, Job, JobError, MAX_LINE, fresh_seed};

/// The seed to use: the one given, else that of the journal being resumed, else a fresh one.
pub fn seed_for_journal(given: Option<u64>, path: Option<&Path>) -> u64 {
    let stored = || {
        let path = path.filter(|path| path.is_file())?;
        match Entries::new(BufReader::new(File::open(path).ok()?), path).advance() {
            Ok(Some(Entry::Header(header, _))) => header.settings["seed"].as_u64(),
            _ => None,
        }
    };
    given.or_else(stored).unwrap_or_else(fresh_seed)
}

pub(crate) struct Journal<Output> {
    file: LockedFile,
    version: Version,
    /// Only in version 2, and only until the journal is closed or a write fails.
    witness: Option<Box<dyn Witness<Output>>>,
    unwritten: Vec<u8>,
    pub warnings: Vec<String>,
}

impl<Output> Journal<Output> {
    /// Opens or starts a journal, and passes each result in it to `replay`, which may object.
    /// Nothing is written until the whole file has been accepted.
    pub fn open<J: Job<Output = Output>>(
        path: &Path,
        job: &J,
        cancel: &Cancel,
        replay: impl FnMut(Output) -> Result<(), JobError>,
    ) -> Result<Self, JobError> {
        let mut witness = job.witness(cancel)?;
        let opening = witness.as_ref().map(|witness| witness.opening()).unwrap_or_default();
        let header = Header::new(J::KIND, job.settings(), opening);
        let header = serde_json::to_vec(&header).expect("a header is plain data");
        // A result repeats some of the header, and has to fit in a line as well.
        if header.len() as u64 > MAX_LINE / 2 {
            return Err(JobError::file(path, "these settings and names take over 8 MiB"));
        }

        let mut file = LockedFile::open(path)?;
        let resumed = resume::read(file.reader(), path, job, &mut witness, replay)?;
        file.keep(resumed.as_ref().map_or(0, |resumed| resumed.length))?;
        let mut journal =
            Self { file, version: Version::Two, witness, unwritten: vec![], warnings: vec![] };
        match resumed {
            None => journal.add_line(&header),
            Some(resumed) => {
                journal.version = resumed.version;
                journal.witness.take_if(|_| resumed.version == Version::One);
                journal.unwritten.extend(resumed.lacks_line_end.then_some(b'\n'));
                journal.warnings = resumed.warnings;
            }
        }
        journal.flush().map(|()| journal)
    }

    /// Adds a result, whose JSON is `line`.
    pub fn add(&mut self, output: &Output, line: &[u8]) -> Result<(), JobError> {
        self.add_notes(Some(output))?;
        self.add_line(line);
        Ok(())
    }

    fn add_notes(&mut self, next: Option<&Output>) -> Result<(), JobError> {
        let notes = self.witness.as_mut().map(|witness| witness.look(next)).transpose()?;
        for note in notes.into_iter().flatten() {
            self.add_line(json!({ "note": note }).to_string().as_bytes());
        }
        Ok(())
    }

    fn add_line(&mut self, object: &[u8]) {
        match self.version {
            Version::One => self.unwritten.extend(object),
            Version::Two => seal::append(object, &mut self.unwritten),
        }
        self.unwritten.push(b'\n');
    }

    /// Writes what was added.
    pub fn flush(&mut self) -> Result<(), JobError> {
        let written = self.file.append(&self.unwritten);
        self.unwritten.clear();
        // The file may now end in a torn line, which no note may follow.
        written.inspect_err(|_| self.witness = None)
    }

    /// Writes the last notes, and waits for the disk.
    pub fn close(&mut self) -> Result<(), JobError> {
        let noted = self.add_notes(None);
        self.witness = None;
        noted.and(self.flush()).and(self.file.sync())
    }
}

impl<Output> Drop for Journal<Output> {
    fn drop(&mut self) {
        let _ = self.close();
    }
}
