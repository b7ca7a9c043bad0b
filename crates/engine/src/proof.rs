//! A proof's bytes, with the game and the bounds that they are about.

use std::sync::Arc;

use virants_proof::{self as checker, MAGIC, MAX_BYTES};
use virants_virus::{Board, Capture, Color, Game, Layout, Player, Rules};

use crate::{Bounds, EngineError};

pub use checker::ProofError;

/// A proof of bounds on a game's final lead.
#[derive(Clone, Debug, PartialEq)]
pub struct Proof {
    bytes: Arc<[u8]>,
    game: Game,
    bounds: Bounds,
}

impl Proof {
    /// The most bytes.
    pub const MAX_BYTES: usize = MAX_BYTES;
    /// Checking takes at most this many times a proof's size in memory.
    pub const EXPANSION: usize = 128;

    pub(crate) fn unchecked(
        bytes: Vec<u8>,
        game: Game,
        bounds: Bounds,
    ) -> Result<Self, EngineError> {
        if bytes.len() > MAX_BYTES {
            return Err(EngineError::ProofTooLarge(bytes.len().div_ceil(1 << 20)));
        }
        Ok(Self { bytes: bytes.into(), game, bounds })
    }

    /// Checks a proof. Its game and its bounds are then those that the checker read.
    pub fn verify(bytes: &[u8]) -> Result<Self, ProofError> {
        let checked = checker::verify(bytes)?;
        let [first, second] = checked.strategies.each_ref().map(|strategy| strategy.lead);
        let reason = "the checker's rules allow this game, and the engine's do not";
        let game = game_of(&checked).ok_or(ProofError { place: MAGIC.len() + 1, reason })?;
        Ok(Self { bytes: bytes.into(), game, bounds: Bounds { low: first, high: -second } })
    }

    /// Checks that it proves what the solver said.
    pub fn check(&self) -> Result<(), ProofError> {
        let reason = "it is a proof of something other than the solver's result";
        let is_same = Self::verify(&self.bytes)? == *self;
        is_same.then_some(()).ok_or(ProofError { place: 0, reason })
    }

    /// As it is stored.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The claim is about its last position.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// On the first player's final lead.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }
}

fn game_of(proof: &checker::ProofFile) -> Option<Game> {
    let cell = |(row, col)| proof.cells[row * proof.cols + col];
    let board = Board::from_digits(proof.rows, proof.cols, |at| cell(at).0.into()).ok()?;
    let capture = if proof.connected { Capture::Connected } else { Capture::Adjacent };
    let layout = if proof.even_r { Layout::EvenR } else { Layout::OddR };
    let rules = Rules::new(capture, layout, proof.move_limit as i64).ok()?;
    let owner = |at| cell(at).1.map(|player| Player::BOTH[player]);
    let start = Game::from_owners(board, rules, owner, Player::BOTH[proof.first_mover]).ok()?;
    let moves = proof.moves.iter().map(|&(_, digit)| Color::ALL[usize::from(digit) - 1]);
    start.with_moves(&moves.collect::<Vec<_>>()).ok()
}
