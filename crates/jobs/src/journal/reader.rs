//! The one loop that reads a journal, or a file of bare results.

use std::io::BufRead;
use std::ops::ControlFlow;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use virants_base::{Cancel, Error, JOURNAL_OPENING};

use super::{Header, JournalLine, Version, seal};

/// What a line turned out to be.
pub enum Entry {
    /// The start of a journal.
    Header(Header, Version),
    /// Something that is known beside the results.
    Note(Value),
    /// Anything else, for the caller to parse from its line.
    Result,
}

/// How much of a file was whole.
pub struct Extent {
    /// That of its last header, if it has one.
    pub version: Option<Version>,
    /// Where its last whole line ends.
    pub length: u64,
    /// Whether that line has lost its line end, and nothing more.
    pub lacks_line_end: bool,
    /// A last line that a crash or a writer has left unfinished.
    pub torn: Option<JournalLine>,
}

type Take<'a> = &'a mut dyn FnMut(Entry, &JournalLine) -> Result<ControlFlow<()>, Error>;

/// Checks each line's checksum, and passes it to `take`, until that breaks. If `take` finds a line
/// [invalid](Error::Invalid), the error names the file and the line.
pub fn read_journal(
    input: &mut dyn BufRead,
    path: &Path,
    cancel: &Cancel,
    take: Take,
) -> Result<Extent, Error> {
    let mut line = JournalLine::before_first(path);
    let mut version = None;
    let mut lacks_line_end = false;
    let mut is_torn = false;
    while line.advance(input)? {
        if cancel.is_set() {
            return Err(Error::Cancelled);
        }
        let Some(entry) = classify(&line, version)? else {
            is_torn = true;
            break;
        };
        match entry {
            Entry::Header(_, found) => version = Some(found),
            Entry::Result if line.text() == b"{" => line.join_the_rest(input)?,
            _ => {}
        }
        lacks_line_end = !line.is_whole();
        match take(entry, &line) {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(())) => break,
            Err(Error::Invalid(problem)) => return Err(line.error(problem)),
            Err(error) => return Err(error),
        }
    }
    Ok(Extent { version, length: line.start(), lacks_line_end, torn: is_torn.then_some(line) })
}

#[derive(Deserialize)]
struct NoteLine {
    note: Value,
}

/// `None` for a torn line. `version` is that of the last header.
fn classify(line: &JournalLine, version: Option<Version>) -> Result<Option<Entry>, Error> {
    let text = line.text();
    let damaged = || line.error("it is damaged or was edited: its checksum does not match");
    // Parsing each result twice would be slow, and they all begin in one of these ways.
    let is_result = text.starts_with(br#"{"version""#) || text.starts_with(br#"{"index""#);
    if !is_result && let Some(header) = Header::parse(text) {
        let version = header.version().map_err(|problem| line.error(problem))?;
        if (version == Version::Two || seal::is_present(text)) && !seal::is_intact(text) {
            return Err(damaged());
        }
        return Ok(Some(Entry::Header(header, version)));
    }
    let is_cut = !line.is_whole() && !seal::is_present(text);
    Ok(match version {
        None if is_cut && text.iter().zip(JOURNAL_OPENING).all(|(a, b)| a == b) => None,
        None if text.starts_with(JOURNAL_OPENING) => return Err(damaged()),
        None => Some(Entry::Result),
        Some(Version::One) if is_cut && line.parse::<Value>().is_err() => None,
        Some(Version::One) => Some(Entry::Result),
        Some(Version::Two) if is_cut => None,
        Some(Version::Two) if !seal::is_intact(text) => return Err(damaged()),
        Some(Version::Two) if text.starts_with(br#"{"note":"#) => {
            Some(Entry::Note(line.parse::<NoteLine>()?.note))
        }
        Some(Version::Two) => Some(Entry::Result),
    })
}
