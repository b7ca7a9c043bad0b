//! The map's cells and how they touch.

use std::ops::Range;

use arrayvec::ArrayVec;

use crate::hill::marks::{BORDER, FREE, Marks, WALL};
use crate::hill::strips::{Columns, Strips};
use crate::{Ant, Neighbors, Place, Settings, Walls};

/// An index into the bordered grid. Index 0 is a border cell, so it can stand for "nowhere".
pub(crate) type Spot = u32;
pub(crate) const NOWHERE: Spot = 0;

/// Directions as (down, right). Among the first four, bit 0 tells whether `row + col` grows and
/// bit 1 whether `row - col` does, so that counting bits sums many steps at once.
pub(crate) const STEPS: [(i32, i32); 8] =
    [(-1, 0), (0, 1), (0, -1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];

/// The direction that leads nowhere.
pub(crate) const STAY: u8 = 8;

/// From this many cells, a map is *big*: it no longer fits in a core's own cache.
const BIG_AREA: u64 = 1 << 18;
/// A narrow map is never treated as big, as that makes the cells near an edge slow.
const BIG_SIDE: u32 = 32;

/// The map inside a border, which spares the inner loop any test for an edge.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub marks: Marks,
    pub shape: Shape,
    /// For a big map.
    pub columns: Option<Box<Columns>>,
}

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
    fn border(&self) -> impl Iterator<Item = Place> + use<> {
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
        let along = |gap: u32, size: u32, wraps| if wraps { gap.min(size - gap) } else { gap };
        let down = along(from.0.abs_diff(to.0), self.rows, self.wraps_rows);
        let across = along(from.1.abs_diff(to.1), self.cols, self.wraps_cols);
        self.steps(down, across)
    }

    /// The fewest steps that cover so many rows and columns.
    #[inline(always)]
    pub fn steps(&self, down: u32, across: u32) -> u32 {
        if self.neighbors == Neighbors::Four { down + across } else { down.max(across) }
    }
}

impl Field {
    pub fn new(settings: &Settings, walls: Option<&Walls>) -> Self {
        let Settings { rows, cols, neighbors, torus, .. } = *settings;
        // The marks of a big map could not tell a wall from an ant.
        let big = settings.area() >= BIG_AREA && rows.min(cols) >= BIG_SIDE && walls.is_none();
        // Across a side of 1 or 2, wrapping reaches no new cell; leaving it out keeps neighbors
        // distinct.
        let shape = Shape {
            rows,
            cols,
            strips: big.then(|| Strips::new(rows, cols)),
            neighbors,
            wraps_rows: torus && rows > 2,
            wraps_cols: torus && cols > 2,
        };
        let mut marks = Marks::new(shape.spots(), big);
        shape.border().for_each(|place| marks.flip(shape.spot(place) as usize, BORDER));
        for place in walls.iter().flat_map(|walls| walls.places()) {
            marks.flip(shape.spot(place) as usize, WALL);
        }
        let columns = shape.strips.map(|strips| Box::new(Columns::new(&shape, strips)));
        Self { marks, shape, columns }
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
        self.marks.leave(spot as usize);
    }

    /// Whether a spot, which may be anything, is a free cell of the map.
    #[inline(always)]
    pub fn is_free(&self, spot: usize) -> bool {
        spot < self.shape.spots() && self.marks.get(spot) == FREE
    }

    /// Whether a cell of the map is free.
    #[inline(always)]
    pub fn is_open(&self, place: Place) -> bool {
        self.marks.get(self.shape.spot(place) as usize) == FREE
    }

    #[inline]
    pub fn free_around(&self, place: Place) -> ArrayVec<Place, 8> {
        self.shape.around(place).filter(|&near| self.is_open(near)).collect()
    }

    /// Visits the ants in a part of a row, each with its column.
    #[inline(always)]
    pub fn ants_in_row(&self, row: u32, cols: Range<u32>, mut visit: impl FnMut(Ant, u32)) {
        for col in cols {
            if let Some(ant) = self.ant_at((row, col)) {
                visit(ant, col);
            }
        }
    }

    /// For each spot, a number that it shares with just those that an ant could walk to.
    pub fn rooms(&self) -> Vec<u32> {
        let mut rooms = vec![NOWHERE; self.shape.spots()];
        let mut frontier = Vec::new();
        for first in (0..rooms.len() as Spot).filter(|&spot| self.shape.is_cell(spot)) {
            let mut enter = |spot: Spot, frontier: &mut Vec<Spot>| {
                if rooms[spot as usize] == NOWHERE && self.marks.get(spot as usize) != WALL {
                    rooms[spot as usize] = first;
                    frontier.push(spot);
                }
            };
            enter(first, &mut frontier);
            while let Some(spot) = frontier.pop() {
                for near in self.shape.around(self.shape.place(spot)) {
                    enter(self.shape.spot(near), &mut frontier);
                }
            }
        }
        rooms
    }

    #[inline]
    pub fn ants_around(&self, place: Place) -> ArrayVec<Ant, 8> {
        self.shape.around(place).filter_map(|near| self.ant_at(near)).collect()
    }
}
