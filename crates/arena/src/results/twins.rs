//! Entrants that play identically: wherever both faced the same game so far, they made one move.
//! Any two greedy bots do, and that is no sign of copying, so those are left out.

use std::collections::{BTreeSet, HashMap};

use virants_virus::{Overtime, Player};

use crate::{Particulars, Record};

/// With fewer moves in common, two entrants may agree by chance.
const ENOUGH: u32 = 20;
const MOST_NAMES: usize = 5;

struct Played<'a> {
    record: &'a Record,
    /// The same for games that began alike.
    start: usize,
    /// The entrants that make the even plies and the odd ones.
    movers: [usize; 2],
}

/// Some entrants' names, for a remark.
pub fn listed(names: &[&str]) -> String {
    let (named, others) = names.split_at(names.len().min(MOST_NAMES));
    match others.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

impl Particulars {
    /// Adds a remark on each entrant that has twins in these games.
    pub fn remark_on_twins(&mut self, records: &[Record]) {
        let mut starts = HashMap::new();
        let mut games = Vec::new();
        for (record, mut movers) in records.iter().zip(self.seats(records).unwrap_or_default()) {
            let next = starts.len();
            let key = (&record.board, record.rules, &record.start, record.opening);
            let start = *starts.entry(key).or_insert(next);
            if record.start.is_some() && first_mover(record) == Some(Player::Second) {
                movers.reverse();
            }
            games.push(Played { record, start, movers });
        }
        let count = self.names.len();
        let agreements = agreements(count, &mut games);
        let agree =
            |one: usize, other: usize| one != other && agreements[one][other] >= Some(ENOUGH);
        let is_plain = |one| (0..count).any(|other| agree(one, other)) && is_greedy(one, &games);
        let is_plain: Vec<bool> = (0..count).map(is_plain).collect();
        for (one, name) in self.names.iter().enumerate() {
            let is_twin = |&other: &usize| agree(one, other) && !(is_plain[one] && is_plain[other]);
            let twins: Vec<&str> =
                (0..count).filter(is_twin).map(|twin| &*self.names[twin]).collect();
            if !twins.is_empty() {
                let remark = format!("it plays identically to {}", listed(&twins));
                self.remarks.entry(name.to_string()).or_default().push(remark);
            }
        }
    }
}

fn first_mover(record: &Record) -> Option<Player> {
    Some(record.game().ok()?.at(0).ok()?.to_move())
}

/// For every two entrants, how often they chose alike. It is `None` once they have disagreed.
fn agreements(entrants: usize, games: &mut [Played]) -> Vec<Vec<Option<u32>>> {
    let mut agreements = vec![vec![Some(0u32); entrants]; entrants];
    games.sort_by_key(|game| (game.start, &game.record.moves));
    // Games that are the same up to a ply.
    let same_start = games.chunk_by(|a, b| a.start == b.start);
    let mut pending: Vec<(&[Played], usize)> = same_start.map(|group| (group, 0)).collect();
    while let Some((group, ply)) = pending.pop() {
        let next_move = |game: &Played| game.record.moves.as_bytes().get(ply).copied();
        let chosen = group.iter().filter(|game| ply >= game.record.opening);
        let choices: BTreeSet<_> =
            chosen.filter_map(|game| Some((game.movers[ply % 2], next_move(game)?))).collect();
        for &(one, its_move) in &choices {
            for &(other, other_move) in &choices {
                let count = &mut agreements[one][other];
                *count = count.filter(|_| its_move == other_move).map(|count| count + 1);
            }
        }
        let branches = group.chunk_by(|a, b| next_move(a) == next_move(b));
        let shared = branches.filter(|branch| branch.len() > 1 && next_move(&branch[0]).is_some());
        pending.extend(shared.map(|branch| (branch, ply + 1)));
    }
    agreements
}

/// Whether it always took the most cells that it could.
fn is_greedy(entrant: usize, games: &[Played]) -> bool {
    let mut own = games.iter().filter(|played| played.movers.contains(&entrant));
    own.all(|Played { record, movers, .. }| {
        let Ok(game) = record.game() else { return true };
        let mut replay = Overtime::new(game.at(0).expect("every game has a start"));
        game.moves().iter().enumerate().all(|(ply, &color)| {
            let gains = replay.gains();
            replay.play(color);
            let is_own = ply >= record.opening && movers[ply % 2] == entrant;
            !is_own || gains.iter().all(|&gain| gain <= gains[color.index()])
        })
    })
}
