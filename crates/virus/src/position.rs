//! Moves, in vector code. Every other part of the project plays through these two types.

use fearless_simd::prelude::*;

use crate::vector::{Bits, Simd};
use crate::{Board, Capture, Color, Rules};

/// What never changes in a game: the colors and how cells touch.
#[derive(Clone, Copy)]
pub struct Grid<S: Simd> {
    /// The cells of each color.
    pub colored: [Bits<S>; 5],
    shifted: Bits<S>,
    /// What a move takes.
    pub capture: Capture,
}

impl<S: Simd> Grid<S> {
    /// Loads a board.
    #[inline(always)]
    pub fn new(simd: S, board: &Board, rules: Rules) -> Self {
        let mut colored = [Bits::none(simd); 5];
        for (bits, cells) in colored.iter_mut().zip(board.colored()) {
            *bits = Bits::load(simd, cells);
        }
        let shifted = Bits::load(simd, rules.layout.shifted_rows());
        Self { colored, shifted, capture: rules.capture }
    }

    /// The rows that sit half a cell to the right.
    #[inline(always)]
    pub fn shifted(&self) -> Bits<S> {
        self.shifted
    }

    /// The cells next to these. It may spill past the board's edge: callers mask it.
    #[inline(always)]
    pub fn around(&self, cells: Bits<S>) -> Bits<S> {
        cells.around(self.shifted)
    }

    /// `from`, which lies in `through`, and all of `through` that is connected to it.
    #[inline(always)]
    pub fn spread(&self, mut from: Bits<S>, through: Bits<S>) -> Bits<S> {
        loop {
            // Two steps for each test: the test costs as much as a step.
            let near = (from | self.around(from)) & through;
            let grown = (near | self.around(near)) & through;
            if !(grown - near).any() {
                return grown;
            }
            from = grown;
        }
    }

    /// What a player who touches `front` takes by naming `color`.
    #[inline(always)]
    pub fn gain(&self, front: Bits<S>, healthy: Bits<S>, color: Color) -> Bits<S> {
        let colored = self.colored[color.index()];
        match self.capture {
            Capture::Adjacent => front & colored,
            Capture::Connected => self.spread(front & colored, healthy & colored),
        }
    }

    /// Every cell that one move or another would take.
    #[inline(always)]
    pub fn within_a_move(&self, front: Bits<S>, healthy: Bits<S>) -> Bits<S> {
        let mut all = front;
        if self.capture == Capture::Connected {
            for color in Color::ALL {
                all = all | self.gain(front, healthy, color);
            }
        }
        all
    }

    /// The colors found in `front`, as a mask where bit 0 is red.
    #[inline(always)]
    pub fn colors_in(&self, front: Bits<S>) -> u8 {
        let mut mask = 0;
        for color in 0..5 {
            mask |= u8::from((front & self.colored[color]).any()) << color;
        }
        mask
    }
}

/// A position as the player to move sees it: a plain value, with no history and no move limit.
#[derive(Clone, Copy)]
pub struct Position<S: Simd> {
    /// The cells that nobody owns.
    pub healthy: Bits<S>,
    /// The healthy cells that the mover touches.
    pub mine: Bits<S>,
    /// The healthy cells that the opponent touches.
    pub theirs: Bits<S>,
    /// The mover's cells minus the opponent's.
    pub lead: i32,
}

impl<S: Simd> Position<S> {
    /// What the mover takes by naming `color`.
    #[inline(always)]
    pub fn gain(&self, grid: &Grid<S>, color: Color) -> Bits<S> {
        grid.gain(self.mine, self.healthy, color)
    }

    /// What the mover would take by naming all the colors in a mask at once.
    #[inline(always)]
    pub fn merged_gain(&self, grid: &Grid<S>, colors: u8) -> Bits<S> {
        let mut colored = Bits::none(self.mine.0.simd);
        for (color, cells) in grid.colored.iter().enumerate() {
            let keep = 0u32.wrapping_sub(u32::from(colors) >> color & 1);
            colored = colored | Bits(cells.0 & keep);
        }
        grid.within_a_move(self.mine & colored, self.healthy)
    }

    /// How many cells each color would take.
    #[inline(always)]
    pub fn gains(&self, grid: &Grid<S>) -> [u16; 5] {
        let mut gains = [0; 5];
        for color in Color::ALL {
            gains[color.index()] = self.gain(grid, color).count() as u16;
        }
        gains
    }

    /// The position after the mover takes these cells, as the opponent sees it.
    #[inline(always)]
    pub fn after(&self, grid: &Grid<S>, taken: Bits<S>) -> Self {
        let healthy = self.healthy - taken;
        Self {
            healthy,
            mine: self.theirs & healthy,
            theirs: (self.mine | grid.around(taken)) & healthy,
            lead: -(self.lead + taken.count()),
        }
    }

    /// Whether a player touches no healthy cell, which ends the game.
    #[inline(always)]
    pub fn is_blocked(&self) -> bool {
        !self.mine.any() || !self.theirs.any()
    }

    /// The mover's final lead in a blocked position: the other player gets what is left.
    #[inline(always)]
    pub fn blocked_lead(&self) -> i32 {
        let rest = self.healthy.count();
        if self.mine.any() { self.lead + rest } else { self.lead - rest }
    }

    /// The mover's lead if each cell within `reach` steps went to the nearer player.
    #[inline(always)]
    pub fn territory_lead(&self, grid: &Grid<S>, reach: u32) -> i32 {
        let (mut free, mut mine, mut theirs) = (self.healthy, self.mine, self.theirs);
        let mut sums = Bits::none(free.0.simd).0;
        for _ in 0..reach {
            sums += mine.row_counts() - theirs.row_counts();
            free = free - (mine | theirs);
            if !free.any() {
                break;
            }
            mine = grid.around(mine) & free;
            theirs = grid.around(theirs) & free;
        }
        self.lead + sums.reduce_sum() as i32
    }
}
