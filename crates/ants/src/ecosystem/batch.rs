//! The accelerator: draws are made in vector batches, and applied in order from a table.
//!
//! It gives the very draws of [the plain stepper](super::draw), which it calls on for the few that
//! one word does not decide. While it works, each cell holds a *code*, which tells its zone as well
//! as its value, or that it is a wall. So walls and zones cost no more than a larger table.

use std::ops::Range;

use virants_simd::prefetch;

use super::draw::{Dice, Draw, FINE_BITS, unfair_words};
use super::events::Events;
use super::terrain::{Partners, STEPS, Terrain};

/// The draws in a batch.
pub(super) const BATCH: usize = 128;
/// Each edge is compared with every draw, so with more the plain stepper is as quick.
const MAX_EDGES: usize = 128;
/// The table has a place for every 16-bit index, so a lookup needs no check. Few are in use.
const PLACES: usize = 1 << 16;
/// A map with more cells is worth fetching ahead.
const CACHED_CELLS: usize = 1 << 20;
/// The batches that are in hand at once.
const RING: usize = 2;
/// The draws that are applied between two tests of the loop.
const UNROLLED: usize = 8;

/// Every outcome. The chances between two edges are a *band*, and all have the same effect.
#[derive(Clone, Debug)]
pub(super) struct Table {
    edges: Vec<u64>,
    /// How many codes there are. The last is a wall's.
    codes: usize,
    /// By band, then by the cell's code, then by its partner's.
    outcomes: Box<[[u8; 2]; PLACES]>,
    /// What each cell's code adds to its value. It is empty if that is nothing.
    offsets: Vec<u8>,
}

impl Table {
    /// The precondition: the edges are few, and every outcome fits in the table.
    pub fn new(events: &Events, terrain: &Terrain, species: usize) -> Option<Self> {
        let edges = events.edges();
        let per_zone = species as u8 + 1;
        let wall = u8::try_from(events.zones.len() * usize::from(per_zone)).ok()?;
        let codes = usize::from(wall) + 1;
        if edges.len() > MAX_EDGES || edges.len() * codes * codes > PLACES {
            return None;
        }
        let outcome = |chance: u64, own: u8, other: u8| {
            if own == wall {
                return [own, other];
            }
            let partner = (other != wall).then_some(other % per_zone);
            let after = events.outcome((own / per_zone).into(), chance, own % per_zone, partner);
            let in_zone_of = |code: u8, value: u8| code / per_zone * per_zone + value;
            [in_zone_of(own, after.0), after.1.map_or(wall, |value| in_zone_of(other, value))]
        };
        let mut outcomes = Vec::new();
        for &chance in &edges {
            for own in 0..=wall {
                outcomes.extend((0..=wall).map(|other| outcome(chance, own, other)));
            }
        }
        let offset =
            |cell| if terrain.is_wall(cell) { wall } else { terrain.zone(cell) as u8 * per_zone };
        let has_offsets = terrain.walls.is_some() || events.zones.len() > 1;
        let offsets =
            if has_offsets { (0..terrain.area()).map(offset).collect() } else { Vec::new() };
        outcomes.resize(PLACES, [0; 2]);
        Some(Self { edges, codes, outcomes: outcomes.try_into().ok()?, offsets })
    }

    /// Makes the draws with these numbers, which are whole batches.
    pub fn draw(&self, numbers: Range<u64>, dice: Dice, terrain: &Terrain, map: &mut Vec<u8>) {
        map.iter_mut().zip(&self.offsets).for_each(|(cell, offset)| *cell += offset);
        // A wall after the last cell stands in for the partner of a draw that has none.
        map.push((self.codes - 1) as u8);
        virants_simd::dispatch!(_simd => match map.len() > CACHED_CELLS {
            true => self.draw_batches::<true>(numbers, dice, terrain, map),
            false => self.draw_batches::<false>(numbers, dice, terrain, map),
        });
        map.pop();
        map.iter_mut().zip(&self.offsets).for_each(|(cell, offset)| *cell -= offset);
    }

    /// The outcomes in a band.
    #[inline(always)]
    fn band_size(&self) -> u32 {
        (self.codes * self.codes) as u32
    }

