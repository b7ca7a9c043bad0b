//! The first half of a turn: where a native ant steps.

use virants_jobs::Stream;

use super::field::{Field, STAY};
use super::{Ant, Anthill, Moves, Place};

impl Anthill {
    /// Where an ant's kind takes it from its cell. A tick has drawn a `direction` for it already.
    #[inline]
    pub(super) fn native_move(&mut self, ant: Ant, from: Place, direction: Option<u8>) -> Place {
        let moves = self.kind(ant).moves;
        let seen = match moves {
            Moves::Stay => return from,
            Moves::Wander => None,
            Moves::Hunt | Moves::Flee => self.nearest_stranger(ant, from),
        };
        match seen {
            Some(stranger) => self.steer(from, stranger, moves),
            None => self.wander(from, direction),
        }
    }

    /// Any free neighbor, each with the same chance.
    fn wander(&mut self, from: Place, direction: Option<u8>) -> Place {
        match direction {
            Some(STAY) => from,
            Some(direction) => match self.step_with_no_draw(from, direction.into()) {
                Some(ahead) if self.field.is_open(ahead) => ahead,
                _ => detour(&self.field, from, direction.into(), self.state.stream.word()),
            },
            None => match &self.field.free_around(from)[..] {
                [] => from,
                free => free[self.state.stream.below(free.len())],
            },
        }
    }

    /// A step over an edge that wraps takes a word from the stream, except in a calm.
    #[inline]
    fn step_with_no_draw(&self, from: Place, direction: usize) -> Option<Place> {
        let shape = self.field.shape;
        if self.is_in_slow_calm() {
            shape.step(from, direction)
        } else {
            shape.step_within(from, direction)
        }
    }

    /// The free neighbor that is nearest to a stranger, or for one that flees, farthest.
    fn steer(&mut self, from: Place, stranger: Place, moves: Moves) -> Place {
        let distance = |&cell: &Place| self.field.shape.distance(cell, stranger);
        let mut free = self.field.free_around(from);
        let distances = free.iter().map(distance);
        let best = if moves == Moves::Hunt { distances.min() } else { distances.max() };
        free.retain(|cell| Some(distance(cell)) == best);
        self.pick(&free).unwrap_or(from)
    }

    /// One of some equal choices. A single one takes no draw.
    #[inline]
    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        let place = if choices.len() > 1 { self.state.stream.below(choices.len()) } else { 0 };
        choices.get(place).copied()
    }
}

/// Where a wanderer goes whose direction leads over the edge or to a cell that is not free.
///
/// Unless the edge wraps to a free cell, `word` picks among the free ones. Every free neighbor has
/// the same chance in both draws, so the choice is uniform.
#[cold]
pub(super) fn detour(field: &Field, from: Place, direction: usize, word: u64) -> Place {
    let wrapped = field.shape.step(from, direction).filter(|&cell| field.is_open(cell));
    wrapped.unwrap_or_else(|| {
        let free = field.free_around(from);
        free.get(Stream::scale(word, free.len())).copied().unwrap_or(from)
    })
}
