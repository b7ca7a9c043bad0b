//! The accelerator: draws are made in vector batches, and applied in order from a table.
//!
//! It has no precondition, and gives the very draws of [the plain stepper](super::draw), which it
//! calls on for the few that one word does not decide.

use std::ops::Range;

use virants_jobs::Stream;
use virants_simd::prefetch;

use super::draw::{Dice, Draw, FINE_BITS, STEPS};
use super::events::Events;
use super::{Model, Partners};

/// The draws in a batch.
pub(super) const BATCH: usize = 256;
/// A map with more cells is worth fetching ahead.
const CACHED_CELLS: usize = 1 << 20;
/// How many draws ahead it is fetched.
const AHEAD: usize = 32;
/// The draws that are applied between two tests of the loop.
const UNROLLED: usize = 8;
/// A band has an outcome for each pair of half bytes.
const PAIRS: u32 = 256;
/// No band and pair lead past this, so a lookup needs no check. Little of the table is in use.
const PLACES: usize = (1 << 16) + 17 * 256;
/// Marks a draw that is left to the plain stepper.
const UNDECIDED: u32 = u32::MAX;

/// Every outcome. The chances between two edges are a *band*, and all have the same effect.
#[derive(Clone, Debug)]
pub(super) struct Table {
    edges: Vec<u64>,
    /// Band 0 does nothing, and band `n` begins at the `n`th edge.
    outcomes: Box<[[u8; 2]; PLACES]>,
}

impl Table {
    pub fn new(events: &Events, species: usize) -> Self {
        let edges = events.edges();
        let mut outcomes = vec![[0; 2]; PLACES];
        for band in 0..=edges.len() {
            for own in 0..=species as u8 {
                for other in 0..=species as u8 {
                    let pair = [own, other];
                    let outcome = |edge: usize| events.outcome(edges[edge], pair);
                    outcomes[place(band as u32 * PAIRS, pair)] =
                        band.checked_sub(1).map_or(pair, outcome);
                }
            }
        }
        Self { edges, outcomes: outcomes.try_into().expect("it has that length") }
    }

    /// Makes the draws with these numbers.
    pub fn draw(&self, numbers: Range<u64>, dice: Dice, model: &Model, map: &mut [u8]) {
        virants_simd::dispatch!(_simd => self.draw_batches(numbers, dice, model, map));
    }

    #[inline(always)]
    fn draw_batches(&self, numbers: Range<u64>, dice: Dice, model: &Model, map: &mut [u8]) {
        let end = numbers.end;
        let mut batch = Draws { cells: [0; BATCH], partners: [0; BATCH], bands: [0; BATCH] };
        for first in numbers.step_by(BATCH) {
            let count = (end - first).min(BATCH as u64) as usize;
            let is_mixed = model.partners == Partners::All;
            if is_mixed || batch.fill(dice.words, first, model, &self.edges) {
                for at in 0..count {
                    if is_mixed || batch.bands[at] == UNDECIDED {
                        batch.put(at, dice.draw(model, first + at as u64), &self.edges);
                    }
                }
            }
            match map.len() > CACHED_CELLS {
                true => batch.apply::<true>(count, self, map),
                false => batch.apply::<false>(count, self, map),
            }
        }
    }
}

#[inline(always)]
fn place(band: u32, [own, other]: [u8; 2]) -> usize {
    usize::from(band as u16) + 16 * usize::from(own) + usize::from(other)
}

#[repr(align(64))]
struct Draws {
    cells: [u32; BATCH],
    partners: [u32; BATCH],
    /// Where each draw's band begins in the table.
    bands: [u32; BATCH],
}

