//! The journal of a contest, whose entrants join, change and leave.
//!
//! Nothing is ever deleted from it. A *lineup* note says who plays and on what terms, and the games
//! after it are of those versions of their entrants. The results are the games that the last lineup
//! of the whole contest asks for, wherever they are in the file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use virants_analysis::review::{Judgement, Judgements};
use virants_arena::{HouseScore, Item, MAX_ENTRANTS, Record, Results, pairings};
use virants_base::Error;
use virants_jobs::{Header, RELEASE};

use crate::lineup::Lineup;

/// The kinds of note.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ContestNote {
    Lineup(Lineup),
    Review {
        game: String,
        judgement: Judgement,
        #[serde(default)]
        release: String,
    },
}

/// A game that the lineup asks for.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// The number of its board.
    pub round: u32,
    /// Its players, as places among the lineup's entrants.
    pub seats: [usize; 2],
}

/// An entrant as it was for some games.
#[derive(PartialEq, Eq, Hash)]
struct Version {
    name: Arc<str>,
    digest: String,
    redos: u32,
    /// The seed and the terms.
    terms: String,
}

fn terms_of(lineup: &Lineup) -> String {
    json!([lineup.seed, lineup.terms]).to_string()
}

/// What such a journal holds.
#[derive(Default)]
pub struct ContestJournal {
    /// Whether that release began it.
    pub is_of_release_0_2: bool,
    lineup: Option<Lineup>,
    /// The last one that is no gauntlet.
    whole_lineup: Option<Lineup>,
    /// A number for each version of an entrant on some terms.
    versions: HashMap<Version, usize>,
    /// Those numbers that have been in a lineup that is no gauntlet.
    in_whole_lineups: HashSet<usize>,
    /// The lineup's entrants in order, with those numbers.
    current: Vec<(Arc<str>, usize)>,
    /// By round and by the players' versions.
    games: HashMap<(u32, [usize; 2]), Box<Record>>,
    count: u64,
    judgements: Judgements,
}

impl ContestJournal {
    /// The most boards for two entrants.
    pub const MAX_PAIRS: u32 = 10_000;

    /// Takes a line of the file, past its header.
    pub fn read(&mut self, item: Item) -> Result<(), Error> {
        match item {
            Item::Header(_) => Err(Header::second()),
            Item::Note(note) => self.read_note(note),
            Item::Game(record) => self.add(*record),
        }
    }

    fn read_note(&mut self, note: Value) -> Result<(), Error> {
        match ContestNote::deserialize(note).map_err(Error::invalid)? {
            ContestNote::Lineup(lineup)
                if lineup.entrants.len() > MAX_ENTRANTS || lineup.pairs > Self::MAX_PAIRS =>
            {
                return Err(Error::invalid("this lineup is too large"));
            }
            note => self.note(note),
        }
        Ok(())
    }

    /// Takes the next note.
    pub fn note(&mut self, note: ContestNote) {
        match note {
            ContestNote::Review { game, judgement, release } => {
                // What is proved holds in every release, and an estimate does not.
                if judgement.exact_from == 0 || release == RELEASE {
                    self.judgements.insert(game, judgement);
                }
            }
            ContestNote::Lineup(lineup) => {
                self.current.clear();
                let terms = terms_of(&lineup);
                for (name, digest) in &lineup.entrants {
                    let redos = lineup.redos.get(name).copied().unwrap_or(0);
                    let version = Version {
                        name: name.clone(),
                        digest: digest.clone(),
                        redos,
                        terms: terms.clone(),
                    };
                    let next = self.versions.len();
                    self.current
                        .push((name.clone(), *self.versions.entry(version).or_insert(next)));
                }
                if lineup.gauntlet.is_none() {
                    self.in_whole_lineups.extend(self.current.iter().map(|(_, number)| *number));
                    self.whole_lineup = Some(lineup.clone());
                }
                self.lineup = Some(lineup);
            }
        }
    }

    /// Takes the next game.
    pub fn add(&mut self, record: Record) -> Result<(), Error> {
        let place = |name| self.current.binary_search_by(|(other, _)| other.cmp(name)).ok();
        let (Some(round), [Some(first), Some(second)]) =
            (record.round, record.bots.each_ref().map(place))
        else {
            return Err(Error::invalid("this game is not of the lineup before it"));
        };
        self.games.insert(self.key(Slot { round, seats: [first, second] }), Box::new(record));
        self.count += 1;
        Ok(())
    }

    fn key(&self, slot: Slot) -> (u32, [usize; 2]) {
        (slot.round, slot.seats.map(|place| self.current[place].1))
    }

    /// The last one.
    pub fn lineup(&self) -> Option<&Lineup> {
        self.lineup.as_ref()
    }

