//! A contest's games, with all that its report needs.

mod class;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

pub use class::{CLASS, ClassJournal, ClassNote, Lineup, Slot};
use serde::{Deserialize, Serialize};
use virants_jobs::{Cancel, Header, JobError};

use crate::ratings::Sprt;
use crate::record_file::{Item, read_items};
use crate::review::Judgement;
use crate::{Contest, Record, Standings, TournamentReport};

/// What is known of a contest beside its games.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Particulars {
    /// Only a class's contest has one, though it may be empty.
    pub title: Option<String>,
    /// Its seed.
    pub seed: u64,
    /// The entrants, in the order of the schedule.
    pub names: Vec<Arc<str>>,
    /// The test that could end a match.
    pub sprt: Option<Sprt>,
    /// The entries that play nothing, each with the reason.
    pub unqualified: BTreeMap<String, String>,
    /// The reviews of its games, by [`Judgement::key`].
    pub judgements: HashMap<String, Judgement>,
}

/// A match, a tournament or a class's contest.
#[derive(Debug, Default)]
pub struct Results {
    /// All but the games.
    pub particulars: Particulars,
    /// In whole pairs.
    pub records: Vec<Record>,
}

impl Particulars {
    fn of_contest(header: &Header) -> Option<Self> {
        let names: Vec<Arc<str>> = match header.more.get("entrants") {
            Some(entrants) => entrants
                .as_array()?
                .iter()
                .map(|one| one["name"].as_str().map(Into::into))
                .collect(),
            None => header.settings["bots"]
                .as_array()?
                .iter()
                .map(|one| one[0].as_str().map(Into::into))
                .collect::<Option<_>>(),
        }?;
        let seed = header.settings["seed"].as_u64()?;
        let sprt = Deserialize::deserialize(&header.settings["sprt"]).ok()?;
        let is_contest = (2..=Contest::MAX_ENTRANTS).contains(&names.len());
        is_contest.then(|| Self { names, seed, sprt, ..Self::default() })
    }

    /// Each game's entrants by seat, as places among the names.
    pub fn seats(&self, records: &[Record]) -> Result<Vec<[usize; 2]>, JobError> {
        let places: HashMap<_, _> = self.names.iter().zip(0..).collect();
        let seats =
            |record: &Record| Some([*places.get(&record.bots[0])?, *places.get(&record.bots[1])?]);
        let is_pair =
            |pair: &[[usize; 2]]| matches!(*pair, [[a, b], [c, d]] if a < b && [a, b] == [d, c]);
        let all = records.iter().map(seats).collect::<Option<Vec<_>>>();
        let stray = || JobError::invalid("these are not the games of this contest");
        all.filter(|all| all.chunks(2).all(is_pair)).ok_or_else(stray)
    }

    /// The count of some games. A forfeit is a lead of the whole board, unless that is left out.
    pub fn standings(
        &self,
        records: &[Record],
        leads_count_forfeits: bool,
    ) -> Result<Standings, JobError> {
        let mut standings = Standings::new(self.names.clone(), self.seed, self.sprt);
        standings.played_out = (!leads_count_forfeits).then(|| vec![(0, 0); self.names.len()]);
        records
            .iter()
            .zip(self.seats(records)?)
            .for_each(|(record, seats)| standings.add(record, seats));
        Ok(standings)
    }
}

impl Results {
    /// Reads a journal, also one that is being written. With it comes a warning if it is cut short.
    pub fn load(path: &Path, cancel: &Cancel) -> Result<(Self, Option<String>), JobError> {
        let mut contest = None::<Self>;
        let mut class = None::<ClassJournal>;
        let warning = read_items(path, cancel, |item| {
            match (item, &mut contest, &mut class) {
                (Item::Header(header), None, None) if header.kind == CLASS => {
                    class = Some(ClassJournal::default())
                }
                (Item::Header(header), None, None) => {
                    let damaged = || JobError::invalid("its entrants cannot be read");
                    let particulars = Particulars::of_contest(&header).ok_or_else(damaged)?;
                    contest = Some(Self { particulars, records: Vec::new() });
                }
                (Item::Header(_), ..) => {
                    return Err(JobError::invalid("a second journal begins here"));
                }
                (Item::Note(note), _, Some(class)) => class.read_note(note)?,
                (Item::Game(record), _, Some(class)) => class.add(*record)?,
                (Item::Game(record), Some(contest), _) => {
                    (*record).keep_in(&mut contest.records, "so many records")?
                }
                (Item::Note(_), Some(_), _) => {}
                (_, None, None) => return Ok(false),
            }
            Ok(true)
        })?;
        let found = contest.or(class.map(ClassJournal::into_results));
        let mut results =
            found.ok_or_else(|| JobError::file(path, "it is not the journal of a contest"))?;
        results.records.truncate(results.records.len() / 2 * 2);
        results.particulars.seats(&results.records).map_err(|error| JobError::file(path, error))?;
        Ok((results, warning))
    }

    /// Whether it is of two bots, and not a class's.
    pub fn is_match(&self) -> bool {
        self.particulars.title.is_none() && self.particulars.names.len() == 2
    }

    /// The count of its games. In a class's contest, the mean leads leave out forfeits.
    pub fn standings(&self) -> Standings {
        let standings = self.particulars.standings(&self.records, self.particulars.title.is_none());
        standings.expect("the games were checked")
    }

    /// Its table, of which `played` games are new.
    pub fn tournament_report(&self, played: Option<u64>) -> TournamentReport {
        let unqualified = self.particulars.unqualified.clone();
        TournamentReport { unqualified, ..self.standings().tournament_report(played) }
    }
}
