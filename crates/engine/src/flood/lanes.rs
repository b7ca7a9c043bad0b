//! The two ways that a flood lays rows in registers.
//!
//! In both, 128-bit blocks belong in turn to the mover and to the opponent, and no step moves a
//! row out of its block, which would be slow on AVX2.

use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u32x8, u32x16};

use super::tally::{Quad, tally};

/// Every other row of a board, for both sides.
pub(crate) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    type Packed: Lanes;

    /// Whether it serves the connected capture too.
    const PATCHES: bool;

    /// Moved by a column.
    fn left(self) -> Self;
    fn right(self) -> Self;
    /// Moved by two rows.
    fn up(self) -> Self;
    fn down(self) -> Self;
    /// These are as in [`Sides`](super::Sides), whose even and odd rows `count` takes.
    fn packed(self) -> Self::Packed;
    fn swapped(self) -> Self;
    fn beside(self, other: Self) -> Self;
    fn any(self) -> bool;
    fn count(sets: [[Self; 2]; 4]) -> [Quad; 2];
}

/// All 32 columns. The first two blocks have rows 0, 4, 8 and 12, and the others 2, 6, 10 and 14.
pub(crate) type Flat<S> = u32x16<S>;

/// The board rolled into a tube 16 cells around, so that columns 16 apart share a bit. It takes
/// half the work, and serves while no cell lands on or beside another that it does not touch.
pub(crate) type Rolled<S> = u16x16<S>;

/// The columns that a rolled board lays over the others.
pub(super) const FAR_COLUMNS: u32 = 0xffff_0000;

impl<S: Simd> Lanes for Flat<S> {
    type Packed = Rolled<S>;
    const PATCHES: bool = true;

    #[inline(always)]
    fn packed(self) -> Rolled<S> {
        let (first, second) = self.split();
        ((first | first << 16) & FAR_COLUMNS | (second | second >> 16) & !FAR_COLUMNS).bitcast()
    }

    #[inline(always)]
    fn left(self) -> Self {
        self >> 1
    }

    #[inline(always)]
    fn right(self) -> Self {
        self << 1
    }

    #[inline(always)]
    fn up(self) -> Self {
        let (first, second) = self.split();
        second.combine(first.slide_within_blocks::<1>(0))
    }

    #[inline(always)]
    fn down(self) -> Self {
        let (first, second) = self.split();
        u32x8::splat(self.simd, 0).slide_within_blocks::<3>(second).combine(first)
    }

    #[inline(always)]
    fn swapped(self) -> Self {
        let (first, second) = self.split();
        first.slide::<4>(first).combine(second.slide::<4>(second))
    }

    #[inline(always)]
    fn beside(self, other: Self) -> Self {
        let (mine, theirs) = (self.split(), other.split());
        let first = mine.0.split().0.combine(theirs.0.split().1);
        first.combine(mine.1.split().0.combine(theirs.1.split().1))
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.simd_eq(0).any_false()
    }

    #[inline(always)]
    fn count(sets: [[Self; 2]; 4]) -> [Quad; 2] {
        let mut parts = [[sets[0][0].bitcast(); 2]; 4];
        for (parts, [even, odd]) in parts.iter_mut().zip(sets) {
            *parts = [even.bitcast(), odd.bitcast()];
        }
        tally(parts)
    }
}

impl<S: Simd> Lanes for Rolled<S> {
    type Packed = Self;
    const PATCHES: bool = false;

    #[inline(always)]
    fn packed(self) -> Self {
        self
    }

    #[inline(always)]
    fn left(self) -> Self {
        self >> 1 | self << 15
    }

    #[inline(always)]
    fn right(self) -> Self {
        self << 1 | self >> 15
    }

    #[inline(always)]
    fn up(self) -> Self {
        self.slide_within_blocks::<1>(0)
    }

    #[inline(always)]
    fn down(self) -> Self {
        Self::splat(self.simd, 0).slide_within_blocks::<7>(self)
    }

    #[inline(always)]
    fn swapped(self) -> Self {
        self.slide::<8>(self)
    }

    #[inline(always)]
    fn beside(self, other: Self) -> Self {
        self.split().0.combine(other.split().1)
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.simd_eq(0).any_false()
    }

    #[inline(always)]
    fn count(sets: [[Self; 2]; 4]) -> [Quad; 2] {
        let mut parts = [[sets[0][0].combine(sets[0][1]).bitcast()]; 4];
        for (parts, [even, odd]) in parts.iter_mut().zip(sets) {
            *parts = [even.combine(odd).bitcast()];
        }
        tally(parts)
    }
}
