//! Entrants that play identically: wherever both faced the same game so far, they made one move.

use std::collections::BTreeSet;

use crate::games::Played;

/// With fewer moves in common, two entrants may agree by chance.
const ENOUGH: u32 = 20;

/// For each entrant, its twins.
pub fn find(entrants: usize, games: &[Played]) -> Vec<Vec<usize>> {
    // `None` once two have disagreed.
    let mut agreements = vec![vec![Some(0u32); entrants]; entrants];
    let mut sorted: Vec<&Played> = games.iter().collect();
    sorted.sort_by_key(|game| (game.start, game.opening, &game.moves));
    let same_start = sorted.chunk_by(|a, b| (a.start, a.opening) == (b.start, b.opening));
    // Games that are the same up to a ply.
    let mut pending: Vec<(&[&Played], usize)> = same_start.map(|group| (group, 0)).collect();
    while let Some((group, ply)) = pending.pop() {
        let next_move = |game: &Played| game.moves.as_bytes().get(ply).copied();
        let chosen = group.iter().filter(|game| ply >= game.opening);
        let choices: BTreeSet<_> =
            chosen.filter_map(|game| Some((game.mover(ply), next_move(game)?))).collect();
        for &(one, its_move) in &choices {
            for &(other, other_move) in &choices {
                let count = &mut agreements[one][other];
                *count = count.filter(|_| its_move == other_move).map(|count| count + 1);
            }
        }
        let branches = group.chunk_by(|a, b| next_move(a) == next_move(b));
        let shared = branches.filter(|branch| branch.len() > 1 && next_move(branch[0]).is_some());
        pending.extend(shared.map(|branch| (branch, ply + 1)));
    }
    let twins_of = |one: usize| {
        (0..entrants)
            .filter(|&other| other != one && agreements[one][other] >= Some(ENOUGH))
            .collect()
    };
    (0..entrants).map(twins_of).collect()
}
