//! How a big map lies in memory: in upright strips eight cells wide, each read from the top.
//!
//! A row of a strip is then a byte of marks, and a cell's surroundings are in two words.

use super::spot::Spot;
use crate::Place;

/// The border's rows at each end. With a strip at each side, every window lies within it.
const MARGIN: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Strips {
    count: u32,
    /// The rows in each, with the border.
    pub height: u32,
}

impl Strips {
    pub fn new(rows: u32, cols: u32) -> Self {
        Self { count: cols.div_ceil(8) + 2, height: rows + 2 * MARGIN }
    }

    /// The border's depth above and below, to the left, and to the right.
    pub fn margins(cols: i32) -> (i32, i32, i32) {
        (MARGIN as i32, 8, 8 + (-cols).rem_euclid(8))
    }

    pub fn spots(self) -> usize {
        8 * self.count as usize * self.height as usize
    }

    /// It also serves for the border, where -1 has wrapped.
    #[inline(always)]
    pub fn spot(self, (row, col): Place) -> Spot {
        8 * (col.wrapping_add(8) / 8 * self.height + row.wrapping_add(MARGIN)) + col % 8
    }

    #[inline(always)]
    pub fn place(self, spot: Spot) -> Place {
        let row = (spot / 8 % self.height).wrapping_sub(MARGIN);
        (row, (8 * (spot / 8 / self.height) + spot % 8).wrapping_sub(8))
    }
}
