//! Cells that hold nothing, and that nothing enters.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::map::{MapError, Place, shape_from};

/// A mask over a map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Bits", into = "Bits")]
pub struct Walls {
    bits: Bits,
    count: u64,
}

/// A bit for each cell, in reading order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Bits {
    rows: u32,
    cols: u32,
    bytes: Arc<[u8]>,
}

impl Walls {
    /// The walls of a map, from a test of each cell.
    pub fn new(
        (rows, cols): (usize, usize),
        is_wall: impl Fn(usize, usize) -> bool,
    ) -> Result<Self, MapError> {
        let shape = shape_from(rows as i64, cols as i64)?;
        let mut bytes = vec![0; (rows * cols).div_ceil(8)];
        for cell in 0..rows * cols {
            bytes[cell / 8] |= u8::from(is_wall(cell / cols, cell % cols)) << (cell % 8);
        }
        let bits = Bits { rows: shape.0, cols: shape.1, bytes: bytes.into() };
        Ok(bits.try_into().expect("it has a bit for each cell"))
    }

    /// Its rows and columns.
    pub fn shape(&self) -> (u32, u32) {
        (self.bits.rows, self.bits.cols)
    }

    /// Checks that they are for a map of these rows and columns.
    pub(crate) fn check_shape(&self, map: (u32, u32)) -> Result<(), MapError> {
        match self.shape() {
            found if found == map => Ok(()),
            found => Err(MapError::Shape { what: "the walls are", found, map }),
        }
    }

    /// How many cells are walls.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Whether a cell of the map is a wall.
    #[inline]
    pub fn contains(&self, (row, col): Place) -> bool {
        self.contains_cell((row * self.bits.cols + col) as usize)
    }

    /// The same, for a cell given by its place in reading order.
    #[inline]
    pub(crate) fn contains_cell(&self, cell: usize) -> bool {
        self.bits.bytes[cell / 8] >> (cell % 8) & 1 == 1
    }

    /// Every cell of the map, in reading order, and whether it is a wall.
    pub fn cells(&self) -> impl Iterator<Item = (Place, bool)> {
        let (rows, cols) = self.shape();
        let places = (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)));
        places.map(|place| (place, self.contains(place)))
    }

    /// The cells that are walls.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.cells().filter_map(|(place, is_wall)| is_wall.then_some(place))
    }

    /// A short name for these very walls.
    pub fn digest(&self) -> String {
        let (rows, cols) = self.shape();
        format!("{rows} x {cols}, {}", virants_jobs::digest([self.bits.bytes.to_vec()]))
    }
}

impl TryFrom<Bits> for Walls {
    type Error = &'static str;
    fn try_from(bits: Bits) -> Result<Self, Self::Error> {
        let cells = u64::from(bits.rows) * u64::from(bits.cols);
        let spare = bits.bytes.last().map_or(0, |last| last >> ((cells + 7) % 8) >> 1);
        if bits.bytes.len() as u64 != cells.div_ceil(8) || spare != 0 {
            return Err("the walls do not fit their map");
        }
        let count = bits.bytes.iter().map(|byte| u64::from(byte.count_ones())).sum();
        Ok(Self { bits, count })
    }
}

impl From<Walls> for Bits {
    fn from(walls: Walls) -> Self {
        walls.bits
    }
}
