//! A map's cells and how they touch.

use std::ops::Range;

use super::spot::{STEPS, Spot};
use super::strips::Strips;
use crate::{Neighbors, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub rows: u32,
    pub cols: u32,
    /// A big map lies in these, and a small one row by row.
    pub strips: Option<Strips>,
    pub neighbors: Neighbors,
    pub wraps_rows: bool,
    pub wraps_cols: bool,
}

impl Shape {
    /// The cells and the border.
    pub fn spots(&self) -> usize {
        self.strips.map_or(self.stride() as usize * (self.rows as usize + 2), Strips::spots)
    }

    #[inline(always)]
    fn stride(&self) -> u32 {
        self.cols + 2
    }

    /// Every spot that is not a cell. Those above and to the left have wrapped past 0.
    pub fn border(&self) -> impl Iterator<Item = Place> + use<> {
        let (rows, cols) = (self.rows as i32, self.cols as i32);
        let (down, left, right) = self.strips.map_or((1, 1, 1), |_| Strips::margins(cols));
        let whole_rows = (-down..0).chain(rows..rows + down);
        let ends = whole_rows.flat_map(move |row| (-left..cols + right).map(move |col| (row, col)));
        let side = move |row| (-left..0).chain(cols..cols + right).map(move |col| (row, col));
        ends.chain((0..rows).flat_map(side)).map(|(row, col)| (row as u32, col as u32))
    }

    /// What a step in each direction adds to a spot of a small map, with wrapping arithmetic.
    #[inline(always)]
    pub fn offsets<const WAYS: usize>(&self) -> [usize; WAYS] {
        let stride = self.stride() as isize;
        std::array::from_fn(|way| (STEPS[way].0 as isize * stride + STEPS[way].1 as isize) as usize)
    }

    /// It also serves for the border, where -1 has wrapped.
    #[inline(always)]
    pub fn spot(&self, (row, col): Place) -> Spot {
        match self.strips {
            Some(strips) => strips.spot((row, col)),
            None => row.wrapping_add(1) * self.stride() + col.wrapping_add(1),
        }
    }

    #[inline(always)]
    pub fn place(&self, spot: Spot) -> Place {
        match self.strips {
            Some(strips) => strips.place(spot),
            None => {
                ((spot / self.stride()).wrapping_sub(1), (spot % self.stride()).wrapping_sub(1))
            }
        }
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

    /// The neighbor in a direction, unless that leads over an edge.
    #[inline(always)]
    pub fn step_within(&self, place: Place, direction: usize) -> Option<Place> {
        Self { wraps_rows: false, wraps_cols: false, ..*self }.step(place, direction)
    }

    /// Whether a spot, which may be anything, is inside the border.
    pub fn is_cell(&self, spot: Spot) -> bool {
        let (row, col) = self.place(spot);
        row < self.rows && col < self.cols
    }

    #[inline]
    pub fn around(&self, place: Place) -> impl Iterator<Item = Place> + use<> {
        let shape = *self;
        (0..self.neighbors as usize).filter_map(move |direction| shape.step(place, direction))
    }

    /// The fewest steps from one cell to another.
    #[inline(always)]
    pub fn distance(&self, from: Place, to: Place) -> u32 {
        let down = gap(from.0, to.0, self.rows, self.wraps_rows);
        let across = gap(from.1, to.1, self.cols, self.wraps_cols);
        self.steps(down, across)
    }

    /// The fewest steps from a cell into some rows and columns.
    #[inline(always)]
    pub fn distance_to_square(&self, from: Place, [rows, cols]: [Range<u32>; 2]) -> u32 {
        let along = |at: u32, span: Range<u32>, size: u32, wraps: bool| match span.contains(&at) {
            true => 0,
            false => gap(at, span.start, size, wraps).min(gap(at, span.end - 1, size, wraps)),
        };
        let down = along(from.0, rows, self.rows, self.wraps_rows);
        let across = along(from.1, cols, self.cols, self.wraps_cols);
        self.steps(down, across)
    }

    /// The fewest steps that cover so many rows and columns.
    #[inline(always)]
    pub fn steps(&self, down: u32, across: u32) -> u32 {
        if self.neighbors == Neighbors::Four { down + across } else { down.max(across) }
    }
}

/// The steps between two places along one side.
#[inline(always)]
fn gap(from: u32, to: u32, size: u32, wraps: bool) -> u32 {
    let direct = from.abs_diff(to);
    if wraps { direct.min(size - direct) } else { direct }
}
