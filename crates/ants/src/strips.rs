//! How a big map lies in memory: in upright strips eight cells wide, each read from the top.
//!
//! A row of a strip is then a byte of marks, and a cell's surroundings are in two words.

use std::array::from_fn;

use crate::field::{STEPS, Shape, Spot};
use crate::{Neighbors, Place};

/// The border's rows at each end. With a strip at each side, every window lies within it.
const MARGIN: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Strips {
    count: u32,
    /// The rows in each, with the border.
    height: u32,
}

impl Strips {
    pub fn new(rows: u32, cols: u32) -> Self {
        Self { count: cols.div_ceil(8) + 2, height: rows + 2 * MARGIN }
    }

    /// The border's depth above and below, to the left, and to the right.
    pub fn margins(cols: i32) -> (i32, i32, i32) {
        (MARGIN as i32, 8, 8 + (-cols).rem_euclid(8))
    }

    pub fn spots(self) -> usize {
        8 * self.count as usize * self.height as usize
    }

    /// It also serves for the border, where -1 has wrapped.
    #[inline(always)]
    pub fn spot(self, (row, col): Place) -> Spot {
        8 * (col.wrapping_add(8) / 8 * self.height + row.wrapping_add(MARGIN)) + col % 8
    }

    #[inline(always)]
    pub fn place(self, spot: Spot) -> Place {
        (spot / 8 % self.height - MARGIN, 8 * (spot / 8 / self.height - 1) + spot % 8)
    }
}

/// The cells within some steps of a spot.
#[derive(Clone, Copy, Debug)]
struct Window {
    /// Those in its own strip and in the nearer of the two beside it, from three rows above.
    masks: [u64; 2],
    /// The bytes to that other strip.
    beside: i32,
}

/// What the inner loops look up by a spot's column in its strip.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    /// What a step in each direction adds to a spot, with wrapping arithmetic.
    offsets: [[Spot; 8]; 16],
    /// For one step, and for three.
    windows: [[Window; 8]; 2],
}

impl Columns {
    /// The direction that leads nowhere.
    pub const STAY: u8 = 8;

    pub fn new(shape: &Shape, strips: Strips) -> Self {
        let offset = |col: u32, (down, right): (i32, i32)| {
            let next = (down as u32, col.wrapping_add_signed(right));
            strips.spot(next).wrapping_sub(strips.spot((0, col)))
        };
        let window = |col: u32, reach: u32| {
            let mut masks = [0; 2];
            for (row, near) in (0..7).flat_map(|row| (0..24).map(move |near| (row, near))) {
                let (down, across) = (3u32.abs_diff(row), (col + 8).abs_diff(near));
                let steps = if shape.neighbors == Neighbors::Four {
                    down + across
                } else {
                    down.max(across)
                };
                let inside = u64::from((1..=reach).contains(&steps));
                masks[usize::from(near / 8 != 1)] |= inside << (8 * row + near % 8);
            }
            Window { masks, beside: strips.height as i32 * if col < 4 { -1 } else { 1 } }
        };
        Self {
            offsets: from_fn(|way| {
                from_fn(|col| STEPS.get(way).map_or(0, |&step| offset(col as u32, step)))
            }),
            windows: [1, 3].map(|reach| from_fn(|col| window(col as u32, reach))),
        }
    }

    #[inline(always)]
    pub fn step(&self, spot: usize, way: usize) -> usize {
        (spot as Spot).wrapping_add(self.offsets[way % 16][spot % 8]) as usize
    }

    /// The byte of marks that is level with a spot, in the nearer strip beside it.
    #[inline(always)]
    pub fn beside(&self, spot: usize) -> usize {
        (spot / 8).wrapping_add_signed(self.windows[0][spot % 8].beside as isize)
    }

    /// The same, in a strip that a pass from left to right will soon reach.
    #[inline(always)]
    pub fn ahead(&self, spot: usize) -> usize {
        spot / 8 + 3 * self.windows[0][7].beside as usize
    }

    /// A bit for each marked neighbor of a cell.
    #[inline(always)]
    pub fn neighbors(&self, marks: &[u8], spot: usize) -> u64 {
        self.windows[0][spot % 8].look(marks, spot)
    }

    /// Whether a spot is a cell with no other mark within three steps.
    #[inline(always)]
    pub fn is_alone(&self, marks: &[u8], spot: usize) -> bool {
        self.windows[1][spot % 8].look(marks, spot) == 0
    }
}

impl Window {
    /// The two masks share no column, so each cell keeps a bit of its own.
    #[inline(always)]
    fn look(&self, marks: &[u8], spot: usize) -> u64 {
        let word = |first: u32| marks.get(first as usize..first as usize + 8)?.try_into().ok();
        let top = (spot as u32 / 8).wrapping_sub(3);
        let (Some(own), Some(other)) = (word(top), word(top.wrapping_add_signed(self.beside)))
        else {
            return u64::MAX;
        };
        u64::from_le_bytes(own) & self.masks[0] | u64::from_le_bytes(other) & self.masks[1]
    }
}

#[test]
fn a_big_map_agrees_with_plain_distances() {
    use crate::field::Field;
    use crate::{Ant, Settings};
    for (neighbors, cols) in [(Neighbors::Four, 37), (Neighbors::Eight, 40)] {
        let mut field = Field::new(&Settings { neighbors, ..Settings::new(8000, cols) });
        let (shape, mut stream) = (field.shape, virants_jobs::Stream::new(1));
        assert_eq!(
            (0..shape.spots()).filter(|&at| field.is_free(at)).count(),
            8000 * cols as usize
        );
        let cells = (0..40).chain(7960..8000).flat_map(|row| (0..cols).map(move |col| (row, col)));
        let taken: Vec<Place> = cells.clone().filter(|_| stream.below(50) == 0).collect();
        taken.iter().for_each(|&place| field.enter(shape.spot(place), Ant(0)));
        let (columns, marks) = (field.columns.as_ref().unwrap(), field.marks.bytes());
        for place @ (row, col) in cells {
            let spot = shape.spot(place) as usize;
            assert_eq!(shape.place(spot as Spot), place);
            let within = |steps| {
                taken.iter().filter(|&&at| (1..=steps).contains(&shape.distance(place, at))).count()
            };
            let inside = row.min(col).min(7999 - row).min(cols - 1 - col) >= 3;
            assert_eq!(columns.is_alone(marks, spot), inside && within(3) == 0);
            let walls = neighbors as usize - shape.around(place).count();
            assert_eq!(columns.neighbors(marks, spot).count_ones() as usize, within(1) + walls);
            for way in 0..8 {
                let next = shape.step(place, way).map(|next| shape.spot(next) as usize);
                assert!(next.is_none_or(|next| next == columns.step(spot, way)));
            }
        }
    }
}
