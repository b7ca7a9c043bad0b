//! The ground that an ecosystem lives on: its shape, walls and zones.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::error::{EcosystemError, MAX_ZONES};
use crate::map::shape_from;
use crate::{MapError, Walls};

/// The directions, as (down, right). The sides come first.
pub(super) const STEPS: [(i32, i32); 8] =
    [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)];

/// Who can be a cell's partner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Partners {
    /// The sides.
    Four,
    /// The sides and the corners.
    Eight,
    /// Any other cell: a well-mixed population.
    All,
}

/// A zone for each cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Habitat {
    shape: (u32, u32),
    /// In reading order.
    zones: Vec<u8>,
}

impl Habitat {
    /// Checks the zones that a user gives, in reading order.
    pub fn new(
        (rows, cols): (usize, usize),
        zones: impl Iterator<Item = i64>,
    ) -> Result<Self, EcosystemError> {
        const { assert!(MAX_ZONES == u8::MAX as usize + 1) };
        let shape = shape_from(rows as i64, cols as i64)?;
        let check = |(cell, zone): (usize, i64)| {
            u8::try_from(zone).or(Err(EcosystemError::Zone {
                row: cell / cols,
                col: cell % cols,
                zone,
            }))
        };
        Ok(Self { shape, zones: zones.enumerate().map(check).collect::<Result<_, _>>()? })
    }

    /// Each cell's zone, in reading order.
    pub fn zones(&self) -> &[u8] {
        &self.zones
    }
}

/// All of an ecosystem that never changes. A cell is given by its place in reading order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Terrain {
    pub rows: u32,
    pub cols: u32,
    pub partners: Partners,
    pub torus: bool,
    pub walls: Option<Walls>,
    pub habitat: Option<Habitat>,
}

impl Terrain {
    /// Checks the plain values that users give.
    pub fn new(
        (rows, cols): (i64, i64),
        partners: Partners,
        torus: bool,
        walls: Option<Walls>,
        habitat: Option<Habitat>,
    ) -> Result<Self, EcosystemError> {
        let (rows, cols) = shape_from(rows, cols)?;
        let mut terrain = Self { rows, cols, partners, torus, walls, habitat };
        terrain.check()?;
        terrain.walls.take_if(|walls| walls.count() == 0);
        Ok(terrain)
    }

    pub(super) fn check(&self) -> Result<(), MapError> {
        let map = shape_from(self.rows.into(), self.cols.into())?;
        if let Some(walls) = &self.walls {
            walls.check_shape(map)?;
        }
        match &self.habitat {
            Some(Habitat { shape, zones }) if *shape != map || zones.len() != self.area() => {
                Err(MapError::Shape { what: "the habitat is", found: *shape, map })
            }
            _ => Ok(()),
        }
    }

    /// The number of cells, walls included.
    pub fn area(&self) -> usize {
        self.rows as usize * self.cols as usize
    }

    /// One more than the highest zone, if there is a habitat. It reads every cell.
    pub(super) fn zones(&self) -> Option<usize> {
        let highest = self.habitat.as_ref()?.zones.iter().copied().max()?;
        Some(usize::from(highest) + 1)
    }

    #[inline]
    pub(super) fn zone(&self, cell: usize) -> usize {
        self.habitat.as_ref().map_or(0, |habitat| habitat.zones[cell].into())
    }

    /// Whether a cell is a wall.
    #[inline]
    pub fn is_wall(&self, cell: usize) -> bool {
        self.walls.as_ref().is_some_and(|walls| walls.contains_cell(cell))
    }

    /// The cells beside one that are no walls.
    pub(super) fn open_neighbors(&self, cell: usize) -> impl Iterator<Item = usize> {
        let neighbors = (0..self.directions()).filter_map(move |way| self.neighbor(cell, way));
        neighbors.filter(|&neighbor| !self.is_wall(neighbor))
    }

    #[inline(always)]
    pub(super) fn directions(&self) -> usize {
        if self.partners == Partners::Four { 4 } else { 8 }
    }

    /// The other cell that lies in a direction, if there is one.
    #[inline]
    pub(super) fn neighbor(&self, cell: usize, direction: usize) -> Option<usize> {
        let along = |at: u32, by: i32, size: u32| match at.wrapping_add_signed(by) {
            next if next < size => Some(next),
            next => self.torus.then_some(if next == size { 0 } else { size - 1 }),
        };
        let (down, right) = STEPS[direction];
        let row = along(cell as u32 / self.cols, down, self.rows)?;
        let col = along(cell as u32 % self.cols, right, self.cols)?;
        Some((row * self.cols + col) as usize).filter(|&other| other != cell)
    }
}

impl FromStr for Partners {
    type Err = EcosystemError;
    fn from_str(text: &str) -> Result<Self, EcosystemError> {
        let all = [Self::Four, Self::Eight, Self::All];
        let found = all.into_iter().find(|partners| partners.to_string() == text);
        found.ok_or_else(|| EcosystemError::Neighbors(text.to_owned()))
    }
}

impl fmt::Display for Partners {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["4", "8", "all"][*self as usize])
    }
}
