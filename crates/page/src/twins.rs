//! Entrants that play identically: wherever both faced the same game so far, they made one move.
//! Any two greedy bots do, and that is no sign of copying, so those are left out.

use std::collections::BTreeSet;

use virants_arena::Record;
use virants_virus::Overtime;

use crate::games::Played;

/// With fewer moves in common, two entrants may agree by chance.
const ENOUGH: u32 = 20;

/// For each entrant, its twins.
pub fn find(entrants: usize, games: &[Played], records: &[Record]) -> Vec<Vec<usize>> {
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
        let is_twin = |&other: &usize| other != one && agreements[one][other] >= Some(ENOUGH);
        let twins: Vec<usize> = (0..entrants).filter(is_twin).collect();
        if twins.is_empty() || is_greedy(one, games, records) { Vec::new() } else { twins }
    };
    (0..entrants).map(twins_of).collect()
}

/// Whether it always took the most cells that it could.
fn is_greedy(entrant: usize, games: &[Played], records: &[Record]) -> bool {
    let mut own = games.iter().zip(records).filter(|(played, _)| played.seats.contains(&entrant));
    own.all(|(played, record)| {
        let Ok(game) = record.game() else { return true };
        let mut replay = Overtime::new(game.at(0).expect("every game has a start"));
        game.moves().iter().enumerate().all(|(ply, &color)| {
            let gains = replay.gains();
            replay.play(color);
            let is_own = ply >= played.opening && played.mover(ply) == entrant;
            !is_own || gains.iter().all(|&gain| gain <= gains[color.index()])
        })
    })
}
