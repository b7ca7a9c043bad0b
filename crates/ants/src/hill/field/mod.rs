//! The map, and what stands on each cell.

mod columns;
mod marks;
mod shape;
mod spot;
mod strips;

use arrayvec::ArrayVec;

pub(crate) use self::columns::Columns;
pub(crate) use self::marks::{ANT, BORDER, FREE};
pub(crate) use self::shape::Shape;
pub(crate) use self::spot::{NOWHERE, STAY, Spot};

use self::marks::{Marks, WALL};
use self::strips::Strips;
use crate::{Ant, Place, Settings, Walls};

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

#[test]
fn a_big_map_agrees_with_plain_distances() {
    use crate::Neighbors;
    for (neighbors, cols) in [(Neighbors::Four, 37), (Neighbors::Eight, 40)] {
        let mut field = Field::new(&Settings { neighbors, ..Settings::new(8000, cols) }, None);
        let (shape, mut stream) = (field.shape, virants_jobs::Stream::new(1));
        assert_eq!(
            (0..shape.spots()).filter(|&at| field.is_free(at)).count(),
            8000 * cols as usize
        );
        let cells = (0..40).chain(7960..8000).flat_map(|row| (0..cols).map(move |col| (row, col)));
        let taken: Vec<Place> = cells.clone().filter(|_| stream.below(50) == 0).collect();
        taken.iter().for_each(|&place| field.enter(shape.spot(place), Ant(0)));
        let (columns, marks) = (field.columns.as_ref().unwrap(), field.marks.bytes());
        for place in cells {
            let spot = shape.spot(place) as usize;
            assert_eq!(shape.place(spot as Spot), place);
            let within = |steps, end| {
                taken.iter().filter(|&&at| at != place && shape.distance(end, at) <= steps).count()
            };
            let walls = neighbors as usize - shape.around(place).count();
            assert_eq!(
                columns.neighbors(marks, spot).count_ones() as usize,
                within(1, place) + walls
            );
            let is_clear = |end @ (row, col): Place| {
                row.min(col).min(7999 - row).min(cols - 1 - col) >= 2 && within(2, end) == 0
            };
            for way in 0..neighbors as usize {
                let next = shape.step(place, way);
                let alone = is_clear(place) && next.is_some_and(is_clear);
                assert_eq!(columns.is_alone(marks, spot, way), alone);
                assert!(
                    next.is_none_or(|next| shape.spot(next) as usize == columns.step(spot, way))
                );
            }
        }
    }
}
