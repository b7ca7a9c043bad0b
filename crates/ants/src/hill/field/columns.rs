//! Steps and looks on a big map, without a test for the edge of a [strip](super::strips).

use std::array::from_fn;
use std::hint::select_unpredictable;

use super::shape::Shape;
use super::spot::{STEPS, Spot};
use super::strips::Strips;

/// Some cells near a spot, from three rows above it: those in its own strip, and those in the
/// nearer of the two beside that. They share no column, so each cell has a bit of its own.
type Window = [u64; 2];

/// What the inner loops look up by a spot's column in its strip.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    height: u32,
    /// What a step in each direction adds to a spot, with wrapping arithmetic.
    offsets: [[Spot; 8]; 16],
    neighbors: [Window; 8],
    /// For each direction, the cells within two steps of either end of the move.
    paths: [[Window; 8]; 8],
}

impl Columns {
    pub fn new(shape: &Shape, strips: Strips) -> Self {
        let offset = |col: usize, (down, right): (i32, i32)| {
            let next = (down as u32, (col as u32).wrapping_add_signed(right));
            strips.spot(next).wrapping_sub(strips.spot((0, col as u32)))
        };
        let steps = |down: i32, right: i32| shape.steps(down.unsigned_abs(), right.unsigned_abs());
        let window = |col: usize, reach: u32, end: (i32, i32)| {
            let mut masks = [0; 2];
            for (down, right) in (-3..=3).flat_map(|down| (-3..=3).map(move |right| (down, right)))
            {
                let near = steps(down, right).min(steps(down - end.0, right - end.1)) <= reach;
                let (inside, col) =
                    (u64::from(near && (down, right) != (0, 0)), col as i32 + right);
                masks[usize::from(!(0..8).contains(&col))] |=
                    inside << (8 * (down + 3) + (col & 7));
            }
            masks
        };
        Self {
            height: strips.height,
            offsets: from_fn(|way| {
                from_fn(|col| STEPS.get(way).map_or(0, |&step| offset(col, step)))
            }),
            neighbors: from_fn(|col| window(col, 1, (0, 0))),
            paths: STEPS.map(|step| from_fn(|col| window(col, 2, step))),
        }
    }

    #[inline(always)]
    pub fn step(&self, spot: usize, way: usize) -> usize {
        (spot as Spot).wrapping_add(self.offsets[way % 16][spot % 8]) as usize
    }

    /// The byte of marks that is level with a spot, in the nearer strip beside it.
    #[inline(always)]
    pub fn beside(&self, spot: usize) -> usize {
        let across = select_unpredictable(spot % 8 < 4, self.height.wrapping_neg(), self.height);
        (spot as u32 / 8).wrapping_add(across) as usize
    }

    /// The same, in a strip that a pass from left to right will soon reach.
    #[inline(always)]
    pub fn ahead(&self, spot: usize) -> usize {
        spot / 8 + 3 * self.height as usize
    }

    /// A bit for each marked neighbor of a cell.
    #[inline(always)]
    pub fn neighbors(&self, marks: &[u8], spot: usize) -> u64 {
        self.look(marks, spot, self.neighbors[spot % 8])
    }

    /// Whether a spot is a cell with no other mark within two steps, before a move or after it.
    #[inline(always)]
    pub fn is_alone(&self, marks: &[u8], spot: usize, way: usize) -> bool {
        self.look(marks, spot, self.paths[way][spot % 8]) == 0
    }

    #[inline(always)]
    fn look(&self, marks: &[u8], spot: usize, [own, other]: Window) -> u64 {
        let word = |middle: usize| {
            let first = (middle as u32).wrapping_sub(3) as usize;
            marks.get(first..first + 8)?.try_into().ok().map(u64::from_le_bytes)
        };
        word(spot / 8).zip(word(self.beside(spot))).map_or(u64::MAX, |(a, b)| a & own | b & other)
    }
}
