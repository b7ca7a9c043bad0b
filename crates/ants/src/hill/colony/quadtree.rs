//! Where each kind is, in squares of every size, so that a far look skips most of the map.

use std::ops::Range;

use arrayvec::ArrayVec;

use crate::hill::field::Shape;
use crate::{KindNumber, Place};

/// The smallest squares have a side of 2 to this power.
const LEAF_BITS: usize = 2;

/// Some rows and columns of the map.
pub(crate) type Square = [Range<u32>; 2];

#[derive(Clone, Debug)]
pub(crate) struct Quadtree {
    /// How many ants it was built for.
    pub users: usize,
    shape: Shape,
    /// Each level's squares, in reading order. They double in size, and the last level has one.
    levels: Vec<Vec<Tally>>,
}

/// Sums over the kinds' numbers of the ants in a square.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    ants: i64,
    sum: i64,
    sum_of_squares: i64,
}

impl Tally {
    /// Only if all the numbers are k is their mean k, and the mean of their squares k².
    fn has_other_than(self, kind: KindNumber) -> bool {
        let number = i64::from(kind.0);
        self.sum != self.ants * number || self.sum_of_squares != self.sum * number
    }
}

/// The place of a square among those of its level.
fn square_of((row, col): Place, level: usize) -> Place {
    (row >> (LEAF_BITS + level), col >> (LEAF_BITS + level))
}

fn index_of(shape: &Shape, square: Place, level: usize) -> usize {
    let (_, last_col) = square_of((0, shape.cols - 1), level);
    (square.0 * (last_col + 1) + square.1) as usize
}

impl Quadtree {
    /// That of an empty map.
    pub fn new(shape: Shape, users: usize) -> Self {
        let mut levels: Vec<Vec<Tally>> = Vec::new();
        while levels.last().is_none_or(|squares| squares.len() > 1) {
            let last = square_of((shape.rows - 1, shape.cols - 1), levels.len());
            levels.push(vec![Tally::default(); index_of(&shape, last, levels.len()) + 1]);
        }
        Self { users, shape, levels }
    }

    /// Notes that an ant has come (1) or gone (-1).
    pub fn count(&mut self, place: Place, kind: KindNumber, ants: i64) {
        (0..self.levels.len()).for_each(|level| self.count_in(level, place, kind, ants));
    }

    pub fn shift(&mut self, from: Place, to: Place, kind: KindNumber) {
        for level in (0..).take_while(|&level| square_of(from, level) != square_of(to, level)) {
            self.count_in(level, from, kind, -1);
            self.count_in(level, to, kind, 1);
        }
    }

    fn count_in(&mut self, level: usize, place: Place, kind: KindNumber, ants: i64) {
        let tally = &mut self.levels[level][index_of(&self.shape, square_of(place, level), level)];
        let number = i64::from(kind.0);
        tally.ants += ants;
        tally.sum += ants * number;
        tally.sum_of_squares += ants * number * number;
    }

    /// Calls `look` on each small square that has another kind and is within `reach` steps, the
    /// nearer ones mostly first. `look` returns the reach from then on.
    pub fn search(
        &self,
        from: Place,
        kind: KindNumber,
        mut reach: u32,
        mut look: impl FnMut(Square) -> u32,
    ) {
        // Three wait at each level, and a side of the largest map has 27 bits.
        let mut waiting: ArrayVec<(u32, usize, Place), 96> = ArrayVec::new();
        waiting.push((0, self.levels.len() - 1, (0, 0)));
        while let Some((steps, level, square)) = waiting.pop() {
            if steps > reach {
                continue;
            }
            let Some(below) = level.checked_sub(1) else {
                reach = look(self.cells_of(square, level));
                continue;
            };
            let first = waiting.len();
            for (down, right) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let quarter = (2 * square.0 + down, 2 * square.1 + right);
                let cells = self.cells_of(quarter, below);
                if !cells.iter().any(Range::is_empty)
                    && self.levels[below][index_of(&self.shape, quarter, below)]
                        .has_other_than(kind)
                {
                    waiting.push((self.shape.distance_to_square(from, cells), below, quarter));
                }
            }
            waiting[first..].sort_unstable_by_key(|&(steps, ..)| std::cmp::Reverse(steps));
        }
    }

    fn cells_of(&self, (row, col): Place, level: usize) -> Square {
        let side = 1 << (LEAF_BITS + level);
        let span = |at: u32, size: u32| at * side..size.min((at + 1) * side);
        [span(row, self.shape.rows), span(col, self.shape.cols)]
    }
}
