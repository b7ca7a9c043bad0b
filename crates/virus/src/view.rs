use crate::state::State;
use crate::vector::Simd;
use crate::{Board, Grid, Outcome, Player, Position, Rules};

/// A position that is borrowed from a game or a batch.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) board: &'a Board,
    pub(crate) rules: Rules,
    pub(crate) state: &'a State,
}

impl View<'_> {
    /// Whose turn it is.
    #[inline]
    pub fn to_move(&self) -> Player {
        self.state.to_move()
    }

    /// How many moves both players together have before the limit.
    #[inline]
    pub fn plies_left(&self) -> u16 {
        self.state.plies_left
    }

    /// The result, once the game has ended.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        self.state.outcome(self.board.area())
    }

    /// The board in registers.
    #[inline(always)]
    pub fn grid<S: Simd>(&self, simd: S) -> Grid<S> {
        Grid::new(simd, self.board, self.rules)
    }

    /// The position in registers.
    #[inline(always)]
    pub fn position<S: Simd>(&self, simd: S) -> Position<S> {
        self.state.position(simd)
    }
}