impl Draws {
    /// Makes the draws from number `first` on, and tells whether any is left [`UNDECIDED`].
    #[inline(always)]
    fn fill(&mut self, words: Stream, first: u64, model: &Model, edges: &[u64]) -> bool {
        let (mut lows, mut highs) = ([0; BATCH], [0; BATCH]);
        let mut words = words.skip(first);
        for at in 0..BATCH {
            let word = words.word();
            (lows[at], highs[at]) = (word as u32, (word >> 32) as u32);
        }
        self.bands = [PAIRS; BATCH];
        for edge in &edges[1..] {
            let edge = (edge >> FINE_BITS) as u32;
            for (band, high) in self.bands.iter_mut().zip(highs) {
                let passed = band.saturating_add(if high >> 3 > edge { PAIRS } else { 0 });
                *band = if high >> 3 == edge { UNDECIDED } else { passed };
            }
        }
        let (rows, cols, area) = (model.rows, model.cols, model.area() as u32);
        let (unfair_words, last_direction) = (model.unfair_words(), model.directions() as u32 - 1);
        let mut highest = 0;
        for at in 0..BATCH {
            let scaled = u64::from(lows[at]) * u64::from(area);
            let cell = (scaled >> 32) as u32;
            // What is left of the word once it has given the row.
            let rest = lows[at].wrapping_mul(rows);
            let col = ((u64::from(rest) * u64::from(cols)) >> 32) as u32;
            let [down, right] = step(highs[at] & last_direction);
            let leaves_row = col.wrapping_add_signed(right) >= cols;
            let rows_down = if leaves_row { down - right } else { down };
            let beside = cell.wrapping_add_signed(rows_down * cols as i32 + right);
            let around = beside.min(beside.wrapping_add(area)).min(beside.wrapping_sub(area));
            let leaves_map = leaves_row | (around != beside);
            let is_void = (leaves_map & !model.torus) | (around == cell);
            let band = if is_void { 0 } else { self.bands[at] };
            self.cells[at] = cell;
            self.partners[at] = around;
            self.bands[at] = if (scaled as u32) < unfair_words { UNDECIDED } else { band };
            highest = highest.max(self.bands[at]);
        }
        highest == UNDECIDED
    }

    fn put(&mut self, at: usize, Draw { cell, partner, chance }: Draw, edges: &[u64]) {
        let band = edges.partition_point(|&edge| edge <= chance) as u32;
        self.cells[at] = cell as u32;
        self.partners[at] = partner.unwrap_or(cell) as u32;
        self.bands[at] = if partner.is_some() { band * PAIRS } else { 0 };
    }

    /// Applies the first `count` draws, and with `FETCH`, starts to load the cells of later ones.
    #[inline(never)]
    fn apply<const FETCH: bool>(&self, count: usize, table: &Table, map: &mut [u8]) {
        let outcomes = &*table.outcomes;
        let mut apply_one = |at: usize| {
            if FETCH {
                prefetch(map, self.cells[(at + AHEAD) % BATCH] as usize);
                prefetch(map, self.partners[(at + AHEAD) % BATCH] as usize);
            }
            let (cell, partner) = (self.cells[at] as usize, self.partners[at] as usize);
            [map[cell], map[partner]] = outcomes[place(self.bands[at], [map[cell], map[partner]])];
        };
        if count < BATCH {
            return (0..count).for_each(apply_one);
        }
        for first in (0..BATCH).step_by(UNROLLED) {
            (0..UNROLLED).for_each(|offset| apply_one(first + offset));
        }
    }
}

/// [`STEPS`] without a load: each part of it is packed in a word, at 2 bits a direction.
#[inline(always)]
fn step(direction: u32) -> [i32; 2] {
    const PACKED: [i32; 2] = {
        let (mut packed, mut direction) = ([0; 2], 0);
        while direction < STEPS.len() {
            packed[0] |= (STEPS[direction].0 & 3) << (30 - 2 * direction);
            packed[1] |= (STEPS[direction].1 & 3) << (30 - 2 * direction);
            direction += 1;
        }
        packed
    };
    [PACKED[0] << (2 * direction) >> 30, PACKED[1] << (2 * direction) >> 30]
}
