//! The journal of a contest, whose entrants join, change and leave.
//!
//! Nothing is ever deleted from it. A *lineup* note says who plays and on what terms, and the games
//! after it are of those versions of their entrants. The results are the games that the last lineup
//! asks for, wherever they are in the file.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use virants_analysis::review::{Judgement, Judgements};
use virants_arena::{Boards, Item, MAX_ENTRANTS, Particulars, Record, Results, pairings};
use virants_base::Error;
use virants_jobs::{Header, RELEASE};

/// Who plays, and on what terms.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lineup {
    /// For the report.
    pub title: String,
    /// Of all boards and games.
    pub seed: u64,
    /// The boards, rules and limits. Games on other terms do not count.
    pub terms: Value,
    /// The boards for each two entrants.
    pub pairs: u32,
    /// Each name, with a digest of the entry and of the commands that build and run it.
    pub entrants: BTreeMap<Arc<str>, String>,
    /// How often each name's games have been ordered played again.
    pub redos: BTreeMap<Arc<str>, u32>,
    /// The entries that play nothing, each with the reason.
    pub unqualified: BTreeMap<String, String>,
    /// If only one entrant's games are wanted.
    pub gauntlet: Option<Arc<str>>,
    /// How many boards of the contest's file are left out.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unused_boards: u64,
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}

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

/// What such a journal holds.
#[derive(Default)]
pub struct ContestJournal {
    lineup: Option<Lineup>,
    /// A number for each version of an entrant on some terms.
    versions: HashMap<String, usize>,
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
                for (name, digest) in &lineup.entrants {
                    let version =
                        json!([lineup.seed, lineup.terms, name, digest, lineup.redos.get(name)]);
                    let next = self.versions.len();
                    self.current.push((
                        name.clone(),
                        *self.versions.entry(version.to_string()).or_insert(next),
                    ));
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
        let gauntlet = self.lineup.as_ref().and_then(|lineup| lineup.gauntlet.as_ref());
        let is_wanted = |pairing: &[usize; 2]| {
            gauntlet.is_none_or(|name| pairing.iter().any(|&place| self.current[place].0 == *name))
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

    /// The lineup's pairs that have been played, numbered from 0, and the reviews.
    pub fn into_results(mut self) -> (Results, Judgements) {
        let mut records = Vec::new();
        let mut planned = 0;
        for pair in self.schedule() {
            planned += 2;
            if let [Some(one), Some(other)] = pair.map(|slot| self.games.remove(&self.key(slot))) {
                records.extend([*one, *other]);
            }
        }
        records.iter_mut().zip(0..).for_each(|(record, number)| record.index = number);
        let lineup = self.lineup.unwrap_or_default();
        let particulars = Particulars {
            title: Some(lineup.title),
            is_match: false,
            seed: lineup.seed,
            names: lineup.entrants.into_keys().collect(),
            sprt: None,
            unqualified: lineup.unqualified,
            has_given_boards: Boards::describes_given(&lineup.terms["boards"]),
            unused_boards: lineup.unused_boards,
            planned,
        };
        (Results { particulars, records }, self.judgements)
    }
}
