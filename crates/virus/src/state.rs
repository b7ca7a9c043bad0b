//! The stored form of a position, and the end of the game.

use crate::vector::{Bits, Simd};
use crate::{Board, ByPlayer, Cells, Color, Grid, Player, Position, Rules};

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// Every cell is infected.
    Filled,
    /// A player touches no healthy cell, and the other gets those that are left.
    Blocked,
    /// Both have made all their moves.
    MoveLimit,
}

impl Ending {
    /// The name that users see.
    pub fn name(self) -> &'static str {
        ["filled", "blocked", "move-limit"][self as usize]
    }
}

/// The result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome {
    /// Each player's cells, with any that were handed over.
    pub scores: ByPlayer<u16>,
    /// Why the game ended.
    pub ending: Ending,
}

impl Outcome {
    /// The first player's cells minus the second's.
    pub fn lead(&self) -> i32 {
        i32::from(self.scores[Player::First]) - i32::from(self.scores[Player::Second])
    }

    /// Who has more cells.
    pub fn winner(&self) -> Option<Player> {
        Player::BOTH.into_iter().find(|player| player.view(self.lead()) > 0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub healthy: Cells,
    pub first: Cells,
    pub fronts: ByPlayer<Cells>,
    pub counts: ByPlayer<u16>,
    pub plies_left: u16,
    pub blocked: bool,
}

impl State {
    #[inline(always)]
    pub fn opening<S: Simd>(simd: S, board: &Board, rules: Rules) -> Self {
        let owned = Player::BOTH.map(|player| Cells::only(board.start(player)));
        Self::new(simd, board, rules, ByPlayer(owned), Player::First)
    }

    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        board: &Board,
        rules: Rules,
        owned: ByPlayer<Cells>,
        to_move: Player,
    ) -> Self {
        let grid = Grid::new(simd, board, rules);
        let [first, second] = [Bits::load(simd, &owned.0[0]), Bits::load(simd, &owned.0[1])];
        let [red, green, blue, yellow, lilac] = grid.colored;
        let healthy = (red | green | blue | yellow | lilac) - (first | second);
        let fronts = [grid.around(first) & healthy, grid.around(second) & healthy];
        Self {
            healthy: healthy.cells(),
            first: first.cells(),
            fronts: ByPlayer([fronts[0].cells(), fronts[1].cells()]),
            counts: ByPlayer([first.count() as u16, second.count() as u16]),
            plies_left: 2 * rules.move_limit() - to_move.index() as u16,
            blocked: !fronts[0].any() || !fronts[1].any(),
        }
    }

    #[inline(always)]
    pub fn to_move(&self) -> Player {
        Player::BOTH[usize::from(self.plies_left % 2)]
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.blocked || self.plies_left == 0
    }

    #[inline(always)]
    pub fn owned(&self, board: &Board, player: Player) -> Cells {
        if player == Player::First {
            return self.first;
        }
        let starts = Cells::only(board.start(player)) | Cells::only(board.start(!player));
        let all = board.colored().iter().fold(starts, |all, &cells| all | cells);
        all - self.healthy - self.first
    }

    #[inline(always)]
    pub fn position<S: Simd>(&self, simd: S) -> Position<S> {
        let mover = self.to_move();
        Position {
            healthy: Bits::load(simd, &self.healthy),
            mine: Bits::load(simd, &self.fronts[mover]),
            theirs: Bits::load(simd, &self.fronts[!mover]),
            lead: i32::from(self.counts[mover]) - i32::from(self.counts[!mover]),
        }
    }

    /// Makes a move in a game that is not over.
    #[inline(always)]
    pub fn play<S: Simd>(&mut self, simd: S, grid: &Grid<S>, color: Color) {
        let (mover, before) = (self.to_move(), self.position(simd));
        let taken = before.gain(grid, color);
        let after = before.after(grid, taken);
        if mover == Player::First {
            self.first = (Bits::load(simd, &self.first) | taken).cells();
        }
        self.healthy = after.healthy.cells();
        self.fronts[mover] = after.theirs.cells();
        self.fronts[!mover] = after.mine.cells();
        self.counts[mover] += (-after.lead - before.lead) as u16;
        self.plies_left -= 1;
        self.blocked = after.is_blocked();
    }

    #[inline]
    pub fn outcome(&self, area: usize) -> Option<Outcome> {
        if !self.is_over() {
            return None;
        }
        let mut scores = self.counts;
        let rest = area as u16 - scores[Player::First] - scores[Player::Second];
        // Blocking comes before the limit, when one move brings both.
        let ending = match (self.blocked, rest) {
            (false, _) => Ending::MoveLimit,
            (true, 0) => Ending::Filled,
            (true, _) => {
                let first_is_blocked = self.fronts[Player::First].is_empty();
                scores[Player::BOTH[usize::from(first_is_blocked)]] += rest;
                Ending::Blocked
            }
        };
        Some(Outcome { scores, ending })
    }
}
