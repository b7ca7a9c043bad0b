//! Reading records from a file.

use std::io::BufRead;
use std::ops::ControlFlow;
use std::path::Path;

use serde_json::Value;
use virants_base::{Cancel, Error};
use virants_jobs::{Entry, Header, JournalLine, MAX_LINE, Version, read_journal};

use crate::Record;

/// What the header calls the journal of a match or a tournament. The word is part of the format.
pub const ROUND_ROBIN_JOURNAL: &str = "contest";
/// And that of a contest.
pub const CONTEST_JOURNAL: &str = "class";
/// The most that is read of a pipe or a device, which may never end.
const MAX_PIPE_BYTES: u64 = 1 << 30;

/// What a file of games holds.
#[allow(missing_docs)]
pub enum Item {
    Header(Header),
    Note(Value),
    Game(Box<Record>),
}

impl Item {
    /// That of a line. A game is replayed, to check it.
    pub fn of(entry: Entry, line: &JournalLine) -> Result<Self, Error> {
        match entry {
            Entry::Header(header, _) => match &*header.kind {
                ROUND_ROBIN_JOURNAL | CONTEST_JOURNAL => Ok(Self::Header(header)),
                kind => Err(line.error(format!("it is the journal of a {kind}, not of games"))),
            },
            Entry::Note(note) => Ok(Self::Note(note)),
            Entry::Result => parse_record(line).map(Box::new).map(Self::Game),
        }
    }
}

fn parse_record(line: &JournalLine) -> Result<Record, Error> {
    let record: Record = line.parse().map_err(|error| match line.parse::<Value>() {
        Ok(value) if value["format"].is_string() => {
            line.error("this is a saved game, and not the record of one that was refereed")
        }
        Ok(Value::Object(fields)) if !fields.contains_key("version") => {
            line.error("this is JSON, but no record: it has no version")
        }
        _ if !line.text().starts_with(b"{") => {
            line.error("expected a record, which is a JSON object")
        }
        _ => error,
    })?;
    record.game().map_err(|problem| line.error(problem))?;
    Ok(record)
}

/// Passes each item of some decoded text to `take`, until that returns `false` or finds one invalid.
/// The text may be a journal, even one that is being written, or one record spread over many lines.
///
/// Returns a warning if a journal of version 2 ends in the middle of a line.
pub fn read_items(
    text: &mut dyn BufRead,
    path: &Path,
    is_pipe: bool,
    cancel: &Cancel,
    take: &mut dyn FnMut(Item) -> Result<bool, Error>,
) -> Result<Option<String>, Error> {
    let mut gap_start = None;
    let extent = read_journal(text, path, cancel, &mut |entry, line| {
        if is_pipe && line.start() > MAX_PIPE_BYTES {
            return Err(Error::file(path, "at most 1 GiB is read of a pipe: save it to a file"));
        } else if line.start() - *gap_start.get_or_insert(line.start()) > MAX_LINE {
            return Err(line.error("over 16 MiB with no game come before it"));
        }
        let item = Item::of(entry, line)?;
        gap_start.take_if(|_| !matches!(item, Item::Header(_)));
        Ok(if take(item)? { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    match (extent.torn, extent.version) {
        (None, _) | (_, Some(Version::One)) => Ok(None),
        (Some(line), None) => Err(line.error("it is cut short")),
        (Some(line), _) => Ok(Some(line.error("it is cut short, and was left out").to_string())),
    }
}
