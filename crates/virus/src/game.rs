use std::cmp::Reverse;
use std::sync::Arc;

use crate::board::grid;
use crate::state::State;
use crate::vector::Simd;
use crate::{
    Board, BoardError, ByPlayer, Cell, Cells, Color, Grid, Outcome, Player, Position, Rules, View,
    dispatch,
};

/// A board, its rules, and the moves played on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    setup: Arc<Setup>,
    pub(crate) state: State,
    moves: Vec<Color>,
}

#[derive(Debug, PartialEq, Eq)]
struct Setup {
    board: Board,
    rules: Rules,
    start: State,
    is_at_starts: bool,
}

/// Something that cannot be done to a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum GameError {
    #[error("the game is over after {0} moves, so no more can be played")]
    Over(usize),
    #[error("there is no move to undo")]
    NothingToUndo,
    #[error("ply {ply} is outside the game, which has {played} moves")]
    Ply { ply: i64, played: usize },
    #[error("cell {0:?} is healthy, so it needs a color from 1 to 5, not {1}")]
    Colorless(Cell, i64),
    #[error("the {} player ({}) has no cell", .0.name(), .0.mark())]
    NoCell(Player),
    #[error(transparent)]
    Board(#[from] BoardError),
}

impl Game {
    /// A game before its first move.
    pub fn new(board: Board, rules: Rules) -> Self {
        let start = dispatch!(simd => State::opening(simd, &board, rules));
        Self::from_setup(Setup { board, rules, start, is_at_starts: true })
    }

    /// A game that begins in the middle. The move limit counts from here; if the second player is
    /// to move, the first has used one move.
    pub fn from_owners(
        board: Board,
        rules: Rules,
        owner: impl Fn(Cell) -> Option<Player>,
        to_move: Player,
    ) -> Result<Self, GameError> {
        let owned = owned_cells(board.cells(), &owner)?;
        let mut starts = Player::BOTH.into_iter().map(|player| board.start(player));
        if let Some(cell) = starts.find(|&cell| owner(cell).is_none()) {
            return Err(GameError::Colorless(cell, 0));
        }
        let start = dispatch!(simd => State::new(simd, &board, rules, owned, to_move));
        let is_at_starts = start == Self::new(board.clone(), rules).state;
        Ok(Self::from_setup(Setup { board, rules, start, is_at_starts }))
    }

    /// The same from digits, of which those under infected cells may be anything. If they make no
    /// board, one is made up: each player gets a start, and a cell with no color is red.
    pub fn from_digits(
        (rows, cols): (usize, usize),
        rules: Rules,
        digit: impl Fn(Cell) -> i64,
        owner: impl Fn(Cell) -> Option<Player>,
        to_move: Player,
    ) -> Result<Self, GameError> {
        Board::size(rows as i64, cols as i64)?;
        let has_color = |cell| (1..=5).contains(&digit(cell));
        if let Some(cell) = grid(rows, cols).find(|&at| owner(at).is_none() && !has_color(at)) {
            return Err(GameError::Colorless(cell, digit(cell)));
        }
        let owned = owned_cells(grid(rows, cols), &owner)?;
        let from_left = |&(row, col): &Cell| (col, Reverse(row));
        let starts = [
            owned[Player::First].iter().min_by_key(from_left),
            owned[Player::Second].iter().max_by_key(from_left),
        ];
        let made_up = |cell| match (starts.contains(&Some(cell)), has_color(cell)) {
            (true, _) => 0,
            (false, true) => digit(cell),
            (false, false) => Color::Red.digit().into(),
        };
        let board = Board::from_digits(rows, cols, &digit)
            .or_else(|_| Board::from_digits(rows, cols, made_up))?;
        Self::from_owners(board, rules, owner, to_move)
    }

    fn from_setup(setup: Setup) -> Self {
        Self { state: setup.start.clone(), setup: Arc::new(setup), moves: Vec::new() }
    }

    /// The board.
    #[inline]
    pub fn board(&self) -> &Board {
        &self.setup.board
    }

    /// The rules.
    #[inline]
    pub fn rules(&self) -> Rules {
        self.setup.rules
    }

    /// The moves so far.
    #[inline]
    pub fn moves(&self) -> &[Color] {
        &self.moves
    }

    /// Whether the game began at the board's two starts, not in the middle.
    pub fn began_at_starts(&self) -> bool {
        self.setup.is_at_starts
    }

    /// Whether it is just a board: at the starts, with no move made.
    pub fn is_unplayed(&self) -> bool {
        self.began_at_starts() && self.moves.is_empty()
    }

