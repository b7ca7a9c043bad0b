//! The count of a round robin's games.

use std::sync::Arc;

use crate::ratings::{Pairs, Sprt};
use crate::{Forfeit, Record};

/// The results so far, of games that come in pairs: one board, from both seats.
#[derive(Debug)]
pub struct Standings {
    pub(crate) names: Vec<Arc<str>>,
    pub(crate) seed: u64,
    pub(crate) sprt: Option<Sprt>,
    /// For each of the [`pairings`], from the side of its first entrant.
    pub(crate) pairs: Vec<Pairs>,
    /// For each entrant, its number of forfeits and the first of them with its game's number.
    pub(crate) forfeits: Vec<(u64, Option<(u64, Forfeit)>)>,
    /// For each entrant, the sum of its leads and the number of its games, if these are to leave
    /// out forfeits.
    pub(crate) played_out: Option<Vec<(i64, u64)>>,
    /// Of a pair that is half played.
    first_lead: Option<i32>,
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
    pub(crate) fn new(names: Vec<Arc<str>>, seed: u64, sprt: Option<Sprt>) -> Self {
        let pairs = vec![Pairs::default(); pairings(names.len()).count()];
        let forfeits = vec![(0, None); names.len()];
        Self { names, seed, sprt, pairs, forfeits, played_out: None, first_lead: None }
    }

    /// Counts a game of the entrants at these places. In a pair, the earlier entrant starts first.
    pub(crate) fn add(&mut self, record: &Record, seats: [usize; 2]) {
        let lead = record.outcome.lead();
        if let Some(forfeit) = &record.fault {
            let (count, first) = &mut self.forfeits[seats[forfeit.player]];
            *count += 1;
            first.get_or_insert_with(|| (record.index, Forfeit::clone(forfeit)));
        } else if let Some(played_out) = &mut self.played_out {
            for (entrant, lead) in seats.into_iter().zip([lead, -lead]) {
                played_out[entrant].0 += i64::from(lead);
                played_out[entrant].1 += 1;
            }
        }
        let Some(first_lead) = self.first_lead.take() else {
            self.first_lead = Some(lead);
            return;
        };
        let pairing = pairing_number([seats[1], seats[0]], self.names.len());
        self.pairs[pairing].add([first_lead, -lead]);
    }

    /// Whether a sequential test has ended the games.
    pub(crate) fn is_decided(&self) -> bool {
        let has_verdict = |sprt: Sprt| sprt.verdict(&self.pairs[0]).is_some();
        self.first_lead.is_none() && self.sprt.is_some_and(has_verdict)
    }

    /// The number of games, in whole pairs.
    pub fn games(&self) -> u64 {
        self.pairs.iter().map(|pairs| 2 * pairs.count()).sum()
    }
}
