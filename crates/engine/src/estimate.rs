//! How many open cells the mover will end with, after each color or set of colors.
//!
//! The estimate only orders and merges moves, so it cannot make a proof wrong.

use virants_virus::vector::{Bits, Simd};
use virants_virus::{Grid, Position};

use crate::flood::{Flood, LAYERS};

/// Estimates are in sixteenths of a cell.
pub(crate) const CELL: i32 = 16;

/// The race for the open cells of a settled position.
pub(crate) struct Race<S: Simd> {
    /// The cells to which the mover is nearer by at least -2, -1, 0, 1, 2 and 3 moves.
    ahead: [Bits<S>; 6],
    /// For each color, the cells that it brings one move nearer to the mover.
    paths: [Bits<S>; 5],
}

impl<S: Simd> Race<S> {
    #[inline(always)]
    pub fn new(grid: &Grid<S>, flood: &Flood<S>, open: &Position<S>) -> Self {
        let none = Bits::none(open.healthy.0.simd);
        let (mut ahead, mut paths) = ([none; 6], grid.colored);
        for path in &mut paths {
            *path = *path & flood.layer(0)[0] & open.healthy;
        }
        let mut behind = [none; 3];
        for index in 0..LAYERS {
            let [mine, theirs] = flood.layer(index);
            let [next, their_next] = flood.layer(index + 1);
            let rivals =
                [behind[2], behind[1], behind[0], theirs, their_next, flood.layer(index + 2)[1]];
            for (cells, rival) in ahead.iter_mut().zip(rivals) {
                *cells = *cells | (mine - rival);
            }
            behind = [theirs, behind[0], behind[1]];
            let ring = (next - mine) & open.healthy;
            if !(ring - behind[2]).any() {
                break;
            }
            for path in &mut paths {
                *path = *path | grid.within_a_move(grid.around(*path) & ring, ring);
            }
        }
        for cells in &mut ahead {
            *cells = *cells & open.healthy;
        }
        Self { ahead, paths }
    }

    /// The estimate for each set of colors, indexed by its mask; or for single colors alone.
    #[inline(always)]
    pub fn shares(&self, merged: bool) -> [i32; 32] {
        let [far, behind, level, one, two, safe] = self.ahead;
        let base =
            2 * (behind.count() + safe.count()) + 4 * (level.count() + one.count() + two.count());
        let mut shares = [0; 32];
        for (set, share) in shares.iter_mut().enumerate().skip(1) {
            if merged || set.is_power_of_two() {
                let mut nearer = Bits::none(far.0.simd);
                for color in 0..5 {
                    if set >> color & 1 == 1 {
                        nearer = nearer | self.paths[color];
                    }
                }
                *share = base
                    + 2 * ((nearer & (far - safe)).count() + (nearer & (behind - two)).count());
            }
        }
        shares
    }
}
