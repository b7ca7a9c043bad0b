//! The journal of a job, from which a later run of the same job goes on.

use std::fs::File;
use std::io::BufReader;
use std::ops::ControlFlow;
use std::path::Path;

use serde_json::Value;
use virants_base::{Cancel, Error};

use super::writer::{Writer, refusal};
use super::{Entry, Header, JournalLine, MAX_LINE, Version, Witness, read_journal};
use crate::fresh_seed;

/// The seed to use: the one given, else that of the journal being resumed, else a fresh one.
pub fn seed_for_journal(given: Option<u64>, path: Option<&Path>) -> u64 {
    given.or_else(|| stored_seed(path?)).unwrap_or_else(fresh_seed)
}

/// Whatever is wrong with the file is reported when the job opens it.
fn stored_seed(path: &Path) -> Option<u64> {
    if !path.is_file() {
        return None;
    }
    let mut input = BufReader::new(File::open(path).ok()?);
    let mut seed = None;
    let mut take_first = |entry, _: &JournalLine| {
        if let Entry::Header(header, _) = entry {
            seed = header.settings["seed"].as_u64();
        }
        Ok(ControlFlow::Break(()))
    };
    read_journal(&mut input, path, &Cancel::default(), &mut take_first).ok()?;
    seed
}

pub(crate) struct Journal<Output> {
    writer: Writer,
    /// Only in version 2, and only until the journal is closed or a write fails.
    witness: Option<Box<dyn Witness<Output>>>,
    pub warnings: Vec<String>,
}

impl<Output> Journal<Output> {
    /// Opens or starts a journal, and passes each result's line to `replay`, which may object.
    /// Nothing is written until the whole file has been accepted.
    pub fn open(
        path: &Path,
        kind: &str,
        settings: Value,
        mut witness: Option<Box<dyn Witness<Output>>>,
        cancel: &Cancel,
        replay: &mut dyn FnMut(&JournalLine) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let opening = witness.as_ref().map(|witness| witness.opening()).unwrap_or_default();
        let wanted = Header::new(kind, settings, opening);
        // A result repeats some of the header, and has to fit in a line as well.
        let size = serde_json::to_vec(&wanted).expect("a header is plain data").len();
        if size as u64 > MAX_LINE / 2 {
            return Err(Error::file(path, "these settings and names take over 8 MiB"));
        }

        // A header is checked only once a line follows it. Alone, it is nothing to lose.
        let mut unchecked = None;
        let mut has_content = false;
        let (mut writer, extent) = Writer::open(path, cancel, &mut |entry, line| {
            if let Some((header, version)) = unchecked.take() {
                has_content = true;
                let checked = check(&header, version, &wanted, &mut witness);
                checked.map_err(|objection| refusal(path, &objection))?;
            }
            match (entry, &mut witness) {
                (Entry::Header(header, version), _) => unchecked = Some((header, version)),
                (Entry::Note(note), Some(witness)) => {
                    witness.read_note(note).map_err(Error::Invalid)?
                }
                (Entry::Note(_), None) => {}
                (Entry::Result, _) => replay(line)?,
            }
            Ok(())
        })?;
        if !has_content {
            writer.start_over(&wanted)?;
            return Ok(Self { writer, witness, warnings: Vec::new() });
        }

        let verdict = witness.as_ref().map_or(Ok(Vec::new()), |witness| witness.verdict());
        let warnings = verdict.map_err(|objection| refusal(path, &objection))?;
        let warnings = warnings.iter().map(|warning| format!("{}: {warning}", path.display()));
        writer.go_on(&extent)?;
        witness.take_if(|_| extent.version == Some(Version::One));
        Ok(Self { writer, witness, warnings: warnings.collect() })
    }

    /// Adds a result, whose JSON is `line`.
    pub fn add(&mut self, output: &Output, line: &[u8]) -> Result<(), Error> {
        self.add_notes(Some(output))?;
        self.writer.add_line(line);
        Ok(())
    }

    fn add_notes(&mut self, next: Option<&Output>) -> Result<(), Error> {
        let notes = self.witness.as_mut().map(|witness| witness.look(next)).transpose()?;
        notes.iter().flatten().for_each(|note| self.writer.add_note(note));
        Ok(())
    }

    /// Writes what was added.
    pub fn flush(&mut self) -> Result<(), Error> {
        // The file may now end in a torn line, which no note may follow.
        self.writer.flush().inspect_err(|_| self.witness = None)
    }

    /// Writes the last notes, and waits for the disk.
    pub fn close(&mut self) -> Result<(), Error> {
        let noted = self.add_notes(None);
        self.witness = None;
        noted.and(self.flush()).and(self.writer.sync())
    }
}

impl<Output> Drop for Journal<Output> {
    fn drop(&mut self) {
        let _ = self.close();
    }
}

/// Whether a stored header is that of the job which wants to go on from it.
fn check<Output>(
    stored: &Header,
    version: Version,
    wanted: &Header,
    witness: &mut Option<Box<dyn Witness<Output>>>,
) -> Result<(), String> {
    stored.check_kind(&wanted.kind)?;
    if let Some(witness) = witness {
        witness.read_header(stored, version)?;
    }
    stored.check_settings(&wanted.settings)
}
