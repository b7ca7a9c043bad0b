//! The results in any journal of games: a round robin's, or a contest's.

use serde_json::Value;
use virants_analysis::review::Judgements;
use virants_arena::{CONTEST_JOURNAL, Item, Particulars, Results};
use virants_base::Error;
use virants_jobs::{Header, TASKS};
use virants_page::results_page;

use crate::journal::ContestJournal;

/// Results, with the reviews that a contest keeps of its games.
#[allow(missing_docs)]
pub struct JudgedResults {
    pub results: Results,
    pub judgements: Judgements,
}

impl JudgedResults {
    pub(crate) fn of((mut results, judgements): (Results, Judgements)) -> Self {
        results.particulars.remark_on_twins(&results.records);
        Self { results, judgements }
    }

    /// Their page.
    pub fn page(&self) -> Result<String, Error> {
        results_page(&self.results.particulars, &self.results.records, &self.judgements)
    }
}

/// The results of a journal, as its items come.
pub(crate) enum Reading {
    RoundRobin(Box<Results>),
    Contest(Box<ContestJournal>),
}

impl Reading {
    pub fn begin(header: &Header) -> Result<Self, Error> {
        if header.kind == CONTEST_JOURNAL {
            return Ok(Self::Contest(Box::default()));
        }
        let damaged = || Error::invalid("its entrants cannot be read");
        let mut particulars = Particulars::of_round_robin(header).ok_or_else(damaged)?;
        particulars.planned = header.more.get(TASKS).and_then(Value::as_u64).unwrap_or(0);
        Ok(Self::RoundRobin(Box::new(Results { particulars, records: Vec::new() })))
    }

    pub fn read(&mut self, item: Item) -> Result<(), Error> {
        match (self, item) {
            (Self::Contest(journal), item) => journal.read(item)?,
            (_, Item::Header(_)) => return Err(Header::second()),
            (Self::RoundRobin(results), Item::Note(note)) => {
                let particulars = &mut results.particulars;
                particulars.planned = note[TASKS].as_u64().unwrap_or(particulars.planned);
            }
            (Self::RoundRobin(results), Item::Game(record)) => {
                record.keep_in(&mut results.records, "so many records")?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<JudgedResults, Error> {
        let mut found = match self {
            Self::Contest(journal) => JudgedResults::of(journal.into_results()),
            Self::RoundRobin(results) => {
                JudgedResults { results: *results, judgements: Judgements::new() }
            }
        };
        let Results { particulars, records } = &mut found.results;
        // Half a pair shows that more was planned, even where a journal does not say so.
        particulars.planned = particulars.planned.max(records.len().next_multiple_of(2) as u64);
        records.truncate(records.len() / 2 * 2);
        particulars.seats(records)?;
        Ok(found)
    }
}
