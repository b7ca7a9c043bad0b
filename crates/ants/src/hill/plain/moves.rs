//! The first half of a turn: where a native ant steps.

use virants_jobs::Stream;

use super::sight::nearest_stranger;
use crate::hill::colony::Colony;
use crate::hill::field::{Field, STAY};
use crate::{Ant, Moves, Place};

/// The direction that a wanderer tries first in a tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heading {
    pub direction: u8,
    /// It is known to lead to a free cell, so even a step over the edge needs no second draw.
    pub is_clear: bool,
}

/// Where an ant's kind takes it from its cell. Outside a tick it has no heading.
#[inline]
pub(super) fn native_move(
    colony: &mut Colony,
    ant: Ant,
    from: Place,
    heading: Option<Heading>,
) -> Place {
    let moves = colony.ants.kind(ant).moves;
    let seen = match moves {
        Moves::Stay => return from,
        Moves::Wander => None,
        Moves::Hunt | Moves::Flee => nearest_stranger(colony, ant, from),
    };
    match seen {
        Some(stranger) => steer(colony, from, stranger, moves),
        None => wander(colony, from, heading),
    }
}

/// Any free neighbor, each with the same chance.
fn wander(
    Colony { field, stream, .. }: &mut Colony,
    from: Place,
    heading: Option<Heading>,
) -> Place {
    let Some(Heading { direction, is_clear }) = heading else {
        return match &field.free_around(from)[..] {
            [] => from,
            free => free[stream.below(free.len())],
        };
    };
    if direction == STAY {
        return from;
    }
    let ahead = match is_clear {
        true => field.shape.step(from, direction.into()),
        false => field.shape.step_within(from, direction.into()),
    };
    let free_ahead = ahead.filter(|&cell| field.is_open(cell));
    free_ahead.unwrap_or_else(|| detour(field, from, direction.into(), stream.word()))
}

/// The free neighbor that is nearest to a stranger, or for one that flees, farthest.
fn steer(colony: &mut Colony, from: Place, stranger: Place, moves: Moves) -> Place {
    let distance = |&cell: &Place| colony.field.shape.distance(cell, stranger);
    let mut free = colony.field.free_around(from);
    let distances = free.iter().map(distance);
    let best = if moves == Moves::Hunt { distances.min() } else { distances.max() };
    free.retain(|cell| Some(distance(cell)) == best);
    colony.pick(&free).unwrap_or(from)
}

/// Where a wanderer goes whose direction leads over the edge or to a cell that is not free.
///
/// Unless the edge wraps to a free cell, `word` picks among the free ones. Every free neighbor has
/// the same chance in both draws, so the choice is uniform.
#[cold]
pub(crate) fn detour(field: &Field, from: Place, direction: usize, word: u64) -> Place {
    let wrapped = field.shape.step(from, direction).filter(|&cell| field.is_open(cell));
    wrapped.unwrap_or_else(|| {
        let free = field.free_around(from);
        free.get(Stream::scale(word, free.len())).copied().unwrap_or(from)
    })
}