    /// The number of all its games, which is that of the next.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The pairs of games that the lineup asks for, board by board.
    pub fn schedule(&self) -> impl Iterator<Item = [Slot; 2]> + use<> {
        let is_wanted = |pairing: &[usize; 2]| {
            let names = pairing.map(|place| &self.current[place].0);
            self.lineup.as_ref().is_some_and(|lineup| lineup.pairs_off(names))
        };
        let wanted: Vec<_> = pairings(self.current.len()).filter(is_wanted).collect();
        (0..self.lineup.as_ref().map_or(0, |lineup| lineup.pairs)).flat_map(move |round| {
            let pair = move |[one, other]: [usize; 2]| {
                [[one, other], [other, one]].map(|seats| Slot { round, seats })
            };
            wanted.clone().into_iter().map(pair)
        })
    }

    /// The game of a slot, if it has been played.
    pub fn game(&self, slot: Slot) -> Option<&Record> {
        self.games.get(&self.key(slot)).map(Box::as_ref)
    }

    /// Each entry's score against the house, for each of its versions that has played on these terms.
    fn house_scores(&self) -> Vec<HouseScore> {
        let Some(lineup) = self.lineup.as_ref().filter(|lineup| !lineup.house.is_empty()) else {
            return Vec::new();
        };
        let (house, entries): (Vec<_>, Vec<_>) =
            self.current.iter().partition(|(name, _)| lineup.house.contains(name));
        let terms = terms_of(lineup);
        let mut scores = Vec::new();
        for (name, current) in entries {
            let own = self.versions.iter().filter(|(it, _)| it.name == *name && it.terms == terms);
            let own = own
                .filter(|&(_, number)| number == current || self.in_whole_lineups.contains(number));
            let by_age: BTreeMap<usize, &String> =
                own.map(|(it, &number)| (number, &it.digest)).collect();
            // A version that was ordered played again keeps its place, and gets the new games.
            let mut versions = Vec::<(&String, usize)>::new();
            for (number, digest) in by_age {
                match versions.iter_mut().find(|(other, _)| *other == digest) {
                    Some(version) => version.1 = number,
                    None => versions.push((digest, number)),
                }
            }
            for (version, (_, number)) in (1..).zip(versions) {
                let meetings =
                    house.iter().map(|(bot, its)| (bot, self.points([number, *its], lineup.pairs)));
                let meetings: Vec<_> = meetings.filter(|(_, (_, games))| *games > 0).collect();
                let games: u64 = meetings.iter().map(|(_, (_, games))| games).sum();
                let points: f64 = meetings.iter().map(|(_, (points, _))| points).sum();
                let share = |&(bot, (points, games)): &(&Arc<str>, (f64, u64))| {
                    (bot.clone(), points / games as f64)
                };
                scores.extend((games > 0).then(|| HouseScore {
                    bot: name.clone(),
                    version,
                    is_current: number == *current,
                    games,
                    score: points / games as f64,
                    against: meetings.iter().map(share).collect(),
                }));
            }
        }
        scores
    }

    /// Those that one version took from another, and the number of their games, in whole pairs.
    fn points(&self, [one, other]: [usize; 2], rounds: u32) -> (f64, u64) {
        let of_game = |round: u32, seats: [usize; 2]| {
            let winner = self.games.get(&(round, seats))?.outcome.winner;
            Some(winner.map_or(0.5, |seat| f64::from(seats[seat] == one)))
        };
        let pairs = (0..rounds).filter_map(|round| {
            Some(of_game(round, [one, other])? + of_game(round, [other, one])?)
        });
        pairs.fold((0.0, 0), |(points, games), more| (points + more, games + 2))
    }

    /// The whole contest's pairs that have been played, numbered from 0, and the reviews.
    pub fn into_results(mut self) -> (Results, Judgements) {
        let widened = self.lineup.take().map(|lineup| Lineup { gauntlet: None, ..lineup });
        if let Some(lineup) = self.whole_lineup.take().or(widened) {
            self.note(ContestNote::Lineup(lineup));
        }
        self.into_latest_results()
    }

    /// The same of the last lineup, even if that is a gauntlet.
    pub fn into_latest_results(mut self) -> (Results, Judgements) {
        let house_scores = self.house_scores();
        let mut records = Vec::new();
        let mut planned = 0;
        for pair in self.schedule() {
            planned += 2;
            if let [Some(one), Some(other)] = pair.map(|slot| self.games.remove(&self.key(slot))) {
                records.extend([*one, *other]);
            }
        }
        records.iter_mut().zip(0..).for_each(|(record, number)| record.index = number);
        let particulars = self.lineup.unwrap_or_default().particulars(planned, house_scores);
        (Results { particulars, records }, self.judgements)
    }
}
