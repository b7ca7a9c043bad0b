//! The rules of the game, in plain code. The players are 0 and 1.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Sub};

/// A set of cells: a word for each row, and in it a bit for each column.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Cells([u32; 16]);

impl BitOr for Cells {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|row| self.0[row] | other.0[row]))
    }
}

impl BitAnd for Cells {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|row| self.0[row] & other.0[row]))
    }
}

impl Sub for Cells {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(from_fn(|row| self.0[row] & !other.0[row]))
    }
}

impl Cells {
    pub fn set(&mut self, row: usize, col: usize, is_in: bool) {
        self.0[row] = self.0[row] & !(1 << col) | u32::from(is_in) << col;
    }

    pub fn count(self) -> i64 {
        self.0.iter().map(|row| row.count_ones() as i64).sum()
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, row| all | row) == 0
    }

    pub fn is_within(self, other: Self) -> bool {
        (self - other).is_empty()
    }
}

/// What never changes in a game.
pub(crate) struct Board {
    /// The cells of colors 1 to 5.
    pub colored: [Cells; 5],
    /// The rows that sit half a cell to the right.
    pub shifted: Cells,
    /// Whether a move takes whole patches.
    pub connected: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Position {
    pub healthy: Cells,
    /// The healthy cells that each player touches.
    pub fronts: [Cells; 2],
}

impl Position {
    /// This ends the game.
    pub fn is_blocked(&self) -> bool {
        self.fronts[0].is_empty() || self.fronts[1].is_empty()
    }
}

impl Board {
    /// The cells next to these, and some past the board's edge.
    #[inline]
    pub fn around(&self, cells: Cells) -> Cells {
        let left = Cells(cells.0.map(|row| row >> 1));
        let right = Cells(cells.0.map(|row| row << 1));
        // Above and below, a cell touches its own column and the one that its row leans toward.
        let mut touched = [0; 18];
        touched[1..17].copy_from_slice(&(cells | (right & self.shifted) | (left - self.shifted)).0);
        left | right | Cells(from_fn(|row| touched[row] | touched[row + 2]))
    }

    /// `from`, and all of `through` that is connected to it.
    pub fn spread(&self, mut from: Cells, through: Cells) -> Cells {
        loop {
            let edge = self.around(from) & (through - from);
            if edge.is_empty() {
                return from;
            }
            from = from | edge;
        }
    }

    /// What a player takes by naming a color from 1 to 5.
    pub fn capture(&self, position: &Position, player: usize, color: u8) -> Cells {
        let colored = self.colored[usize::from(color - 1)] & position.healthy;
        let touched = colored & position.fronts[player];
        if self.connected { self.spread(touched, colored) } else { touched }
    }

    /// The position once a player has taken some cells.
    pub fn after(&self, position: &Position, player: usize, taken: Cells) -> Position {
        let healthy = position.healthy - taken;
        let mut fronts = position.fronts;
        fronts[player] = fronts[player] | self.around(taken);
        Position { healthy, fronts: fronts.map(|front| front & healthy) }
    }
}
