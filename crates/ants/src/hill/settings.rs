//! A hill's shape and rules, and the checks on what users give for them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::error::{HillError, MAX_TIES};
use crate::map::shape_from;
use crate::{Place, Walls};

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
    /// A fight is abandoned after this many ties running.
    pub max_ties: u32,
}

impl Settings {
    /// The default rules, on the smallest map.
    pub const DEFAULT: Self = Self {
        rows: 1,
        cols: 1,
        neighbors: Neighbors::Four,
        torus: false,
        fights: Fights::Pair,
        max_id: 999,
        max_ties: 100,
    };

    /// The default rules on a map of this size.
    pub fn new(rows: u32, cols: u32) -> Self {
        Self { rows, cols, ..Self::DEFAULT }
    }

    /// The same, from the plain values that users give.
    pub fn sized(rows: i64, cols: i64) -> Result<Self, HillError> {
        let (rows, cols) = shape_from(rows, cols)?;
        Ok(Self::new(rows, cols))
    }

    /// Settings from the plain values that users give.
    pub fn from_values(
        (rows, cols): (i64, i64),
        neighbors: i64,
        torus: bool,
        fights: &str,
        max_id: i64,
    ) -> Result<Self, HillError> {
        let map = Self::sized(rows, cols)?;
        let settings = Self {
            neighbors: match neighbors {
                4 => Neighbors::Four,
                8 => Neighbors::Eight,
                other => return Err(HillError::Neighbors(other)),
            },
            torus,
            fights: fights.parse()?,
            max_id: max_id.try_into().map_err(|_| HillError::MaxId(max_id))?,
            ..map
        };
        settings.check(0).map(|()| settings)
    }

    /// The same settings with another `max_ties`.
    pub fn with_max_ties(self, given: i64) -> Result<Self, HillError> {
        let max_ties = given.try_into().map_err(|_| HillError::MaxTies(given))?;
        let settings = Self { max_ties, ..self };
        settings.check(0).map(|()| settings)
    }

    /// The number of cells.
    pub fn area(&self) -> u64 {
        u64::from(self.rows) * u64::from(self.cols)
    }

    /// Checks that such a hill can exist and hold this many ants.
    pub fn check(&self, ants: u64) -> Result<(), HillError> {
        self.check_with(None, ants)
    }

    /// The same, among walls.
    pub fn check_with(&self, walls: Option<&Walls>, ants: u64) -> Result<(), HillError> {
        let shape = shape_from(self.rows.into(), self.cols.into())?;
        if let Some(walls) = walls {
            walls.check_shape(shape)?;
        }
        let walled = walls.map_or(0, Walls::count);
        if self.max_id == 0 {
            Err(HillError::MaxId(0))
        } else if !(1..=MAX_TIES).contains(&self.max_ties) {
            Err(HillError::MaxTies(self.max_ties.into()))
        } else if ants > self.area() - walled {
            Err(HillError::Full { ants, cells: self.area() - walled })
        } else if ants > self.max_id.into() {
            Err(HillError::OutOfNumbers { ants, max_id: self.max_id })
        } else {
            Ok(())
        }
    }

    /// Whether a cell is on the map.
    #[inline]
    pub fn contains(&self, (row, col): Place) -> bool {
        row < self.rows && col < self.cols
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
