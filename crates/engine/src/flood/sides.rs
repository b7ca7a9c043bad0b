//! A set of cells for the mover and one for the opponent, worked on together.

use std::ops::{BitAnd, BitOr, Sub};

use super::lanes::Lanes;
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
    pub fn count(sets: [Self; 4]) -> [Quad; 2] {
        V::count(sets)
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
