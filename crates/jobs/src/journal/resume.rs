//! Deciding whether a job may go on from a file.

use std::io::BufRead;
use std::path::Path;

use super::{Entries, Entry, Version, Witness};
use crate::{Job, JobError};

/// A journal that holds results of this job.
pub(super) struct Resumed {
    pub version: Version,
    /// Where its last whole line ends. A line that a crash has torn is done again.
    pub length: u64,
    pub lacks_line_end: bool,
    pub warnings: Vec<String>,
}

/// `None` for a file in which there is nothing to lose: it is empty, or has only a header.
pub(super) fn read<J: Job>(
    input: impl BufRead,
    path: &Path,
    job: &J,
    witness: &mut Option<Box<dyn Witness<J::Output>>>,
    mut replay: impl FnMut(J::Output) -> Result<(), JobError>,
) -> Result<Option<Resumed>, JobError> {
    let refuse = |objection: String| JobError::file(path, objection + "; choose another file");
    let mut entries = Entries::new(input, path);
    let (header, version) = match entries.advance()? {
        Some(Entry::Header(header, version)) => (header, version),
        None | Some(Entry::Torn) => return Ok(None),
        Some(_) => return Err(refuse("it exists, and is not a virants journal in UTF-8".into())),
    };
    let mut entry = entries.advance()?;
    if matches!(entry, None | Some(Entry::Torn)) {
        return Ok(None);
    }

    header.check_kind(J::KIND).map_err(refuse)?;
    if let Some(witness) = witness {
        witness.read_header(&header, version).map_err(refuse)?;
    }
    header.check_settings(&job.settings()).map_err(refuse)?;

    let mut lacks_line_end = false;
    loop {
        let lines = &entries.lines;
        match entry {
            None | Some(Entry::Torn) => break,
            Some(Entry::Header(..)) => return Err(lines.error("a second journal begins here")),
            Some(Entry::Note(note)) => {
                let read = witness.as_mut().map(|witness| witness.read_note(note));
                read.transpose().map_err(|problem| lines.error(problem))?;
            }
            Some(Entry::Result) => replay(lines.parse()?).map_err(|error| match error {
                JobError::Invalid(problem) => lines.error(problem),
                other => other,
            })?,
        }
        lacks_line_end = !lines.is_whole();
        entry = entries.advance()?;
    }

    let warnings = witness.as_ref().map_or(Ok(Vec::new()), |witness| witness.verdict());
    let named = |warning| format!("{}: {warning}", path.display());
    let warnings = warnings.map_err(refuse)?.into_iter().map(named).collect();
    Ok(Some(Resumed { version, length: entries.lines.start(), lacks_line_end, warnings }))
}
