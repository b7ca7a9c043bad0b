use virants_virus::vector::{Bits, Simd};
use virants_virus::{Color, Grid, Position};

use super::features::{self, POSITION_QUADS};
use super::network::{Networks, phase};
use super::{CELL, INFINITY, SINGLES};
use crate::flood::{Flood, Quad};

/// A position with its pockets dropped, and the flood that found them. It borrows the estimator,
/// so no other position can be settled while it is in use.
pub(crate) struct Settled<'a, S: Simd> {
    /// Its healthy cells are the *open* ones, which both sides can reach.
    pub position: Position<S>,
    unsettled: &'a Position<S>,
    pub grid: &'a Grid<S>,
    flood: &'a Flood<S>,
    networks: &'a Networks,
}

impl<'a, S: Simd> Settled<'a, S> {
    #[inline(always)]
    pub(super) fn new(
        position: Position<S>,
        unsettled: &'a Position<S>,
        grid: &'a Grid<S>,
        flood: &'a Flood<S>,
        networks: &'a Networks,
    ) -> Self {
        Self { position, unsettled, grid, flood, networks }
    }

    #[inline(always)]
    fn simd(&self) -> S {
        self.position.healthy.0.simd
    }

    /// The number of open cells.
    #[inline(always)]
    pub fn cells(&self) -> i32 {
        self.flood.open_cells
    }

    /// The mover's colors that take an open cell, as a mask.
    #[inline(always)]
    pub fn colors(&self) -> u8 {
        self.grid.colors_in(self.position.mine)
    }

    /// The cells that only the mover can reach, or else only the other.
    #[inline(always)]
    pub fn pockets(&self, of_mover: bool) -> Bits<S> {
        self.flood.pockets(of_mover)
    }

    /// Enough moves for that side to fill them.
    #[inline(always)]
    pub fn moves_to_fill(&self, of_mover: bool) -> u16 {
        self.flood.moves_to_fill(self.grid, self.unsettled, of_mover)
    }

    /// For each of `sets`, the mover's lead in the open cells if it takes all those colors now.
    #[inline(always)]
    pub fn leads(&self, sets: &[u8]) -> [i32; 32] {
        let mut moves = [0; 32];
        let inputs = self.describe(sets, &mut moves);
        self.networks[phase(self.cells())].leads(self.simd(), &inputs, &moves[..sets.len()])
    }

    /// The network's inputs for the position, and for each of `sets`.
    #[inline(always)]
    pub(super) fn describe(&self, sets: &[u8], moves: &mut [Quad; 32]) -> [Quad; POSITION_QUADS] {
        match self.flood.is_rolled {
            true => features::describe(self.simd(), &self.flood.rolled, sets, moves),
            false => features::describe(self.simd(), &self.flood.flat, sets, moves),
        }
    }

    /// The capturing colors with the mover's final lead after each, best first, and their number.
    #[inline(always)]
    pub fn ranked(&self) -> ([(i32, Color); 5], usize) {
        let leads = self.leads(&SINGLES);
        let colors = self.colors();
        let most = self.cells() * CELL;
        let mut keys = [0; 5];
        for (color, key) in keys.iter_mut().enumerate() {
            let lead = self.position.lead * CELL + leads[color].clamp(-most, most);
            *key = 8 * if colors >> color & 1 == 1 { lead } else { -INFINITY } + 4 - color as i32;
        }
        let moves = features::descending(keys)
            .map(|key| (key >> 3, Color::ALL[4 - (key & 7).min(4) as usize]));
        (moves, colors.count_ones() as usize)
    }
}
