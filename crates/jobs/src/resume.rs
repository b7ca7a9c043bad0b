//! The journal of a job, from which a later run of the same job goes on.

use std::fs::File;
use std::io::BufReader;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use virants_base::{Cancel, Error};

use crate::journal::{Writer, refusal};
use crate::{
    Author, Entry, Header, Job, JournalLine, MAX_LINE, RELEASE, Version, fresh_seed, read_journal,
};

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

/// The journal that a job is given.
#[derive(Clone, Debug)]
pub struct Out {
    /// Its file.
    pub path: PathBuf,
    /// The user's word that what the journal cannot see is unchanged.
    pub resume: bool,
}

/// How many tasks a job has. The header has it, and a note if a later run asks for another number.
pub const TASKS: &str = "tasks";

/// Opens or starts a job's journal, and passes each result's line to `replay`, which may object.
/// Nothing is written until the whole file has been accepted.
pub(crate) fn open_journal<J: Job>(
    job: &J,
    out: &Out,
    cancel: &Cancel,
    replay: &mut dyn FnMut(&JournalLine) -> Result<(), Error>,
) -> Result<Writer, Error> {
    let path = &out.path;
    let authors = job.authors(cancel)?;
    let mut more = job.remarks();
    more.insert("release".into(), RELEASE.into());
    more.insert(TASKS.into(), job.tasks().into());
    more.extend((!authors.is_empty()).then(|| ("entrants".into(), json!(authors))));
    let wanted = Header::new(J::KIND, job.settings(), more);
    // A result repeats some of the header, and has to fit in a line as well.
    let size = serde_json::to_vec(&wanted).expect("a header is plain data").len();
    if size as u64 > MAX_LINE / 2 {
        return Err(Error::file(path, "these settings and names take over 8 MiB"));
    }

    // A header is checked only once a result follows it. Alone, it is nothing to lose.
    let mut unchecked = None;
    let mut doubt = None;
    let mut tasks = None;
    let mut results = 0;
    let (mut writer, extent) = Writer::open(path, cancel, &mut |entry, line| {
        match entry {
            Entry::Header(header, _) => {
                tasks = header.more.get(TASKS).and_then(Value::as_u64);
                unchecked = Some(header);
            }
            Entry::Note(note) => {
                // A contest's journal is worth keeping even before its first game.
                let is_ours =
                    unchecked.as_ref().map_or(Ok(()), |one: &Header| one.check_kind(J::KIND));
                is_ours.map_err(|objection| refusal(path, &objection))?;
                tasks = note[TASKS].as_u64().or(tasks);
            }
            Entry::Result => {
                if let Some(header) = unchecked.take() {
                    let checked = check(job, &authors, &header);
                    doubt = checked.map_err(|objection| refusal(path, &objection))?;
                }
                results += 1;
                replay(line)?;
            }
        }
        Ok(())
    })?;
    if results == 0 {
        return writer.start_over(&wanted).map(|()| writer);
    } else if let Some(doubt) = doubt.filter(|_| !out.resume) {
        let advice = "If nothing has changed, resume with resume=True or --resume, or else choose \
                      another file";
        return Err(Error::file(path, format!("{doubt}. {advice}")));
    }
    writer.go_on(&extent)?;
    if extent.version == Some(Version::Two) && tasks.unwrap_or(results) != job.tasks() {
        writer.add_note(&json!({ TASKS: job.tasks() }));
    }
    writer.flush().map(|()| writer)
}

/// Refuses a header that is plainly another job's. Otherwise it may still leave a doubt.
fn check<J: Job>(job: &J, authors: &[Author], stored: &Header) -> Result<Option<String>, String> {
    stored.check_kind(J::KIND)?;
    let is_same_release = stored.more.get("release").is_some_and(|release| release == RELEASE);
    let stored_authors = job.stored_authors(stored)?;
    stored.check_settings(&job.settings_beside(&stored.settings))?;
    let mut doubt = None;
    for (now, was) in authors.iter().zip(&stored_authors) {
        let name = now.shown_name();
        if let Some(difference) = now.difference(was, is_same_release) {
            return Err(format!("{name} has changed since these {}: {difference}", J::RESULTS));
        } else if let Some(cause) = now.doubt.as_ref().or(was.doubt.as_ref()) {
            doubt.get_or_insert(format!("{name} may have changed unseen, since it {cause}"));
        }
    }
    let other_release = "its results are from another release of virants, which may give others";
    Ok(doubt.or((!is_same_release && job.depends_on_release()).then(|| other_release.into())))
}
