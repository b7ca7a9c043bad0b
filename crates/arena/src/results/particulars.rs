//! Some games, with all else that their report needs.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use virants_base::Error;
use virants_jobs::Header;

use crate::ratings::Sprt;
use crate::{MAX_ENTRANTS, Record, Standings, TournamentReport};

/// What is known of a result beside its games.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Particulars {
    /// Only a contest has one, though it may be empty.
    pub title: Option<String>,
    /// Its seed.
    pub seed: u64,
    /// The entrants, in the order of the schedule.
    pub names: Vec<Arc<str>>,
    /// The test that could end a match.
    pub sprt: Option<Sprt>,
    /// The entries that play nothing, each with the reason.
    pub unqualified: BTreeMap<String, String>,
}

/// A match, a tournament or a contest.
#[derive(Debug, Default)]
pub struct Results {
    /// All but the games.
    pub particulars: Particulars,
    /// In whole pairs.
    pub records: Vec<Record>,
}

impl Particulars {
    /// Those in the header of a round robin's journal, if it is sound.
    pub fn of_round_robin(header: &Header) -> Option<Self> {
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
        let is_sound = (2..=MAX_ENTRANTS).contains(&names.len());
        is_sound.then(|| Self { names, seed, sprt, ..Self::default() })
    }

    /// Each game's entrants by seat, as places among the names.
    pub fn seats(&self, records: &[Record]) -> Result<Vec<[usize; 2]>, Error> {
        let places: HashMap<_, _> = self.names.iter().zip(0..).collect();
        let seats =
            |record: &Record| Some([*places.get(&record.bots[0])?, *places.get(&record.bots[1])?]);
        let is_pair =
            |pair: &[[usize; 2]]| matches!(*pair, [[a, b], [c, d]] if a < b && [a, b] == [d, c]);
        let all = records.iter().map(seats).collect::<Option<Vec<_>>>();
        let stray = || Error::invalid("these are not the games of this contest");
        all.filter(|all| all.chunks(2).all(is_pair)).ok_or_else(stray)
    }

    /// The count of some games. A forfeit is a lead of the whole board, unless that is left out.
    pub fn standings(
        &self,
        records: &[Record],
        leads_count_forfeits: bool,
    ) -> Result<Standings, Error> {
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
    /// Whether it is of two bots, and no contest.
    pub fn is_match(&self) -> bool {
        self.particulars.title.is_none() && self.particulars.names.len() == 2
    }

    /// The count of its games. In a contest, the mean leads leave out forfeits.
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
