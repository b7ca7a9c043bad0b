//! Reading a journal, or a file of bare results.

use std::io::BufRead;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::header::OPENING;
use super::{Header, Version, seal};
use crate::{JobError, JsonLines};

/// What a line turned out to be.
pub enum Entry {
    /// The start of a journal.
    Header(Header, Version),
    /// What a [`Witness`](super::Witness) saw.
    Note(Value),
    /// Anything else, for the caller to parse from [`Entries::lines`].
    Result,
    /// A last line that a crash or a writer has left unfinished.
    Torn,
}

/// Sorts lines into their kinds, and checks their checksums.
pub struct Entries<R> {
    /// The line that was read last.
    pub lines: JsonLines<R>,
    version: Option<Version>,
}

#[derive(Deserialize)]
struct NoteLine {
    note: Value,
}

impl<R: BufRead> Entries<R> {
    /// `path` names the input in errors.
    pub fn new(input: R, path: &Path) -> Self {
        Self { lines: JsonLines::new(input, path), version: None }
    }

    /// Reads one more line, if there is one.
    pub fn advance(&mut self) -> Result<Option<Entry>, JobError> {
        if !self.lines.advance()? {
            return Ok(None);
        }
        let text = self.lines.text();
        // Parsing each result twice would be slow, and they all begin in one of these ways.
        let is_result = text.starts_with(br#"{"version""#) || text.starts_with(br#"{"index""#);
        if !is_result && let Some(header) = Header::parse(text) {
            let version = header.version().map_err(|problem| self.lines.error(problem))?;
            if (version == Version::Two || seal::is_present(text)) && !seal::is_intact(text) {
                return Err(self.damaged());
            }
            self.version = Some(version);
            return Ok(Some(Entry::Header(header, version)));
        }
        let is_cut = || !self.lines.is_whole() && !seal::is_present(text);
        Ok(Some(match self.version {
            None if is_cut() && text.iter().zip(OPENING).all(|(a, b)| a == b) => Entry::Torn,
            None if text.starts_with(OPENING) => return Err(self.damaged()),
            None => Entry::Result,
            Some(Version::One) if is_cut() && self.lines.parse::<Value>().is_err() => Entry::Torn,
            Some(Version::One) => Entry::Result,
            Some(Version::Two) if is_cut() => Entry::Torn,
            Some(Version::Two) if !seal::is_intact(text) => return Err(self.damaged()),
            Some(Version::Two) if text.starts_with(br#"{"note":"#) => {
                Entry::Note(self.lines.parse::<NoteLine>()?.note)
            }
            Some(Version::Two) => Entry::Result,
        }))
    }

    fn damaged(&self) -> JobError {
        self.lines.error("it is damaged or was edited: its checksum does not match")
    }
}
