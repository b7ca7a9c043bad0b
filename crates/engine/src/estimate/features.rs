//! What the network sees: counts of cells, by who is nearer and which colors lead to them.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use virants_virus::vector::Bits;
use virants_virus::{Grid, Position};

use crate::flood::{Flood, LAYERS};

/// Four counts of 16 bits each, the first in the low bits.
pub(super) type Quad = u64;
/// The quads that describe a position.
pub(super) const POSITION_QUADS: usize = 24;
/// The quads that describe a move.
pub(super) const MOVE_QUADS: usize = 2;

/// The race for the open cells of a settled position.
pub(super) struct Race<S: Simd> {
    open: Bits<S>,
    /// The cells to which the mover is nearer by at least -2, -1, 0, 1, 2 and 3 moves.
    ahead: [Bits<S>; 6],
    /// For the mover and the opponent, and each color: the cells that it brings a move nearer.
    paths: [[Bits<S>; 5]; 2],
    /// The classes of cells by which a move is described.
    classes: [Bits<S>; 4 * MOVE_QUADS],
}

impl<S: Simd> Race<S> {
    #[inline(always)]
    pub fn new(grid: &Grid<S>, flood: &Flood<S>, position: &Position<S>) -> Self {
        let (open, none) = (position.healthy, Bits::none(position.healthy.0.simd));
        let (mut ahead, mut paths) = ([none; 6], [grid.colored; 2]);
        for (paths, front) in paths.iter_mut().zip(flood.layer(0)) {
            for path in paths {
                *path = *path & front & open;
            }
        }
        let (mut two_back, mut one_back) = ([none; 2], [none; 2]);
        let mut three_back = none;
        for index in 0..LAYERS {
            let (now, next) = (flood.layer(index), flood.layer(index + 1));
            let rivals =
                [three_back, two_back[1], one_back[1], now[1], next[1], flood.layer(index + 2)[1]];
            for (cells, rival) in ahead.iter_mut().zip(rivals) {
                *cells = *cells | (now[0] - rival);
            }
            // A cell that the other side reached three moves earlier is out of the race.
            let rings = [
                ((next[0] - now[0]) & open) - two_back[1],
                ((next[1] - now[1]) & open) - two_back[0],
            ];
            if !(rings[0] | rings[1]).any() {
                break;
            }
            for (paths, ring) in paths.iter_mut().zip(rings) {
                for path in paths {
                    *path =
                        *path | flood.patches.within_a_move(grid, grid.around(*path) & ring, ring);
                }
            }
            (three_back, two_back, one_back) = (two_back[1], one_back, now);
        }
        for cells in &mut ahead {
            *cells = *cells & open;
        }
        let (first, second) = (flood.layer(0), flood.layer(1));
        let classes = [
            ahead[0] - ahead[1],
            ahead[1] - ahead[2],
            ahead[2] - ahead[3],
            ahead[3] - ahead[4],
            ahead[4] - ahead[5],
            first[0] & first[1],
            first[0] & second[1],
            second[0] & second[1],
        ];
        Self { open, ahead, paths, classes }
    }

