//! The estimate of a whole position, with no search.

use virants_virus::vector::Simd;
use virants_virus::{Grid, Position, View, dispatch};

use super::{CELL, Estimator, INFINITY};

/// With more plies left than this, a game of sensible moves ends before the limit.
const LIMIT_IN_SIGHT: i32 = 70;

/// Whether the move limit may cut the game short. The network knows nothing of it.
#[inline(always)]
pub(crate) fn is_limit_near<S: Simd>(position: &Position<S>, plies: u16) -> bool {
    let plies = i32::from(plies);
    plies < LIMIT_IN_SIGHT && plies < 2 * position.healthy.count()
}

/// The mover's final lead where it may.
#[inline(always)]
pub(crate) fn lead_near_limit<S: Simd>(grid: &Grid<S>, position: &Position<S>, plies: u16) -> i32 {
    // A front gains about a layer in two of its moves.
    position.territory_lead(grid, u32::from(plies).div_ceil(4)) * CELL
}

/// The first player's final lead under perfect play, as a guess. In a finished game it is exact.
pub fn estimate(view: View) -> f64 {
    if let Some(outcome) = view.outcome() {
        return outcome.lead().into();
    }
    let lead = dispatch!(simd => {
        let grid = view.grid(simd);
        let position = view.position(simd);
        if is_limit_near(&position, view.plies_left()) {
            lead_near_limit(&grid, &position, view.plies_left())
        } else {
            Estimator::new(simd, grid).alpha_beta(&position, 1, -INFINITY, INFINITY)
        }
    });
    f64::from(view.to_move().view(lead)) / f64::from(CELL)
}