    /// The position, without its history.
    #[inline]
    pub fn view(&self) -> View<'_> {
        View { board: self.board(), rules: self.rules(), state: &self.state }
    }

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

    /// Whether the game has ended.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.state.is_over()
    }

    /// The result, once the game has ended.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        self.state.outcome(self.board().area())
    }

    /// Who was handed the healthy cells, if a block ended the game.
    pub fn heir(&self) -> Option<Player> {
        let scores = self.outcome()?.scores;
        Player::BOTH.into_iter().find(|&player| scores[player] > self.counts()[player])
    }

    /// How many cells each player has infected.
    #[inline]
    pub fn counts(&self) -> ByPlayer<u16> {
        self.state.counts
    }

    /// The cells that nobody has infected.
    #[inline]
    pub fn healthy(&self) -> Cells {
        self.state.healthy
    }

    /// The cells that a player has infected.
    pub fn owned(&self, player: Player) -> Cells {
        self.state.owned(self.board(), player)
    }

    /// Who has infected a cell.
    pub fn owner(&self, cell: Cell) -> Option<Player> {
        let second = !self.state.first.contains(cell);
        (!self.state.healthy.contains(cell)).then_some(Player::BOTH[usize::from(second)])
    }

    /// The healthy cells that a player touches.
    #[inline]
    pub fn frontier(&self, player: Player) -> Cells {
        self.state.fronts[player]
    }

    /// The cells that the last move took.
    pub fn last_capture(&self) -> Cells {
        let before = self.at(self.moves.len() as i64 - 1);
        before.map_or(Cells::NONE, |before| before.healthy() - self.healthy())
    }

    /// Plays a move. Any color is legal until the game ends; one that takes nothing is a pass.
    pub fn play(&mut self, color: Color) -> Result<(), GameError> {
        if self.is_over() {
            return Err(GameError::Over(self.moves.len()));
        }
        self.advance(color);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn advance(&mut self, color: Color) {
        dispatch!(simd => self.state.play(simd, &self.grid(simd), color));
        self.moves.push(color);
    }

    /// A copy with one more move played, of a game that is not over.
    pub fn after(&self, color: Color) -> Self {
        self.clone().with_moves(&[color]).expect("the game is not over")
    }

    /// This game with more moves played.
    pub fn with_moves(mut self, moves: &[Color]) -> Result<Self, GameError> {
        moves.iter().try_for_each(|&color| self.play(color))?;
        Ok(self)
    }

    /// Takes back the last move and returns it.
    pub fn undo(&mut self) -> Result<Color, GameError> {
        let last = *self.moves.last().ok_or(GameError::NothingToUndo)?;
        *self = self.at(self.moves.len() as i64 - 1)?;
        Ok(last)
    }

    /// The game as it stood after `ply` moves.
    pub fn at(&self, ply: i64) -> Result<Self, GameError> {
        let moves = usize::try_from(ply).ok().and_then(|ply| self.moves.get(..ply));
        let moves = moves.ok_or(GameError::Ply { ply, played: self.moves.len() })?;
        let mut state = self.setup.start.clone();
        dispatch!(simd => {
            let grid = self.grid(simd);
            for &color in moves {
                state.play(simd, &grid, color);
            }
        });
        Ok(Self { setup: self.setup.clone(), state, moves: moves.to_vec() })
    }

    /// Bytes that are equal exactly when two games have the same board, rules, owners and number
    /// of moves left, and so the same future.
    pub fn key(&self) -> Vec<u8> {
        let [red, green, blue, yellow, lilac] = *self.board().colored();
        let (healthy, first) = (self.state.healthy, self.state.first);
        let sets = [red | blue | lilac, green | blue, yellow | lilac, healthy, first];
        let mut key = Vec::with_capacity(328);
        for word in sets.iter().flat_map(|set| &set.0[..self.board().rows()]) {
            key.extend(word.to_le_bytes());
        }
        key.extend(self.plies_left().to_le_bytes());
        let Rules { capture, layout, .. } = self.rules();
        key.extend([self.board().cols() as u8, capture as u8, layout as u8]);
        key
    }

    /// The board in registers.
    #[inline(always)]
    pub fn grid<S: Simd>(&self, simd: S) -> Grid<S> {
        Grid::new(simd, self.board(), self.rules())
    }

    /// The position in registers.
    #[inline(always)]
    pub fn position<S: Simd>(&self, simd: S) -> Position<S> {
        self.state.position(simd)
    }
}

/// Each player's cells, of which it must have some.
fn owned_cells(
    cells: impl Iterator<Item = Cell>,
    owner: impl Fn(Cell) -> Option<Player>,
) -> Result<ByPlayer<Cells>, GameError> {
    let mut owned = ByPlayer([Cells::NONE; 2]);
    for cell in cells {
        if let Some(player) = owner(cell) {
            owned[player].insert(cell);
        }
    }
    let missing = Player::BOTH.into_iter().find(|&player| owned[player].is_empty());
    missing.map_or(Ok(owned), |player| Err(GameError::NoCell(player)))
}
