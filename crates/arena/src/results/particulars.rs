//! What a report needs beside the games.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use virants_base::Error;
use virants_jobs::Header;

use crate::identity::stored_entrants;
use crate::ratings::Sprt;
use crate::{Boards, MAX_ENTRANTS, Record};

/// What is known of a result beside its games.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Particulars {
    /// Only a contest has one, though it may be empty.
    pub title: Option<String>,
    /// Whether it is shown from its first bot's side, and not as a table.
    pub is_match: bool,
    /// Its seed.
    pub seed: u64,
    /// The entrants, in the order of the schedule.
    pub names: Vec<Arc<str>>,
    /// The test that could end a match.
    pub sprt: Option<Sprt>,
    /// The entries that play nothing, each with the reason.
    pub unqualified: BTreeMap<String, String>,
    /// Only boards that the user gave can come more than once.
    pub has_given_boards: bool,
    /// How many boards of a contest's file are left out.
    pub unused_boards: u64,
    /// How many games were asked for, if that is known and they may not all have been played.
    pub planned: u64,
    /// Whether a contest ran in the sandbox.
    pub sandbox: Option<bool>,
    /// The entrants that are the organizer's, and take no place.
    pub house: Vec<Arc<str>>,
    /// Whether the others play only those.
    pub is_against_house: bool,
    /// The entrant whose Elo is 0. With none, the mean is.
    pub anchor: Option<Arc<str>>,
    /// What an organizer should know of some entries.
    pub remarks: BTreeMap<String, Vec<String>>,
    /// By entry, and then in the order in which the versions came.
    pub house_scores: Vec<HouseScore>,
}

/// How one version of an entry has done against the house bots, as they are now.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HouseScore {
    /// The entry's name.
    pub bot: Arc<str>,
    /// From 1.
    pub version: u64,
    /// Whether it is the one in the standings.
    pub is_current: bool,
    /// Its number of games.
    pub games: u64,
    /// Its share of their points.
    pub score: f64,
    /// The same against each house bot that it has played.
    pub against: BTreeMap<Arc<str>, f64>,
}

impl Particulars {
    /// Those in the header of a round robin's journal, if it is sound.
    pub fn of_round_robin(header: &Header) -> Option<Self> {
        let names: Vec<_> = stored_entrants(header).ok()?.into_iter().map(|one| one.name).collect();
        let settings = &header.settings;
        // Before release 0.3, a journal did not say which it was of.
        let is_match = names.len() == 2 && header.more.get("match").is_none_or(|it| it == true);
        let is_sound = (2..=MAX_ENTRANTS).contains(&names.len());
        is_sound.then_some(Self {
            is_match,
            names,
            seed: settings["seed"].as_u64()?,
            sprt: Deserialize::deserialize(&settings["sprt"]).ok()?,
            has_given_boards: Boards::describes_given(&settings["boards"]),
            ..Self::default()
        })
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
}
