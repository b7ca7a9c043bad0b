//! The count of a round robin's games.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::ratings::{Pair, Pairs, Sprt};
use crate::{Forfeit, Particulars, Record};

/// The results so far, of games that come in pairs: one board, from both seats.
#[derive(Debug)]
pub struct Standings {
    pub(crate) particulars: Particulars,
    /// For each of the [`pairings`], from the side of its first entrant.
    pub(crate) pairs: Vec<Pairs>,
    /// For each entrant, its number of forfeits and the first of them with its game's number.
    pub(crate) forfeits: Vec<(u64, Option<(u64, Forfeit)>)>,
    /// Of a pair that is half played: its lead, and whether it was forfeited.
    first_game: Option<(i32, bool)>,
}

/// Every two of some entrants, by their places.
pub fn pairings(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(move |one| (one + 1..count).map(move |other| [one, other]))
}

/// Where two entrants come among the [`pairings`].
pub(crate) fn pairing_number([one, other]: [usize; 2], count: usize) -> usize {
    one * (2 * count - one - 1) / 2 + other - one - 1
}

impl Standings {
    pub(crate) fn new(particulars: Particulars) -> Self {
        let count = particulars.names.len();
        let pairs = vec![Pairs::default(); pairings(count).count()];
        Self { particulars, pairs, forfeits: vec![(0, None); count], first_game: None }
    }

    /// Counts a game of the entrants at these places. In a pair, the earlier entrant starts first.
    pub(crate) fn add(&mut self, record: &Record, seats: [usize; 2]) {
        if let Some(forfeit) = &record.fault {
            let (count, first) = &mut self.forfeits[seats[forfeit.player]];
            *count += 1;
            first.get_or_insert_with(|| (record.index, Forfeit::clone(forfeit)));
        }
        let lead = record.outcome.lead();
        let is_forfeited = record.fault.is_some();
        let Some((first_lead, was_forfeited)) = self.first_game.take() else {
            self.first_game = Some((lead, is_forfeited));
            return;
        };
        let pairing = pairing_number([seats[1], seats[0]], self.particulars.names.len());
        self.pairs[pairing].add(Pair {
            leads: [first_lead, -lead],
            has_forfeit: was_forfeited || is_forfeited,
            board: self.particulars.has_given_boards.then(|| start_of(record)),
        });
    }

    /// Whether a sequential test has ended the games.
    pub(crate) fn is_decided(&self) -> bool {
        let has_verdict = |sprt: Sprt| sprt.verdict(&self.pairs[0]).is_some();
        self.first_game.is_none() && self.particulars.sprt.is_some_and(has_verdict)
    }

    /// The number of games, in whole pairs.
    pub fn games(&self) -> u64 {
        self.pairs.iter().map(|pairs| 2 * pairs.count()).sum()
    }
}

/// The same for games that the bots began from the same position.
fn start_of(record: &Record) -> u64 {
    let start = (&record.board, &record.start, record.moves.get(..record.opening));
    BuildHasherDefault::<DefaultHasher>::default().hash_one(start)
}
