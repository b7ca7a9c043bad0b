//! The learned estimate: the mover's final lead after each color, or set of colors.
//!
//! It only orders and merges moves, so it cannot make a proof wrong. It is all integer
//! arithmetic, so it is the same on every vector level.

mod features;
mod network;
#[cfg(feature = "training")]
pub mod training;

use virants_virus::vector::Simd;
use virants_virus::{Capture, Color, Grid, Position};

use crate::flood::{Flood, Quad};
use features::POSITION_QUADS;
use network::{Network, Networks, phase};

/// Estimates are in sixteenths of a cell.
pub(crate) const CELL: i32 = 16;
/// Beyond any estimate.
pub(crate) const INFINITY: i32 = 1000 * CELL;

/// Estimates positions on one board.
pub(crate) struct Estimator<'a, S: Simd> {
    pub simd: S,
    pub grid: Grid<S>,
    pub flood: Flood<S>,
    /// The positions that `glance` has visited, for the caller to count and reset.
    pub glanced: u64,
    /// `glance` does not look into a move that seems this far from mattering.
    margin: i32,
    networks: &'a Networks,
}

/// Each single color, as a set.
pub(crate) const SINGLES: [u8; 5] = [1, 2, 4, 8, 16];

impl<'a, S: Simd> Estimator<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, grid: Grid<S>) -> Self {
        Self::with_networks(simd, grid, Network::shipped(grid.capture))
    }

    #[inline(always)]
    fn with_networks(simd: S, grid: Grid<S>, networks: &'a Networks) -> Self {
        let margin = if grid.capture == Capture::Adjacent { 3 * CELL } else { 12 * CELL };
        Self { simd, grid, flood: Flood::new(simd, &grid), glanced: 0, margin, networks }
    }

    /// Drops the pockets. The other methods estimate the position that was settled last.
    pub fn settle(&mut self, position: &Position<S>) -> Position<S> {
        self.simd.vectorize(
            #[inline(always)]
            || self.flood.settle(&self.grid, position),
        )
    }

    /// For each of `sets`, the mover's lead in the open cells if it takes all those colors now.
    #[inline(always)]
    pub fn leads(&self, sets: &[u8]) -> [i32; 32] {
        let mut moves = [0; 32];
        let position = self.describe(sets, &mut moves);
        self.networks[phase(self.flood.open_cells)].leads(
            self.simd,
            &position,
            &moves[..sets.len()],
        )
    }

    /// The network's inputs for the position, and for each of `sets`.
    #[inline(always)]
    fn describe(&self, sets: &[u8], moves: &mut [Quad; 32]) -> [Quad; POSITION_QUADS] {
        match self.flood.is_rolled {
            true => features::describe(self.simd, &self.flood.rolled, sets, moves),
            false => features::describe(self.simd, &self.flood.flat, sets, moves),
        }
    }

    /// The capturing colors with the mover's final lead after each, best first, and their number.
    #[inline(always)]
    pub fn ranked(&self, open: &Position<S>) -> ([(i32, Color); 5], usize) {
        let (leads, colors) = (self.leads(&SINGLES), self.grid.colors_in(open.mine));
        let most = self.flood.open_cells * CELL;
        let mut keys = [0; 5];
        for (color, key) in keys.iter_mut().enumerate() {
            let lead = open.lead * CELL + leads[color].clamp(-most, most);
            *key = 8 * if colors >> color & 1 == 1 { lead } else { -INFINITY } + 4 - color as i32;
        }
        let moves = features::descending(keys)
            .map(|key| (key >> 3, Color::ALL[4 - (key & 7).min(4) as usize]));
        (moves, colors.count_ones() as usize)
    }

    /// The mover's final lead, by alpha-beta to `depth` plies; the last is the estimate's own.
    pub fn glance(&mut self, position: &Position<S>, depth: u32, alpha: i32, beta: i32) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            || {
                self.glanced += 1;
                let open = self.settle(position);
                if self.flood.open_cells == 0 {
                    return open.lead * CELL;
                }
                let (moves, count) = self.ranked(&open);
                if depth <= 1 {
                    return moves[0].0;
                }
                let mut best = -INFINITY;
                let margin = self.margin;
                if moves[0].0 - margin >= beta || moves[0].0 + margin <= alpha {
                    return moves[0].0;
                }
                for &(lead, color) in &moves[..count] {
                    if lead + margin <= alpha.max(best) || lead + margin <= moves[0].0 {
                        return best.max(lead.min(alpha));
                    }
                    let next = open.after(&self.grid, open.gain(&self.grid, color));
                    best = best.max(-self.glance(&next, depth - 1, -beta, -alpha.max(best)));
                    if best >= beta {
                        break;
                    }
                }
                best
            },
        )
    }
}
