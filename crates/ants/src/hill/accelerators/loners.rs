//! The shortcut for many ants thinly spread over a big map.
//!
//! Each ant draws its direction. One that is three steps from every other, before that move and
//! after it, can neither meet nor block one in this tick, so its place in the order has no effect.
//! Such *loners* move first, in the order of the map, which is kind to the caches. The others keep
//! their directions and take their turns in random order, so the distribution is exactly that of
//! an ordinary tick.

use std::hint::select_unpredictable;

use virants_jobs::Stream;
use virants_simd::prefetch;

use crate::hill::colony::Colony;
use crate::hill::field::{ANT, Columns, Field, NOWHERE, STAY, Spot};
use crate::hill::plain::{Tick, shuffle};
use crate::memory::AHEAD;
use crate::{Ant, Neighbors};

/// Denser colonies have too few loners, and smaller ones stay in the cache anyway.
const MIN_CELLS_PER_ANT: u64 = 17;
const MIN_ANTS: usize = 64;
/// The ants drift out of the map's order, and are sorted again after this many ticks.
const SORTED_TICKS: u64 = 128;
/// The dead stay on the roster until they are one part in this many.
const DEAD_PARTS: usize = 16;
/// The ants that are looked at before any of them moves.
const BLOCK: usize = 128;
/// Marks that take more than this are worth fetching ahead.
const CACHED_BYTES: usize = 1 << 20;

/// The colony's own record of where a loner is, and of who is on its cell, is out of date until the
/// next [`report`](Self::report).
#[derive(Clone, Debug, Default)]
pub(crate) struct Loners {
    /// The living and some who died lately, by their place on the map. Empty while it stands down.
    pub roster: Vec<Ant>,
    /// The spot of each ant on the roster. Empty after a report.
    spots: Vec<Spot>,
    /// The places on the roster of those who were not loners in the last tick.
    others: Vec<u32>,
    /// Those ants, with their directions.
    turns: Vec<(Ant, u8)>,
}

impl Loners {
    /// The precondition: many ants all wander, thinly spread over a big map, which has no walls.
    #[inline(always)]
    pub(super) fn apply_to(Colony { field, ants, settings, .. }: &Colony) -> bool {
        field.columns.is_some()
            && ants.census.all_wander()
            && (MIN_ANTS..=(settings.area() / MIN_CELLS_PER_ANT) as usize)
                .contains(&ants.population)
    }

    /// Moves the loners, begins a tick for the others, and returns how many moved.
    pub(super) fn begin_tick(&mut self, colony: &mut Colony, tick: &mut Tick) -> u64 {
        self.update_roster(colony);
        let directions = Stream::new(colony.stream.word());
        match colony.settings.neighbors {
            Neighbors::Four => self.sift::<4>(&mut colony.field, directions),
            Neighbors::Eight => self.sift::<8>(&mut colony.field, directions),
        }
        let Self { spots, others, turns, .. } = self;
        for (turn, (&at, &(ant, _))) in others.iter().zip(&*turns).enumerate() {
            if let Some(&later) = others.get(turn + AHEAD) {
                prefetch(&colony.ants.spots, turns[turn + AHEAD].0.index());
                colony.field.marks.prefetch(spots[later as usize] as usize);
            }
            colony.ants.spots[ant.index()] = spots[at as usize];
            colony.field.marks.register(spots[at as usize] as usize, ant);
        }
        shuffle(turns, &mut colony.stream);
        tick.order.clear();
        tick.order.extend(turns.iter().map(|turn| turn.0));
        tick.ways.extend(turns.drain(..).map(|turn| turn.1));
        tick.begin_in_order(colony);
        let moved = (colony.ants.population - others.len()) as u64;
        colony.turns += moved;
        moved
    }

    /// Goes back to ticks in which every ant is in the order.
    #[inline(always)]
    pub(super) fn stand_down(&mut self, colony: &mut Colony, tick: &mut Tick) {
        if !self.roster.is_empty() {
            self.report(colony);
            tick.order = std::mem::take(&mut self.roster);
        }
    }

    /// Takes note of ants that have been born.
    pub fn enlist(&mut self, newborn: impl Iterator<Item = Ant>) {
        if !self.roster.is_empty() {
            self.roster.extend(newborn);
        }
    }