    #[inline(always)]
    pub fn describe(&self, flood: &Flood<S>) -> [Quad; POSITION_QUADS] {
        let [behind2, behind1, level, ahead1, ahead2, contact, ..] = self.classes;
        let (lost, won, open) = (self.open - self.ahead[0], self.ahead[5], self.open);
        // `a3` is the open cells within 3 moves of the mover, `b3` of the opponent, and so on.
        let mut near = [[open; 2]; 5];
        for (pair, index) in near.iter_mut().zip([0, 1, 2, 3, 5]) {
            *pair = [flood.layer(index)[0] & open, flood.layer(index)[1] & open];
        }
        let [[a1, b1], [a2, b2], [a3, b3], [a4, b4], [a6, b6]] = near;
        let none = Bits::none(open.0.simd);
        let mut counts = [quad([none; 4]); POSITION_QUADS];

        // For each side and color: how much of the race it advances, by how the race stands.
        let sides = [(behind1, level, ahead1, a1 & b2), (ahead1, level, behind1, b1 & a2)];
        for (side, (trailing, tied, leading, front)) in sides.into_iter().enumerate() {
            let (mut once, mut twice, mut thrice) = (none, none, none);
            for (color, &path) in self.paths[side].iter().enumerate() {
                let close = trailing | tied | leading;
                counts[5 * side + color] =
                    quad([path & front, path & leading, path & trailing, path & close]);
                thrice = thrice | (twice & path);
                twice = twice | (once & path);
                once = once | path;
            }
            let (far, safe) = if side == 0 { (behind2, ahead2) } else { (ahead2, behind2) };
            counts[10 + 2 * side] =
                quad([twice & trailing, twice & tied, twice & leading, twice & safe]);
            counts[11 + 2 * side] =
                quad([thrice & trailing, thrice & tied, thrice & leading, twice & far]);
        }
        counts[14] = quad([lost, behind2, behind1, level]);
        counts[15] = quad([ahead1, ahead2, won, contact]);
        counts[16] = quad([a1, b1, a2, b2]);
        counts[17] = quad([a1 & b2, a2 & b1, a2 & b2, a3 & b3]);
        counts[18] = quad([a1 & b3, a3 & b1, a2 & b3, a3 & b2]);
        counts[19] = quad([a1 & b4, a4 & b1, a2 & b4, a4 & b2]);
        counts[20] = quad([a3 & b4, a4 & b3, a4 & b4, a6 & b6]);
        counts[21] = quad([a3 & b6, a6 & b3, a4 & b6, a6 & b4]);
        counts[22] = quad([a3, b3, a6, b6]);
        counts[23] = quad([behind1 & a6, level & a6, ahead1 & b6, won & b6]);

        let mut quads = [0; POSITION_QUADS];
        for (quads, counts) in quads.chunks_exact_mut(8).zip(counts.chunks_exact(8)) {
            quads.copy_from_slice(totals(counts).as_slice());
        }
        // Colors have no identity, so each side's are sorted: the largest advance comes first.
        for side in quads[..10].as_chunks_mut().0 {
            *side = descending(*side);
        }
        quads
    }

    /// Describes up to eight sets of colors. A merged move advances what any of its colors does.
    /// These counts are in sixteenths, like the context that they are added to.
    #[inline(always)]
    pub fn describe_moves(&self, sets: &[u8]) -> [[Quad; 8]; MOVE_QUADS] {
        let none = Bits::none(self.open.0.simd);
        let mut counts = [[quad([none; 4]); 8]; MOVE_QUADS];
        let [red, green, blue, yellow, lilac] = self.paths[0];
        let low = [none, red, green, red | green];
        let high = [none, blue, yellow, blue | yellow];
        for (at, &set) in sets.iter().take(8).enumerate() {
            let set = usize::from(set);
            let nearer = low[set & 3] | high[set >> 2 & 3] | [none, lilac][set >> 4 & 1];
            for (counts, [a, b, c, d]) in counts.iter_mut().zip(self.classes.as_chunks().0) {
                counts[at] = quad([nearer & *a, nearer & *b, nearer & *c, nearer & *d]);
            }
        }
        let mut quads = [[0; 8]; MOVE_QUADS];
        for (quads, counts) in quads.iter_mut().zip(&counts) {
            *quads = (totals(counts) << 4).to_array();
        }
        quads
    }
}

/// Four sets' counts, still spread over the lanes.
#[inline(always)]
fn quad<S: Simd>(sets: [Bits<S>; 4]) -> u64x8<S> {
    let mut packed = sets[3].0.bitcast::<u64x8<S>>().count_ones();
    for set in [sets[2], sets[1], sets[0]] {
        packed = (packed << 16) | set.0.bitcast::<u64x8<S>>().count_ones();
    }
    packed
}

/// The sum of the lanes of each of eight vectors, for far less than eight reductions.
#[inline(always)]
fn totals<S: Simd>(v: &[u64x8<S>]) -> u64x8<S> {
    fold(fold(fold(v[0], v[1]), fold(v[2], v[3])), fold(fold(v[4], v[5]), fold(v[6], v[7])))
}

/// The sums of neighboring lanes: those of `a`, then those of `b`.
#[inline(always)]
pub(super) fn fold<S: Simd, V: SimdInt<S>>(a: V, b: V) -> V {
    a.unzip_low(b) + a.unzip_high(b)
}

/// Sorts with no branch.
#[inline(always)]
pub(super) fn descending<T: Ord + Copy>(mut values: [T; 5]) -> [T; 5] {
    for (a, b) in [(0, 3), (1, 4), (0, 2), (1, 3), (0, 1), (2, 4), (1, 2), (3, 4), (2, 3)] {
        (values[a], values[b]) = (values[a].max(values[b]), values[a].min(values[b]));
    }
    values
}

#[test]
fn the_sorting_network_sorts() {
    // One that sorts every sequence of zeros and ones sorts anything.
    for bits in 0..32 {
        assert!(descending(std::array::from_fn(|at| bits >> at & 1)).iter().rev().is_sorted());
    }
}
