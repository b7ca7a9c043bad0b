//! Reading records from a file.

use std::io::BufRead;
use std::path::Path;

use serde_json::Value;
use virants_jobs::{
    Cancel, Entries, Entry, Header, Input, Job, JobError, JsonLines, MAX_LINE, Version,
};

use crate::results::CLASS;
use crate::{Contest, Record};

/// The most that is read of a pipe or a device, which may never end.
const MAX_PIPE_BYTES: u64 = 1 << 30;

/// Passes each record in a file to `take`, until that returns `false`. The file may be a journal,
/// even one that is being written, or hold a single record spread over many lines.
///
/// Returns a warning if a journal of version 2 ends in the middle of a line.
pub fn read_records(
    path: &Path,
    cancel: &Cancel,
    mut take: impl FnMut(Record) -> Result<bool, JobError>,
) -> Result<Option<String>, JobError> {
    read_items(
        path,
        cancel,
        |item| if let Item::Game(record) = item { take(*record) } else { Ok(true) },
    )
}

/// What a file of games holds.
pub(crate) enum Item {
    Header(Header),
    Note(Value),
    Game(Box<Record>),
}

/// The game on a line, checked.
pub(crate) fn parse_record(lines: &JsonLines<impl BufRead>) -> Result<Record, JobError> {
    let record: Record = lines.parse().map_err(|error| match lines.parse::<Value>() {
        Ok(value) if value["format"].is_string() => {
            lines.error("this is a saved game, and not the record of one that was refereed")
        }
        Ok(Value::Object(fields)) if !fields.contains_key("version") => {
            lines.error("this is JSON, but no record: it has no version")
        }
        _ if !lines.text().starts_with(b"{") => {
            lines.error("expected a record, which is a JSON object")
        }
        _ => error,
    })?;
    record.game().map_err(|problem| lines.error(problem))?;
    Ok(record)
}

/// The same as [`read_records`], with the headers and notes. `take` may object to one as invalid.
pub(crate) fn read_items(
    path: &Path,
    cancel: &Cancel,
    mut take: impl FnMut(Item) -> Result<bool, JobError>,
) -> Result<Option<String>, JobError> {
    let input = Input::open_or_stdin(path, cancel)?;
    let is_pipe = input.length().is_none();
    let mut entries = Entries::new(input.text(), path);
    let mut version = None;
    let mut gap_start = None;
    while let Some(entry) = entries.advance()? {
        let lines = &mut entries.lines;
        if is_pipe && lines.start() > MAX_PIPE_BYTES {
            return Err(JobError::file(path, "at most 1 GiB is read of a pipe: save it to a file"));
        } else if lines.start() - *gap_start.get_or_insert(lines.start()) > MAX_LINE {
            return Err(lines.error("over 16 MiB with no game come before it"));
        }
        let item = match entry {
            Entry::Header(header, _) if ![Contest::KIND, CLASS].contains(&&*header.kind) => {
                return Err(
                    lines.error(format!("it is the journal of a {}, not of games", header.kind))
                );
            }
            Entry::Header(header, found) => {
                version = Some(found);
                Item::Header(header)
            }
            Entry::Note(note) => Item::Note(note),
            Entry::Torn if version == Some(Version::One) => break,
            Entry::Torn if version.is_none() => return Err(lines.error("it is cut short")),
            Entry::Torn => {
                return Ok(Some(lines.error("it is cut short, and was left out").to_string()));
            }
            Entry::Result => {
                if lines.text() == b"{" {
                    lines.join_the_rest()?;
                }
                Item::Game(Box::new(parse_record(lines)?))
            }
        };
        gap_start.take_if(|_| !matches!(item, Item::Header(_)));
        match take(item) {
            Ok(true) => {}
            Ok(false) => break,
            Err(JobError::Invalid(problem)) => return Err(lines.error(problem)),
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}
