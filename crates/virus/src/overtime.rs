use crate::{Color, Game, Player, dispatch};

/// A game that goes on past a block. The rules have ended it, but another jury may notice that
/// only on the blocked player's turn, and until then the other must move.
#[derive(Clone, Debug)]
pub struct Overtime(Game);

impl Overtime {
    /// Goes on from a position, finished or not.
    pub fn new(game: Game) -> Self {
        Self(game)
    }

    /// The game so far.
    pub fn game(&self) -> &Game {
        &self.0
    }

    /// Whether a player touches a healthy cell and has a move left.
    pub fn is_playing(&self, player: Player) -> bool {
        let plies_before_its_turn = u16::from(self.0.to_move() != player);
        !self.0.frontier(player).is_empty() && self.0.plies_left() > plies_before_its_turn
    }

    /// The cells that each color would take for the mover.
    pub fn gains(&self) -> [u16; 5] {
        dispatch!(simd => self.0.position(simd).gains(&self.0.grid(simd)))
    }

    /// The color that takes the most cells for the mover; the lowest on a tie.
    pub fn largest_capture(&self) -> Color {
        let gains = self.gains();
        Color::ALL.into_iter().rev().max_by_key(|color| gains[color.index()]).expect("it has five")
    }

    /// Makes a move within the move limit.
    pub fn play(&mut self, color: Color) {
        self.0.advance(color);
    }
}
