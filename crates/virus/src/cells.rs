use std::ops::{BitAnd, BitOr, Sub};

/// A place on the board, as (row, column) from the top left.
pub type Cell = (usize, usize);

/// A set of cells: 512 bits, in a 32-bit lane per row.
///
/// This is the form that is stored. Hot code loads it into [`Bits`](crate::vector::Bits).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(64))]
pub struct Cells(pub [u32; 16]);

const _: () = assert!(size_of::<Cells>() == 64);

impl Cells {
    /// No cell.
    pub const NONE: Self = Self([0; 16]);

    /// The set of one cell.
    pub fn only(cell: Cell) -> Self {
        let mut cells = Self::NONE;
        cells.insert(cell);
        cells
    }

    /// Adds a cell.
    #[inline]
    pub fn insert(&mut self, (row, col): Cell) {
        self.0[row] |= 1 << col;
    }

    /// Whether the cell is in the set.
    #[inline]
    pub fn contains(&self, (row, col): Cell) -> bool {
        self.0[row] >> col & 1 == 1
    }

    /// How many cells there are.
    pub fn len(&self) -> usize {
        self.0.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Whether there is no cell.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, row| all | row) == 0
    }

    /// The cells, in reading order.
    pub fn iter(self) -> impl Iterator<Item = Cell> {
        self.0.into_iter().enumerate().flat_map(|(row, mut bits)| {
            std::iter::from_fn(move || {
                let col = (bits != 0).then(|| bits.trailing_zeros())?;
                bits &= bits - 1;
                Some((row, col as usize))
            })
        })
    }

    #[inline]
    fn zip(self, other: Self, merge: impl Fn(u32, u32) -> u32) -> Self {
        Self(std::array::from_fn(|row| merge(self.0[row], other.0[row])))
    }
}

impl BitAnd for Cells {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Cells {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl Sub for Cells {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}
