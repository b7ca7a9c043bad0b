//! The map's cells and how they touch.

use arrayvec::ArrayVec;

use crate::marks::{BORDER, FREE, Marks};
use crate::{Ant, Neighbors, Place, Settings};

/// An index into the bordered grid. Index 0 is a border cell, so it can stand for "nowhere".
pub(crate) type Spot = u32;
pub(crate) const NOWHERE: Spot = 0;

/// Directions as (down, right). Among the first four, bit 0 tells whether `row + col` grows and
/// bit 1 whether `row - col` does, so that counting bits sums many steps at once.
pub(crate) const STEPS: [(i32, i32); 8] =
    [(-1, 0), (0, 1), (0, -1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];

/// The map inside a border one cell wide, which spares the inner loop any test for an edge.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub marks: Marks,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub rows: u32,
    pub cols: u32,
    pub neighbors: Neighbors,
    pub wraps_rows: bool,
    pub wraps_cols: bool,
}

impl Shape {
    /// The cells and the border.
    pub fn spots(&self) -> usize {
        self.stride() as usize * (self.rows as usize + 2)
    }

    #[inline(always)]
    pub fn stride(&self) -> u32 {
        self.cols + 2
    }

    #[inline(always)]
    pub fn spot(&self, (row, col): Place) -> Spot {
        (row + 1) * self.stride() + col + 1
    }

    #[inline(always)]
    pub fn place(&self, spot: Spot) -> Place {
        (spot / self.stride() - 1, spot % self.stride() - 1)
    }

    /// The neighbor in a direction, if there is one.
    #[inline(always)]
    pub fn step(&self, (row, col): Place, direction: usize) -> Option<Place> {
        let along = |at: u32, by: i32, size: u32, wraps: bool| match at.wrapping_add_signed(by) {
            next if next < size => Some(next),
            next => wraps.then_some(if next == size { 0 } else { size - 1 }),
        };
        let (down, right) = STEPS[direction];
        let row = along(row, down, self.rows, self.wraps_rows)?;
        Some((row, along(col, right, self.cols, self.wraps_cols)?))
    }

    #[inline]
    pub fn around(&self, place: Place) -> impl Iterator<Item = Place> + use<> {
        let shape = *self;
        (0..self.neighbors as usize).filter_map(move |direction| shape.step(place, direction))
    }

    /// The fewest steps from one cell to another.
    #[inline(always)]
    pub fn distance(&self, from: Place, to: Place) -> u32 {
        let along = |gap: u32, size: u32, wraps| if wraps { gap.min(size - gap) } else { gap };
        let down = along(from.0.abs_diff(to.0), self.rows, self.wraps_rows);
        let across = along(from.1.abs_diff(to.1), self.cols, self.wraps_cols);
        if self.neighbors == Neighbors::Four { down + across } else { down.max(across) }
    }
}

impl Field {
    pub fn new(settings: &Settings) -> Self {
        let Settings { rows, cols, neighbors, torus, .. } = *settings;
        // Across a side of 1 or 2, wrapping reaches no new cell; leaving it out keeps neighbors
        // distinct.
        let shape = Shape {
            rows,
            cols,
            neighbors,
            wraps_rows: torus && rows > 2,
            wraps_cols: torus && cols > 2,
        };
        let stride = shape.stride() as usize;
        let (spots, last_row) = (shape.spots(), shape.spots() - stride);
        let mut marks = Marks::new(spots);
        let sides = (stride..last_row).step_by(stride).flat_map(|row| [row, row + stride - 1]);
        (0..stride).chain(sides).chain(last_row..spots).for_each(|spot| marks.set(spot, BORDER));
        Self { marks, shape }
    }

    #[inline(always)]
    pub fn ant_at(&self, place: Place) -> Option<Ant> {
        self.marks.tenant(self.shape.spot(place) as usize)
    }

    /// Puts an ant on a free cell.
    #[inline(always)]
    pub fn enter(&mut self, spot: Spot, ant: Ant) {
        self.marks.enter(spot as usize, ant);
    }

    #[inline(always)]
    pub fn leave(&mut self, spot: Spot) {
        self.marks.set(spot as usize, FREE);
    }

    /// Whether a spot, which may be anything, is a free cell of the map.
    #[inline(always)]
    pub fn is_free(&self, spot: usize) -> bool {
        spot < self.shape.spots() && self.marks.get(spot) == FREE
    }

    #[inline]
    pub fn free_around(&self, place: Place) -> ArrayVec<Place, 8> {
        self.shape
            .around(place)
            .filter(|&near| self.is_free(self.shape.spot(near) as usize))
            .collect()
    }

    #[inline]
    pub fn ants_around(&self, place: Place) -> ArrayVec<Ant, 8> {
        self.shape.around(place).filter_map(|near| self.ant_at(near)).collect()
    }
}
