//! The shortcut for a few ants far apart.
//!
//! Two ants `d` steps apart cannot meet or block each other for `(d - 2) / 2` ticks. In such a
//! calm the order of turns has no effect, so each ant can walk all of it alone, and the
//! distribution is exactly that of ordinary ticks. An ant's steps are read from a fixed place in
//! a stream, so a calm taken tick by tick ends where one taken whole does.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use virants_jobs::Stream;

use crate::hill::field::Shape;
use crate::{Anthill, Neighbors, Place};

/// With more ants, comparing all pairs costs more than the ticks it saves.
const MAX_ANTS: usize = 12;
/// A shorter calm is not worth its bookkeeping.
const MIN_TICKS: u32 = 2;
/// After a failed look, ordinary ticks to wait before the next.
const PATIENCE: u64 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Calm {
    stream: Stream,
    pub walked: u32,
    pub length: u32,
    next_look: u64,
}

impl Shape {
    /// How many directions one word holds.
    pub(crate) fn steps_per_word(&self) -> u32 {
        if self.neighbors == Neighbors::Four { 32 } else { 21 }
    }

    /// For how many ticks ants at these places cannot affect each other.
    #[inline(always)]
    pub(crate) fn calm_ticks(&self, places: &[Place]) -> u32 {
        let mut nearest = u32::MAX;
        for (at, &one) in places.iter().enumerate() {
            for &other in &places[..at] {
                nearest = nearest.min(self.distance(one, other));
            }
        }
        (nearest.saturating_sub(2) / 2).min(self.steps_per_word())
    }
}

impl Anthill {
    /// The precondition: a few ants all wander, with no wall in their way, and a look is due.
    #[inline(always)]
    pub(super) fn may_be_calm(&self) -> bool {
        self.state.tick >= self.state.calm.next_look
            && self.population <= MAX_ANTS
            && self.census.all_wander()
            && self.state.walls.is_none()
    }

    /// Takes up to `max_ticks` calm ticks, and tells whether it took any.
    #[inline(always)]
    pub(super) fn walk_calmly(&mut self, max_ticks: u64) -> bool {
        virants_simd::dispatch!(_simd => self.try_calm(max_ticks))
    }

    /// It has no vectors, but is built for each level to get the CPU's instruction for counting bits.
    #[inline(always)]
    fn try_calm(&mut self, max_ticks: u64) -> bool {
        let (shape, state) = (self.field.shape, &mut self.state);
        let mut places: ArrayVec<Place, MAX_ANTS> =
            state.order.iter().map(|ant| shape.place(state.spots[ant.index()])).collect();
        let (first_tick, calm) = (state.tick, &mut state.calm);
        let last_tick = first_tick + max_ticks.min(1 << 14);
        while state.tick < last_tick {
            if calm.walked == calm.length {
                let length = shape.calm_ticks(&places);
                if length < MIN_TICKS {
                    *calm = Calm { next_look: state.tick + PATIENCE, ..Calm::default() };
                    break;
                }
                *calm =
                    Calm { stream: Stream::new(state.stream.word()), length, ..Calm::default() };
            }
            let ticks = u64::from(calm.length - calm.walked).min(last_tick - state.tick) as u32;
            for (slot, place) in (0..).zip(&mut places) {
                *place = calm.walk(&shape, slot, *place, ticks);
            }
            calm.walked += ticks;
            state.tick += u64::from(ticks);
        }
        state.order.iter().for_each(|ant| self.field.leave(state.spots[ant.index()]));
        for (ant, &place) in state.order.iter().zip(&places) {
            state.spots[ant.index()] = shape.spot(place);
            self.field.enter(shape.spot(place), *ant);
        }
        state.turns += (state.tick - first_tick) * places.len() as u64;
        state.tick > first_tick
    }
}

impl Calm {
    /// Where the ant in a slot of the order is after its next `ticks` steps.
    #[inline(always)]
    fn walk(&self, shape: &Shape, slot: u64, mut place: Place, ticks: u32) -> Place {
        let word = self.stream.word_at(64 * slot);
        let (mut step, end) = (self.walked, self.walked + ticks);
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
