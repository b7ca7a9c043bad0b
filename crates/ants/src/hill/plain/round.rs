//! One round of rock, scissors, paper: it is logged, and its losers are put out.

use arrayvec::ArrayVec;

use crate::hill::colony::{Colony, Defeat};
use crate::{Ant, Round, Throw};

/// A round between two rivals. It tells whether one has lost.
#[inline(always)]
pub(crate) fn duel(colony: &mut Colony, ants: [Ant; 2], throws: [Throw; 2]) -> bool {
    colony.log.rounds.push(Round { tick: colony.tick, ants, throws });
    if throws[0] == throws[1] {
        return false;
    }
    let winner = usize::from(throws[1].prey() == throws[0]);
    put_out(colony, ants[1 - winner], &[ants[winner]]);
    true
}

/// A round among more. It tells whether a sign has won, which takes exactly two signs.
pub(super) fn brawl(colony: &mut Colony, ring: &[Ant], throws: &[Throw]) -> bool {
    for one in 0..ring.len() {
        for other in one + 1..ring.len() {
            let ants = [ring[one], ring[other]];
            if colony.ants.are_rivals(ants[0], ants[1]) {
                let throws = [throws[one], throws[other]];
                colony.log.rounds.push(Round { tick: colony.tick, ants, throws });
            }
        }
    }
    let Some(winning) = Throw::winning(throws) else { return false };
    let throwers_of = |sign| {
        ring.iter().zip(throws).filter(move |(_, throw)| **throw == sign).map(|(&ant, _)| ant)
    };
    for loser in throwers_of(winning.prey()) {
        let winners: ArrayVec<Ant, 8> =
            throwers_of(winning).filter(|&winner| colony.ants.are_rivals(winner, loser)).collect();
        if !winners.is_empty() {
            put_out(colony, loser, &winners);
        }
    }
    true
}

#[inline(always)]
fn put_out(colony: &mut Colony, loser: Ant, winners: &[Ant]) {
    let ants = &mut colony.ants;
    let grave = ants.spots[loser.index()];
    for &winner in winners {
        ants.defeats.push(Defeat { tick: colony.tick, winner, loser, grave });
    }
    if ants.hooks(loser).destroy {
        ants.untold.push(loser);
    }
    colony.remove(loser);
}
