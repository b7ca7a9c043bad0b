use virants_virus::vector::Simd;
use virants_virus::{Grid, Position};

/// Credits each side with the healthy cells that only it can reach, and drops them.
///
/// Without a move limit this changes no result: the owner fills a pocket at leisure, or is handed
/// it, and a move spent inside one is a pass on the rest of the board.
#[inline(always)]
pub(crate) fn settled<S: Simd>(grid: &Grid<S>, position: &Position<S>) -> Position<S> {
    let mine = grid.spread(position.mine, position.healthy);
    let theirs = grid.spread(position.theirs, position.healthy);
    let open = mine & theirs;
    Position {
        healthy: open,
        mine: position.mine & open,
        theirs: position.theirs & open,
        lead: position.lead + mine.count() - theirs.count(),
    }
}
