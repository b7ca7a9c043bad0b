//! Each entrant's faults, time and memory, and the cells that it lost.

use std::collections::BTreeMap;

use virants_arena::{FaultKind, Record};

use crate::games::{Games, Played};

#[derive(Clone, Default)]
pub(crate) struct Conduct {
    /// For each kind, the number of games.
    pub faults: BTreeMap<&'static str, u64>,
    /// The moves that were timed. The first of a game includes the start, and counts only if it is late.
    moves: u64,
    seconds: f64,
    slowest: f64,
    /// Before release 0.3, a record did not keep the time of a move that came too late.
    has_untimed_late_move: bool,
    peak_kb: Option<u64>,
    games: u64,
    /// The number of its games that have a review.
    pub reviewed: u64,
    cells_lost: u64,
    reviewed_moves: usize,
    exact_moves: usize,
}

impl Conduct {
    pub fn of_all(entrants: usize, records: &[Record], games: &Games) -> Vec<Self> {
        let mut all = vec![Self::default(); entrants];
        for (record, game) in records.iter().zip(&games.games) {
            for (seat, entrant) in game.seats.into_iter().enumerate() {
                all[entrant].add_usage(record, game, seat);
                all[entrant].add_review(game, entrant);
            }
        }
        all
    }

    fn add_usage(&mut self, record: &Record, game: &Played, seat: usize) {
        if let Some(forfeit) = record.fault.as_ref().filter(|forfeit| forfeit.player == seat) {
            *self.faults.entry(forfeit.fault.kind.name()).or_default() += 1;
            self.has_untimed_late_move |=
                forfeit.fault.kind == FaultKind::Time && forfeit.seconds.is_none();
            forfeit.seconds.into_iter().for_each(|seconds| self.add_time(seconds));
        }
        for ply in plies_of(game, game.seats[seat]).skip(1) {
            self.add_time(record.times[ply].into());
        }
        self.peak_kb = self.peak_kb.max(record.peak_kb.as_ref().and_then(|peaks| peaks[seat]));
    }

    fn add_time(&mut self, seconds: f64) {
        self.moves += 1;
        self.seconds += seconds;
        self.slowest = self.slowest.max(seconds);
    }

    fn add_review(&mut self, game: &Played, entrant: usize) {
        self.games += 1;
        let Some(review) = &game.review else { return };
        let own = review.losses.iter().filter(|[ply, ..]| game.mover(usize::from(*ply)) == entrant);
        self.reviewed += 1;
        self.cells_lost += own.map(|&[_, cells, ..]| u64::from(cells)).sum::<u64>();
        self.reviewed_moves += plies_of(game, entrant).count();
        self.exact_moves += plies_of(game, entrant).filter(|&ply| ply >= review.exact_from).count();
    }

    pub fn mean_time(&self) -> String {
        self.milliseconds(self.seconds / self.moves as f64)
    }

    pub fn slowest_time(&self) -> String {
        match self.has_untimed_late_move {
            true => "over the limit".into(),
            false => self.milliseconds(self.slowest),
        }
    }

    fn milliseconds(&self, seconds: f64) -> String {
        if self.moves == 0 { "–".into() } else { format!("{:.1} ms", 1000.0 * seconds) }
    }

    pub fn memory(&self) -> String {
        self.peak_kb.map_or("–".into(), |peak| format!("{} MiB", peak.div_ceil(1024)))
    }

    /// In a game.
    pub fn mean_loss(&self) -> String {
        let at_least = if self.exact_moves < self.reviewed_moves { "≥ " } else { "" };
        let mean = self.cells_lost as f64 / self.reviewed as f64;
        if self.reviewed == 0 { "–".into() } else { format!("{at_least}{mean:.1}") }
    }

    /// Of how many games that is.
    pub fn reviewed_games(&self) -> String {
        format!("{} of {}", self.reviewed, self.games)
    }

    /// Rounded down, so that 100% means all.
    pub fn exact_share(&self) -> String {
        (100 * self.exact_moves)
            .checked_div(self.reviewed_moves)
            .map_or("–".into(), |share| format!("{share}%"))
    }
}

fn plies_of(game: &Played, entrant: usize) -> impl Iterator<Item = usize> {
    (game.opening..game.moves.len()).filter(move |&ply| game.mover(ply) == entrant)
}
