//! The shortcut for a few ants far apart.
//!
//! Two ants `d` steps apart cannot meet or block each other for `(d - 2) / 2` ticks. In such a
//! calm the order of turns has no effect, so each ant can walk all of it alone, and the
//! distribution is exactly that of ordinary ticks. An ant's steps are read from a fixed place in
//! a stream, so a calm taken tick by tick ends where one taken whole does.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use virants_jobs::Stream;

use crate::hill::colony::Colony;
use crate::hill::field::Shape;
use crate::{Ant, Neighbors, Place};

/// With more ants, comparing all pairs costs more than the ticks it saves.
const MAX_ANTS: usize = 12;
/// A shorter calm is not worth its bookkeeping.
const MIN_TICKS: u32 = 2;
/// After a failed look, ordinary ticks to wait before the next.
const PATIENCE: u64 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Calm {
    stream: Stream,
    walked: u32,
    length: u32,
    next_look: u64,
}

/// How many directions one word holds.
fn steps_per_word(shape: &Shape) -> u32 {
    if shape.neighbors == Neighbors::Four { 32 } else { 21 }
}

/// For how many ticks ants at these places cannot affect each other.
#[inline(always)]
fn calm_ticks(shape: &Shape, places: &[Place]) -> u32 {
    let mut nearest = u32::MAX;
    for (at, &one) in places.iter().enumerate() {
        for &other in &places[..at] {
            nearest = nearest.min(shape.distance(one, other));
        }
    }
    (nearest.saturating_sub(2) / 2).min(steps_per_word(shape))
}

impl Calm {
    /// The precondition: a few ants all wander, with no wall in their way, and a look is due.
    #[inline(always)]
    pub(super) fn applies_to(&self, colony: &Colony) -> bool {
        colony.tick >= self.next_look
            && colony.ants.population <= MAX_ANTS
            && colony.ants.census.all_wander()
            && colony.walls.is_none()
    }

    /// Takes up to `max_ticks` calm ticks of the living, and tells whether it took any.
    #[inline(always)]
    pub(super) fn take_ticks(&mut self, colony: &mut Colony, ants: &[Ant], max_ticks: u64) -> bool {
        // It has no vectors, but each level's build gets the CPU's instruction for counting bits.
        virants_simd::dispatch!(_simd => self.try_ticks(colony, ants, max_ticks))
    }

    /// Ends any calm, since an ant has come, gone or moved out of turn.
    pub fn disturb(&mut self) {
        *self = Self::default();
    }

    pub fn is_sound(&self, shape: &Shape) -> bool {
        self.walked <= self.length && self.length <= steps_per_word(shape)
    }

    #[inline(always)]
    fn try_ticks(&mut self, colony: &mut Colony, ants: &[Ant], max_ticks: u64) -> bool {
        let shape = colony.field.shape;
        let spots = &mut colony.ants.spots;
        let mut places: ArrayVec<Place, MAX_ANTS> =
            ants.iter().map(|ant| shape.place(spots[ant.index()])).collect();
        let first_tick = colony.tick;
        let last_tick = first_tick + max_ticks.min(1 << 14);
        while colony.tick < last_tick {
            if self.walked == self.length {
                let length = calm_ticks(&shape, &places);
                if length < MIN_TICKS {
                    *self = Self { next_look: colony.tick + PATIENCE, ..Self::default() };
                    break;
                }
                *self =
                    Self { stream: Stream::new(colony.stream.word()), length, ..Self::default() };
            }
            let ticks = u64::from(self.length - self.walked).min(last_tick - colony.tick) as u32;
            for (slot, place) in (0..).zip(&mut places) {
                *place = self.walk(&shape, slot, *place, ticks);
            }
            self.walked += ticks;
            colony.tick += u64::from(ticks);
        }
        ants.iter().for_each(|ant| colony.field.leave(spots[ant.index()]));
        for (ant, &place) in ants.iter().zip(&places) {
            spots[ant.index()] = shape.spot(place);
            colony.field.enter(shape.spot(place), *ant);
        }
        colony.turns += (colony.tick - first_tick) * places.len() as u64;
        colony.tick > first_tick
    }

    /// Where the ant in a slot of the order is after its next `ticks` steps.
    #[inline(always)]
    fn walk(&self, shape: &Shape, slot: u64, mut place: Place, ticks: u32) -> Place {
        let word = self.stream.word_at(64 * slot);
        let mut step = self.walked;
        let end = step + ticks;
        while step < end {
            let way = if shape.neighbors == Neighbors::Four {
                let (row, col) = place;
                let room = row.min(col).min(shape.rows - 1 - row).min(shape.cols - 1 - col);
                let leap = room.min(end - step);
                if leap > 0 {
                    // No edge is in reach, so only the count of each kind of step matters.
                    let mask = (1 << leap) - 1;
                    let sums = (word >> step & mask).count_ones();
                    let differences = (word >> (32 + step) & mask).count_ones();
                    place = (row + sums + differences - leap, col + sums - differences);
                    step += leap;
                    continue;
                }
                word >> step & 1 | word >> (31 + step) & 2
            } else {
                word >> (3 * step) & 7
            };
            step += 1;
            place = shape.step(place, way as usize).unwrap_or_else(|| {
                let open: ArrayVec<Place, 8> = shape.around(place).collect();
                let second_draw = self.stream.word_at(64 * slot + u64::from(step));
                open.get(Stream::scale(second_draw, open.len())).copied().unwrap_or(place)
            });
        }
        place
    }
}