    fn update_roster(&mut self, colony: &mut Colony) {
        if self.roster.is_empty() || colony.tick.is_multiple_of(SORTED_TICKS) {
            self.report(colony);
            let spots = &colony.ants.spots;
            let key = |ant: Ant| u64::from(spots[ant.index()]) << 32 | u64::from(ant.0);
            let mut keys: Vec<_> = colony.ants.living().map(key).collect();
            keys.sort_unstable();
            let parts = |&key: &u64| ((key >> 32) as Spot, Ant(key as u32));
            (self.spots, self.roster) = keys.iter().map(parts).unzip();
        }
        let ants = &colony.ants;
        let Self { roster, spots, others, .. } = self;
        if spots.is_empty() {
            spots.extend(roster.iter().map(|ant| ants.spots[ant.index()]));
        }
        for (turn, &at) in others.iter().enumerate() {
            if let Some(&later) = others.get(turn + AHEAD) {
                prefetch(&ants.spots, roster[later as usize].index());
            }
            spots[at as usize] = ants.spots[roster[at as usize].index()];
        }
        others.clear();
        if spots.len() - ants.population > spots.len() / DEAD_PARTS {
            let mut kept = 0;
            for at in 0..spots.len() {
                (spots[kept], roster[kept]) = (spots[at], roster[at]);
                kept += usize::from(spots[at] != NOWHERE);
            }
            spots.truncate(kept);
            roster.truncate(kept);
        }
    }

    /// The inner loop. It looks around many ants before it moves any, so that the loads overlap.
    ///
    /// A later ant sees an earlier loner only where it went, but that loner has kept clear of it.
    #[inline(never)]
    fn sift<const WAYS: usize>(&mut self, field: &mut Field, mut directions: Stream) {
        // A copy on the stack is not read again after each write to the marks.
        let columns = Columns::clone(field.columns.as_ref().expect("the map is big"));
        let mut marks = field.marks.view::<true>();
        let Self { roster, spots, others, turns } = self;
        for (first, spots) in (0..).step_by(BLOCK).zip(spots.chunks_mut(BLOCK)) {
            let drawn = draw::<WAYS>(&mut directions);
            let mut ways = [0; BLOCK];
            let mut staying = [0u8; 256];
            let mut count = 0u8;
            for (at, &spot) in (0..BLOCK).zip(&*spots) {
                let way = drawn[at] % WAYS as u8;
                let alone = columns.is_alone(marks.bytes(), spot as usize, way.into());
                ways[at] = select_unpredictable(alone, way, STAY);
                staying[usize::from(count)] = at as u8;
                count += u8::from(!alone);
            }
            if marks.bytes().len() > CACHED_BYTES {
                spots
                    .iter()
                    .for_each(|&spot| prefetch(marks.bytes(), columns.ahead(spot as usize)));
            }
            for (spot, &way) in spots.iter_mut().zip(&ways) {
                let from = *spot as usize;
                *spot = columns.step(from, way.into()) as Spot;
                marks.flip(from, ANT);
            }
            // Apart from the loop above, since a step often stays within one byte.
            spots.iter().for_each(|&spot| marks.flip(spot as usize, ANT));
            for at in staying[..count.into()].iter().map(|&at| usize::from(at)) {
                if spots[at] != NOWHERE {
                    others.push((first + at) as u32);
                    turns.push((roster[first + at], drawn[at]));
                }
            }
        }
    }

    /// Brings the colony's own records up to date.
    pub fn report(&mut self, colony: &mut Colony) {
        let Self { roster, spots, others, .. } = self;
        others.drain(..).for_each(|at| spots[at as usize] = NOWHERE);
        for (at, (&ant, &spot)) in roster.iter().zip(&*spots).enumerate() {
            if let Some(&later) = spots.get(at + AHEAD) {
                prefetch(&colony.ants.spots, roster[at + AHEAD].index());
                colony.field.marks.prefetch(later as usize);
            }
            if spot != NOWHERE {
                colony.ants.spots[ant.index()] = spot;
                colony.field.marks.register(spot as usize, ant);
            }
        }
        spots.clear();
    }
}

/// A block's directions. Each byte of a word gives as many as it holds.
#[inline(always)]
fn draw<const WAYS: usize>(stream: &mut Stream) -> [u8; BLOCK] {
    let mut ways = [0; BLOCK];
    let bits = WAYS.ilog2() as usize;
    for words in ways.as_chunks_mut().0.chunks_mut(8 / bits) {
        let word = stream.word();
        for (shift, bytes) in (0..).step_by(bits).zip(words) {
            *bytes = (word >> shift & u64::from_le_bytes([WAYS as u8 - 1; 8])).to_le_bytes();
        }
    }
    ways
}

#[test]
fn no_two_directions_of_a_block_are_tied_together() {
    fn check<const WAYS: usize>() {
        let mut stream = Stream::new(1);
        let blocks: Vec<_> = (0..4096).map(|_| draw::<WAYS>(&mut stream)).collect();
        for (one, other) in (0..BLOCK).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let mut counts = [[0usize; WAYS]; WAYS];
            blocks.iter().for_each(|it| counts[usize::from(it[one])][usize::from(it[other])] += 1);
            let mean = blocks.len() / (WAYS * WAYS);
            assert!(counts.as_flattened().iter().all(|n| n.abs_diff(mean) < 6 * mean.isqrt()));
        }
    }
    check::<4>();
    check::<8>();
}
