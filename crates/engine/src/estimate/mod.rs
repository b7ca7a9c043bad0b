//! The learned estimate: the mover's final lead after each color, or set of colors.
//!
//! It only orders and merges moves, so it cannot make a proof wrong. It is all integer
//! arithmetic, so it is the same on every vector level.

mod features;
mod network;
#[cfg(feature = "training")]
pub mod training;

use fearless_simd::prelude::*;
use virants_virus::{Capture, Color, Grid, Position};

use crate::flood::Flood;
use features::Race;
pub(crate) use network::Network;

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
    network: &'a Network,
}

/// Each single color, as a set.
pub(crate) const SINGLES: [u8; 5] = [1, 2, 4, 8, 16];

impl<'a, S: Simd> Estimator<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, grid: Grid<S>) -> Self {
        let margin = if grid.capture == Capture::Adjacent { 3 * CELL } else { 12 * CELL };
        Self { margin, ..Self::with_network(simd, grid, Network::shipped(grid.capture)) }
    }

    #[inline(always)]
    fn with_network(simd: S, grid: Grid<S>, network: &'a Network) -> Self {
        Self {
            simd,
            grid,
            flood: Flood::new(simd, &grid),
            glanced: 0,
            margin: 2 * INFINITY,
            network,
        }
    }

    /// Drops the pockets. The other methods estimate the position that was settled last.
    #[inline(always)]
    pub fn settle(&mut self, position: &Position<S>) -> Position<S> {
        self.flood.settle(&self.grid, position)
    }

    /// For each of `sets`, the mover's lead in the open cells if it takes all those colors now.
    #[inline(always)]
    pub fn leads(&self, open: &Position<S>, sets: &[u8]) -> [i32; 32] {
        let race = Race::new(&self.grid, &self.flood, open);
        let context = self.network.context(self.simd, &race.describe(&self.flood));
        let mut leads = [0; 32];
        for (leads, sets) in leads.chunks_exact_mut(8).zip(sets.chunks(8)) {
            let units = self.network.units(self.simd, context, &race.describe_moves(sets));
            self.network.leads(self.simd, &units).store_slice(leads);
        }
        leads
    }

    /// The capturing colors with the mover's final lead after each, best first, and their number.
    #[inline(always)]
    pub fn ranked(&self, open: &Position<S>) -> ([(i32, Color); 5], usize) {
        let (leads, colors) = (self.leads(open, &SINGLES), self.grid.colors_in(open.mine));
        let most = open.healthy.count() * CELL;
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
                if !open.healthy.any() {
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
