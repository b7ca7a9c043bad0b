//! A set of cells for the mover and one for the opponent, worked on together.

use std::ops::{BitAnd, BitOr, Sub};

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::lanes::{Flat, Lanes, Rolled};
use super::tally::Quad;

/// The rows of both sets. The odd rows sit half a cell to the right.
#[derive(Clone, Copy)]
pub(crate) struct Sides<V> {
    pub(super) even: V,
    pub(super) odd: V,
}

impl<V: Lanes> Sides<V> {
    /// No cell for either side.
    #[inline(always)]
    pub fn emptied(self) -> Self {
        Self { even: self.even & !self.even, odd: self.odd & !self.odd }
    }

    /// Cheaper to count, but with its rows out of order. Two cells 16 columns apart become one.
    #[inline(always)]
    pub fn packed(self) -> Sides<V::Packed> {
        Sides { even: self.even.packed(), odd: self.odd.packed() }
    }

    /// Each side with the other's set.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        Self { even: self.even.swapped(), odd: self.odd.swapped() }
    }

    /// The mover's set from these, and the opponent's from `other`.
    #[inline(always)]
    pub fn beside(self, other: Self) -> Self {
        Self { even: self.even.beside(other.even), odd: self.odd.beside(other.odd) }
    }

    /// Whether either side has a cell.
    #[inline(always)]
    pub fn any(self) -> bool {
        (self.even | self.odd).any()
    }

    /// The sizes of four sets, for each side.
    #[inline(always)]
    pub fn count([a, b, c, d]: [Self; 4]) -> [Quad; 2] {
        V::count([[a.even, a.odd], [b.even, b.odd], [c.even, c.odd], [d.even, d.odd]])
    }

    /// The cells next to these. They may spill past the board's edge: callers mask them.
    #[inline(always)]
    pub fn around(self) -> Self {
        let Self { even, odd } = self;
        let (from_even, from_odd) = (even | even.left(), odd | odd.right());
        Self {
            even: even.left() | even.right() | from_odd | from_odd.down(),
            odd: odd.left() | odd.right() | from_even | from_even.up(),
        }
    }

    /// These cells after a step in each of the six directions.
    #[inline(always)]
    pub fn stepped(self) -> [Self; 6] {
        let Self { even, odd } = self;
        let (rising, falling) = (even.up(), odd.down());
        [
            Self { even: even.left(), odd: odd.left() },
            Self { even: even.right(), odd: odd.right() },
            Self { even: odd, odd: rising.left() },
            Self { even: odd.right(), odd: rising },
            Self { even: falling, odd: even.left() },
            Self { even: falling.right(), odd: even },
        ]
    }
}

impl<S: Simd> Sides<Flat<S>> {
    /// From the mover's rows and the opponent's.
    #[inline(always)]
    pub(super) fn flat([mine, theirs]: [u32x16<S>; 2]) -> Self {
        let (even, odd) = mine.deinterleave(theirs);
        let ((my_even, their_even), (my_odd, their_odd)) = (even.split(), odd.split());
        let (even, odd) = (my_even.deinterleave(their_even), my_odd.deinterleave(their_odd));
        Self { even: even.0.combine(even.1), odd: odd.0.combine(odd.1) }
    }

    #[inline(always)]
    pub(super) fn rows(self) -> [u32x16<S>; 2] {
        let (even, odd) = (self.even.split(), self.odd.split());
        let (even, odd) = (even.0.interleave(even.1), odd.0.interleave(odd.1));
        even.0.combine(even.1).interleave(odd.0.combine(odd.1)).into()
    }
}

impl<S: Simd> Sides<Rolled<S>> {
    /// From the mover's rows and the opponent's.
    #[inline(always)]
    pub(super) fn rolled([mine, theirs]: [u32x16<S>; 2]) -> Self {
        let (mine, theirs) = ((mine | mine << 16) >> 16, (theirs | theirs << 16) >> 16);
        let (mine, theirs) = mine.simd.relaxed_narrow_u32x16(mine, theirs).split();
        let (even, odd) = mine.deinterleave(theirs);
        Self { even, odd }
    }

    /// Each cell is in both of the columns that it may stand for.
    #[inline(always)]
    pub(super) fn rows(self) -> [u32x16<S>; 2] {
        let (mine, theirs) = self.even.interleave(self.odd);
        let (mine, theirs) = mine.simd.widen_u16x32(mine.combine(theirs));
        [mine | mine << 16, theirs | theirs << 16]
    }
}

impl<V: Lanes> BitAnd for Sides<V> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self { even: self.even & other.even, odd: self.odd & other.odd }
    }
}

impl<V: Lanes> BitOr for Sides<V> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self { even: self.even | other.even, odd: self.odd | other.odd }
    }
}

impl<V: Lanes> Sub for Sides<V> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { even: self.even & !other.even, odd: self.odd & !other.odd }
    }
}
