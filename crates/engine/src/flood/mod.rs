//! Flooding a position from both fronts, and the pockets that follow from it.

mod lanes;
mod layers;
mod patches;
mod sides;
mod tally;
#[cfg(test)]
mod tests;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use virants_virus::vector::Bits;
use virants_virus::{Capture, Color, Grid, Position};

pub(crate) use lanes::Lanes;
use lanes::{FAR_COLUMNS, Flat, Rolled};
pub(crate) use layers::{LAYERS, Layers};
pub(crate) use sides::Sides;
pub(crate) use tally::Quad;

/// The flood of the latest position. It is rolled if it can be, and no result depends on that.
pub(crate) struct Flood<S: Simd> {
    pub flat: Layers<Flat<S>>,
    pub rolled: Layers<Rolled<S>>,
    pub is_rolled: bool,
    /// How many cells both sides can reach.
    pub open_cells: i32,
    /// All that the mover can reach, and the opponent.
    reach: [Bits<S>; 2],
    /// Each color's cells in the near columns, and in the far ones.
    halves: [[Sides<Rolled<S>>; 2]; 5],
    /// Whether the even rows sit to the right. Upside down, the odd ones do.
    upturned: bool,
}

#[inline(always)]
fn upturn<S: Simd>([one, other]: [u32x16<S>; 2], upturned: bool) -> [u32x16<S>; 2] {
    if upturned { [one.reverse(), other.reverse()] } else { [one, other] }
}

/// Whether rolling these cells up puts none on or beside another that it does not touch.
#[inline(always)]
fn can_roll<S: Simd>(grid: &Grid<S>, cells: Bits<S>) -> bool {
    let rolled = Bits(cells.0 >> 16 | cells.0 << 16);
    // The last column would touch the first.
    !((rolled | grid.around(rolled) | Bits(cells.0 & 1 << 31)) & cells).any()
}

impl<S: Simd> Flood<S> {
    #[inline(always)]
    pub fn new(simd: S, grid: &Grid<S>) -> Self {
        let (none, upturned) = (Bits::none(simd), grid.shifted().cells().contains((0, 0)));
        let mut colored = [Sides::flat([none.0; 2]); 5];
        let mut halves = [[Sides::rolled([none.0; 2]); 2]; 5];
        for (color, cells) in grid.colored.iter().enumerate() {
            let rows = upturn([cells.0; 2], upturned);
            let (near, far) = (rows[0] & !FAR_COLUMNS, rows[0] & FAR_COLUMNS);
            colored[color] = Sides::flat(rows);
            halves[color] = [Sides::rolled([near; 2]), Sides::rolled([far; 2])];
        }
        Self {
            flat: Layers::new(colored, grid.capture),
            rolled: Layers::new([halves[0][0]; 5], Capture::Adjacent),
            is_rolled: false,
            open_cells: 0,
            reach: [none; 2],
            halves,
            upturned,
        }
    }

    /// Floods a position, and returns it with each side credited with the cells that only it can
    /// reach, and those cells dropped.
    ///
    /// Without a move limit this changes no result: the owner fills such a pocket at leisure, or
    /// is handed it, and a move spent inside one is a pass on the rest of the board.
    #[inline(always)]
    pub fn settle(&mut self, grid: &Grid<S>, position: &Position<S>) -> Position<S> {
        self.is_rolled = grid.capture == Capture::Adjacent && can_roll(grid, position.healthy);
        self.fill(position)
    }

    /// The same, rolled or not as `is_rolled` says.
    #[inline(always)]
    pub fn fill(&mut self, position: &Position<S>) -> Position<S> {
        let fronts = upturn([position.mine.0, position.theirs.0], self.upturned);
        let healthy = upturn([position.healthy.0; 2], self.upturned);
        let (reach, [mine, theirs]) = if self.is_rolled {
            let both = Sides::rolled([healthy[0], healthy[0] & FAR_COLUMNS]);
            let in_far = both.swapped().beside(both);
            for (cells, &[near, far]) in self.rolled.colored.iter_mut().zip(&self.halves) {
                *cells = (near - in_far) | (far & in_far);
            }
            self.rolled.fill(Sides::rolled(fronts), both.beside(both.swapped()));
            (self.rolled.reach.rows(), self.rolled.count())
        } else {
            self.flat.fill(Sides::flat(fronts), Sides::flat(healthy));
            (self.flat.reach.rows(), self.flat.count())
        };
        let reach = upturn(reach, self.upturned);
        self.reach = [Bits(reach[0]) & position.healthy, Bits(reach[1]) & position.healthy];
        self.open_cells = (mine >> 16) as i32;
        let open = self.reach[0] & self.reach[1];
        Position {
            healthy: open,
            mine: position.mine & open,
            theirs: position.theirs & open,
            lead: position.lead + i32::from(mine as u16) - i32::from(theirs as u16),
        }
    }

    /// The cells that only one side of the flooded position can reach.
    #[inline(always)]
    pub fn pockets(&self, mover: bool) -> Bits<S> {
        self.reach[usize::from(!mover)] - self.reach[usize::from(mover)]
    }

    /// Enough moves for one side of the flooded position to fill its pockets by naming the colors
    /// in turn, from red. That one sequence fills any number of pockets together.
    #[inline(always)]
    pub fn moves_to_fill(&self, grid: &Grid<S>, position: &Position<S>, mover: bool) -> u16 {
        let depth = match self.is_rolled {
            true => self.rolled.pocket_depth(mover),
            false => self.flat.pocket_depth(mover),
        };
        // A round of all five colors takes at least a layer.
        if let Some(depth) = depth {
            return 5 * depth;
        }
        let mut pocket = self.pockets(mover);
        let mut front = pocket & if mover { position.mine } else { position.theirs };
        let mut moves = 0;
        while front.any() {
            let taken = grid.gain(front, pocket, Color::ALL[usize::from(moves % 5)]);
            pocket = pocket - taken;
            front = (front | grid.around(taken)) & pocket;
            moves += 1;
        }
        moves
    }
}
