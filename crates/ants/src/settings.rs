use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::HillError;

/// A cell of the map, as (row, column) from the top left.
pub type Place = (u32, u32);

/// Which cells are next to an ant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Neighbors {
    /// The sides.
    Four = 4,
    /// The sides and the corners.
    Eight = 8,
}

/// How an ant fights those next to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fights {
    /// One by one, in random order.
    Pair,
    /// All at once.
    Group,
}

/// The shape and rules of a hill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Settings {
    pub rows: u32,
    pub cols: u32,
    pub neighbors: Neighbors,
    /// Whether the edges wrap; if not, they are walls.
    pub torus: bool,
    pub fights: Fights,
    /// Ants draw their numbers from 1 to this.
    pub max_id: u32,
}

impl Settings {
    /// The largest map.
    pub const MAX_CELLS: u64 = 100_000_000;

    /// The default rules, on the smallest map.
    pub const DEFAULT: Self = Self {
        rows: 1,
        cols: 1,
        neighbors: Neighbors::Four,
        torus: false,
        fights: Fights::Pair,
        max_id: 999,
    };

    /// The default rules on a map of this size.
    pub fn new(rows: u32, cols: u32) -> Self {
        Self { rows, cols, ..Self::DEFAULT }
    }

    /// Settings from the plain values that users give.
    pub fn from_values(
        (rows, cols): (i64, i64),
        neighbors: i64,
        torus: bool,
        fights: &str,
        max_id: i64,
    ) -> Result<Self, HillError> {
        let side = |side| u32::try_from(side).map_err(|_| HillError::Size { rows, cols });
        let settings = Self {
            rows: side(rows)?,
            cols: side(cols)?,
            neighbors: match neighbors {
                4 => Neighbors::Four,
                8 => Neighbors::Eight,
                other => return Err(HillError::Neighbors(other)),
            },
            torus,
            fights: fights.parse()?,
            max_id: max_id.try_into().map_err(|_| HillError::MaxId(max_id))?,
        };
        settings.check(0).map(|()| settings)
    }

    /// The number of cells.
    pub fn area(&self) -> u64 {
        u64::from(self.rows) * u64::from(self.cols)
    }

    /// Checks that such a hill can exist and hold this many ants.
    pub fn check(&self, ants: u64) -> Result<(), HillError> {
        if !(1..=Self::MAX_CELLS).contains(&self.area()) {
            Err(HillError::Size { rows: self.rows.into(), cols: self.cols.into() })
        } else if self.max_id == 0 {
            Err(HillError::MaxId(0))
        } else if ants > self.area() {
            Err(HillError::Full { ants, cells: self.area() })
        } else if ants > self.max_id.into() {
            Err(HillError::OutOfNumbers { ants, max_id: self.max_id })
        } else {
            Ok(())
        }
    }

    /// Checks that a cell is on the map.
    pub fn place(&self, row: i64, col: i64) -> Result<Place, HillError> {
        if (0..self.rows.into()).contains(&row) && (0..self.cols.into()).contains(&col) {
            Ok((row as u32, col as u32))
        } else {
            Err(HillError::Outside { row, col, rows: self.rows, cols: self.cols })
        }
    }
}

impl FromStr for Fights {
    type Err = HillError;
    fn from_str(text: &str) -> Result<Self, HillError> {
        let found = [Self::Pair, Self::Group].into_iter().find(|kind| kind.to_string() == text);
        found.ok_or_else(|| HillError::Fights(text.to_owned()))
    }
}

impl fmt::Display for Fights {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["pair", "group"][*self as usize])
    }
}
