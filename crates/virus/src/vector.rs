//! Cell sets in vector registers.

use std::ops::{BitAnd, BitOr, Sub};

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
pub use virants_simd::Simd;

use crate::Cells;

/// A set of cells in registers.
#[derive(Clone, Copy)]
pub struct Bits<S: Simd>(pub u32x16<S>);

impl<S: Simd> Bits<S> {
    /// No cell.
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self(u32x16::splat(simd, 0))
    }

    /// Loads a stored set.
    #[inline(always)]
    pub fn load(simd: S, cells: &Cells) -> Self {
        Self(u32x16::load_array_ref(simd, &cells.0))
    }

    /// The stored form.
    #[inline(always)]
    pub fn cells(self) -> Cells {
        Cells(self.0.to_array())
    }

    /// Whether there is a cell.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.simd_eq(0).any_false()
    }

    /// The number of cells in each row. Summing several before one reduction is cheaper than
    /// calling [`count`](Self::count) on each.
    #[inline(always)]
    pub fn row_counts(self) -> u32x16<S> {
        self.0.count_ones()
    }

    /// The number of cells.
    #[inline(always)]
    pub fn count(self) -> i32 {
        self.row_counts().reduce_sum() as i32
    }

    /// The cells next to these, where `shifted` holds the rows that sit half a cell to the right.
    /// The result may spill past the board's edge: callers mask it.
    #[inline(always)]
    pub fn around(self, shifted: Self) -> Self {
        let (right, left) = (self.0 << 1, self.0 >> 1);
        let span = self.0 | (right & shifted.0) | (left & !shifted.0);
        Self(left | right | span.shift_elements_left::<1>(0) | span.shift_elements_right::<1>(0))
    }
}

impl<S: Simd> BitAnd for Bits<S> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<S: Simd> BitOr for Bits<S> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<S: Simd> Sub for Bits<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