    /// Making draws keeps the vector units busy, and applying them the others. So the batches are
    /// small, and each is made a few before it is applied: the processor then does both at once.
    #[inline(always)]
    fn draw_batches<const FETCH: bool>(
        &self,
        numbers: Range<u64>,
        dice: Dice,
        terrain: &Terrain,
        map: &mut [u8],
    ) {
        let mut ring = [Draws { cells: [0; BATCH], partners: [0; BATCH], bands: [0; BATCH] }; RING];
        let is_mixed = terrain.partners == Partners::All;
        let unfair_words = unfair_words(terrain);
        let batches = ((numbers.end - numbers.start) / BATCH as u64) as usize;
        for made in 0..batches + RING - 1 {
            let first = numbers.start + (made * BATCH) as u64;
            let batch = &mut ring[made % RING];
            if is_mixed {
                batch.fill_plainly(0..BATCH, first, dice, terrain, self);
            } else {
                batch.fill(first, dice, terrain, unfair_words, self);
            }
            if made + 1 >= RING {
                ring[(made + 1) % RING].apply::<FETCH>(&ring[made % RING], self, map);
            }
        }
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Draws {
    cells: [u32; BATCH],
    partners: [u32; BATCH],
    /// Where each draw's band begins in the table.
    bands: [u32; BATCH],
}

impl Draws {
    /// Makes the draws from number `first` on.
    ///
    /// Each of its loops is kept short, so that it becomes vector code whose turns overlap.
    #[inline(always)]
    fn fill(
        &mut self,
        first: u64,
        dice: Dice,
        terrain: &Terrain,
        unfair_words: u32,
        table: &Table,
    ) {
        let mut lows = [0; BATCH];
        let mut highs = [0; BATCH];
        for (at, &word) in dice.words.skip(first).words::<BATCH>().iter().enumerate() {
            lows[at] = word as u32;
            highs[at] = (word >> 32) as u32;
        }
        let is_any_unfair = self.find_cells(&lows, &highs, terrain) < unfair_words;
        let is_any_on_edge = self.find_bands(&highs, table);
        if is_any_on_edge {
            self.fill_plainly(0..BATCH, first, dice, terrain, table);
        } else if is_any_unfair {
            // On a big map many batches have such a word, so the other draws are kept.
            let area = terrain.area() as u32;
            let unfair = (0..BATCH).filter(|&at| lows[at].wrapping_mul(area) < unfair_words);
            self.fill_plainly(unfair, first, dice, terrain, table);
        }
    }

    /// Returns the least that is left of a word once it has given its cell.
    #[inline(always)]
    fn find_cells(&mut self, lows: &[u32; BATCH], highs: &[u32; BATCH], terrain: &Terrain) -> u32 {
        let Terrain { rows, cols, torus, .. } = *terrain;
        let area = rows * cols;
        let mut least_rest = u32::MAX;
        let mut columns = [0; BATCH];
        for at in 0..BATCH {
            self.cells[at] = high_half(lows[at], area);
            least_rest = least_rest.min(lows[at].wrapping_mul(area));
            // What is left of the word once it has given the row.
            columns[at] = high_half(lows[at].wrapping_mul(rows), cols);
        }
        match torus && rows > 1 && cols > 1 {
            true => self.find_partners::<false>(&columns, highs, terrain),
            false => self.find_partners::<true>(&columns, highs, terrain),
        }
        least_rest
    }

    /// Without `MAY_BE_VOID`, every step is known to lead to another cell.
    #[inline(always)]
    fn find_partners<const MAY_BE_VOID: bool>(
        &mut self,
        columns: &[u32; BATCH],
        highs: &[u32; BATCH],
        terrain: &Terrain,
    ) {
        let Terrain { rows, cols, torus, .. } = *terrain;
        let area = rows * cols;
        let last_direction = terrain.directions() as u32 - 1;
        let edge_mask = if torus { 0 } else { u32::MAX };
        for at in 0..BATCH {
            let cell = self.cells[at];
            let [down, right] = step(highs[at] & last_direction);
            let leaves_row = columns[at].wrapping_add_signed(right) >= cols;
            let back = if leaves_row { right * cols as i32 } else { 0 };
            let beside = cell.wrapping_add_signed(down * cols as i32 + right - back);
            let around = beside.min(beside.wrapping_add(area)).min(beside.wrapping_sub(area));
            // With an edge, any wrapping makes a step void. On a torus, only a return to the cell does.
            let wrapped = (around ^ beside) | u32::from(leaves_row);
            let partner = if wrapped & edge_mask != 0 { cell } else { around };
            let partner = if partner == cell { area } else { partner };
            self.partners[at] = if MAY_BE_VOID { partner } else { around };
        }
    }

    /// Tells whether any chance is too near an edge for its first bits to give its band.
    #[inline(always)]
    fn find_bands(&mut self, highs: &[u32; BATCH], table: &Table) -> bool {
        let band_size = table.band_size();
        let mut ties = 0;
        self.bands = [0; BATCH];
        for edge in &table.edges[1..] {
            let edge = (edge >> FINE_BITS) as i32;
            for (band, high) in self.bands.iter_mut().zip(highs) {
                let chance = (high >> 3) as i32;
                *band += if chance > edge { band_size } else { 0 };
                ties += u32::from(chance == edge);
            }
        }
        ties > 0
    }

    /// Makes the draws at some places of the batch.
    #[inline(never)]
    fn fill_plainly(
        &mut self,
        places: impl Iterator<Item = usize>,
        first: u64,
        dice: Dice,
        terrain: &Terrain,
        table: &Table,
    ) {
        for at in places {
            let Draw { cell, partner, chance } = dice.draw(terrain, first + at as u64);
            let band = table.edges[1..].partition_point(|&edge| edge <= chance) as u32;
            self.cells[at] = cell as u32;
            self.partners[at] = partner.unwrap_or(terrain.area()) as u32;
            self.bands[at] = band * table.band_size();
        }
    }

    /// With `FETCH`, it also starts to load the cells of a later batch.
    #[inline(always)]
    fn apply<const FETCH: bool>(&self, later: &Self, table: &Table, map: &mut [u8]) {
        let outcomes = &*table.outcomes;
        let codes = table.codes as u32;
        for first in (0..BATCH).step_by(UNROLLED) {
            for at in (0..UNROLLED).map(|offset| first + offset) {
                if FETCH {
                    prefetch(map, later.cells[at] as usize);
                    prefetch(map, later.partners[at] as usize);
                }
                let cell = self.cells[at] as usize;
                let partner = self.partners[at] as usize;
                let pair = codes * u32::from(map[cell]) + u32::from(map[partner]);
                [map[cell], map[partner]] = outcomes[usize::from((self.bands[at] + pair) as u16)];
            }
        }
    }
}

#[inline(always)]
fn high_half(one: u32, other: u32) -> u32 {
    ((u64::from(one) * u64::from(other)) >> 32) as u32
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
