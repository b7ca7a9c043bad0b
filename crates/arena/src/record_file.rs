//! Reading records from a file.

use std::path::Path;

use virants_jobs::{Cancel, Entries, Entry, Input, JobError, MAX_LINE, Version};

use crate::Record;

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
        match entry {
            Entry::Header(_, found) => version = Some(found),
            Entry::Note(_) => {}
            Entry::Torn if version == Some(Version::One) => break,
            Entry::Torn if version.is_none() => return Err(lines.error("it is cut short")),
            Entry::Torn => {
                return Ok(Some(lines.error("it is cut short, and was left out").to_string()));
            }
            Entry::Result => {
                if lines.text() == b"{" {
                    lines.join_the_rest()?;
                }
                let record: Record = lines.parse()?;
                record.game().map_err(|problem| lines.error(problem))?;
                gap_start = None;
                if !take(record)? {
                    break;
                }
            }
        }
    }
    Ok(None)
}
