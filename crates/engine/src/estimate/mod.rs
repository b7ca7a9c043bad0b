//! The learned estimate: the mover's final lead after each color, or set of colors.
//!
//! It only orders and merges moves, so it cannot make a proof wrong. It is all integer
//! arithmetic, so it is the same on every vector level.

mod features;
mod lead;
mod network;
mod settled;
#[cfg(feature = "training")]
pub mod training;

use virants_virus::vector::Simd;
use virants_virus::{Capture, Grid, Position};

use crate::flood::Flood;
pub(crate) use features::SINGLES;
pub use lead::estimate;
pub(crate) use lead::{is_limit_near, lead_near_limit};
use network::{Network, Networks};
pub(crate) use settled::Settled;

/// Estimates are in sixteenths of a cell.
pub(crate) const CELL: i32 = 16;
/// Beyond any estimate.
pub(crate) const INFINITY: i32 = 1000 * CELL;

/// Estimates positions on one board.
pub(crate) struct Estimator<'a, S: Simd> {
    pub simd: S,
    pub grid: Grid<S>,
    /// Room for the work on one position, which a [`Settled`] borrows.
    flood: Flood<S>,
    /// The positions that `alpha_beta` has visited, for the caller to count and reset.
    pub visited: u64,
    /// Once it wants to visit more than this, it gives up, and its result means nothing.
    pub most_visited: u64,
    /// `alpha_beta` does not look into a move that seems this far from mattering.
    pub margin: i32,
    networks: &'a Networks,
}

impl<'a, S: Simd> Estimator<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, grid: Grid<S>) -> Self {
        Self::with_networks(simd, grid, Network::shipped(grid.capture))
    }

    #[inline(always)]
    fn with_networks(simd: S, grid: Grid<S>, networks: &'a Networks) -> Self {
        let margin = if grid.capture == Capture::Adjacent { 3 * CELL } else { 12 * CELL };
        Self {
            simd,
            grid,
            flood: Flood::new(simd, &grid),
            visited: 0,
            most_visited: u64::MAX,
            margin,
            networks,
        }
    }

    /// Credits each side with its pockets, and drops them.
    #[inline(always)]
    pub fn settle<'s>(&'s mut self, position: &'s Position<S>) -> Settled<'s, S> {
        let open = self.flood(position);
        Settled::new(open, position, &self.grid, &self.flood, self.networks)
    }

    /// The same without rolling the board, which must change nothing. Also tells whether it could.
    #[cfg(test)]
    #[inline(always)]
    pub fn settle_flat<'s>(&'s mut self, position: &'s Position<S>) -> (Settled<'s, S>, bool) {
        self.flood(position);
        let could_roll = std::mem::take(&mut self.flood.is_rolled);
        let open = self.flood.fill(position);
        (Settled::new(open, position, &self.grid, &self.flood, self.networks), could_roll)
    }

    /// It is large and has many callers, so it is not inlined.
    fn flood(&mut self, position: &Position<S>) -> Position<S> {
        self.simd.vectorize(
            #[inline(always)]
            || self.flood.settle(&self.grid, position),
        )
    }

    /// The mover's final lead, by alpha-beta to `depth` plies; the last is the estimate's own.
    pub fn alpha_beta(&mut self, position: &Position<S>, depth: u32, alpha: i32, beta: i32) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            || {
                self.visited += 1;
                if self.visited > self.most_visited {
                    return 0;
                }
                let settled = self.settle(position);
                let open = settled.position;
                if settled.cells() == 0 {
                    return open.lead * CELL;
                }
                let (moves, count) = settled.ranked();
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
                    best = best.max(-self.alpha_beta(&next, depth - 1, -beta, -alpha.max(best)));
                    if best >= beta {
                        break;
                    }
                }
                best
            },
        )
    }
}
