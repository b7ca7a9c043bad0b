//! The results in any journal of games: a round robin's, or a contest's.

use std::path::Path;

use virants_analysis::review::Judgements;
use virants_arena::{CONTEST_JOURNAL, Item, Particulars, Results, read_items};
use virants_base::{Cancel, Error};
use virants_jobs::Header;
use virants_page::results_page;

use crate::journal::ContestJournal;

/// Results, with the reviews that a contest keeps of its games.
#[allow(missing_docs)]
pub struct JudgedResults {
    pub results: Results,
    pub judgements: Judgements,
}

impl JudgedResults {
    pub(crate) fn of(journal: ContestJournal) -> Self {
        let (results, judgements) = journal.into_results();
        Self { results, judgements }
    }

    /// Their page.
    pub fn page(&self) -> Result<String, Error> {
        results_page(&self.results.particulars, &self.results.records, &self.judgements)
    }
}

enum Reading {
    RoundRobin(Results),
    Contest(Box<ContestJournal>),
}

impl Reading {
    fn begin(header: &Header) -> Result<Self, Error> {
        if header.kind == CONTEST_JOURNAL {
            return Ok(Self::Contest(Box::default()));
        }
        let damaged = || Error::invalid("its entrants cannot be read");
        let particulars = Particulars::of_round_robin(header).ok_or_else(damaged)?;
        Ok(Self::RoundRobin(Results { particulars, records: Vec::new() }))
    }

    fn read(&mut self, item: Item) -> Result<(), Error> {
        match (self, item) {
            (Self::Contest(journal), item) => journal.read(item),
            (_, Item::Header(_)) => Err(Header::second()),
            (_, Item::Note(_)) => Ok(()),
            (Self::RoundRobin(results), Item::Game(record)) => {
                Ok(record.keep_in(&mut results.records, "so many records")?)
            }
        }
    }
}

/// Reads a journal, also one that is being written. With it comes a warning if it is cut short.
pub fn load_results(
    path: &Path,
    cancel: &Cancel,
) -> Result<(JudgedResults, Option<String>), Error> {
    let mut reading = None::<Reading>;
    let warning = read_items(path, cancel, &mut |item| {
        match (&mut reading, item) {
            (Some(reading), item) => reading.read(item)?,
            (None, Item::Header(header)) => reading = Some(Reading::begin(&header)?),
            (None, _) => return Ok(false),
        }
        Ok(true)
    })?;
    let mut found = match reading {
        None => return Err(Error::file(path, "it is not the journal of a contest")),
        Some(Reading::Contest(journal)) => JudgedResults::of(*journal),
        Some(Reading::RoundRobin(results)) => {
            JudgedResults { results, judgements: Judgements::new() }
        }
    };
    let Results { particulars, records } = &mut found.results;
    records.truncate(records.len() / 2 * 2);
    particulars.seats(records).map_err(|error| Error::file(path, error))?;
    Ok((found, warning))
}
