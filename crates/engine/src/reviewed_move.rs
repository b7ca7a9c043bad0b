//! What a review says of a move, and of a defeat.

use serde::{Deserialize, Serialize};
use virants_virus::{Color, Player};

use crate::GameResult;

/// A move that loses this many cells is a blunder, whatever the result.
pub const BLUNDER_CELLS: u16 = 4;

/// One move, judged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReviewedMove {
    /// The number of moves before it.
    pub ply: usize,
    /// Who made it.
    pub player: Player,
    /// What was played.
    pub played: Color,
    /// The best move, or the best that is proved: the one played, if none is proved better.
    pub best: Color,
    /// How much of its final lead the player is proved to have given up, at least.
    pub lost: f64,
    /// The first player's final lead under perfect play, before the move. It may be an estimate.
    pub lead: f64,
    /// Whether `best`, `lost` and `lead` are exact.
    pub proved: bool,
    /// Who is proved to win before the move.
    pub before: GameResult,
    /// And after it.
    pub after: GameResult,
}

impl ReviewedMove {
    /// Whether it is unproved who wins before it or after it.
    pub fn is_open(&self) -> bool {
        [self.before, self.after].contains(&GameResult::Unknown)
    }

    /// What it is proved to have done to its player's result, as in "a win into a loss".
    pub fn change(&self) -> Option<String> {
        let seen = |result| match (result, self.player) {
            (GameResult::Unknown, _) => None,
            (GameResult::Draw, _) => Some("a draw"),
            (GameResult::First, Player::First) | (GameResult::Second, Player::Second) => {
                Some("a win")
            }
            _ => Some("a loss"),
        };
        let (before, after) = seen(self.before).zip(seen(self.after))?;
        (before != after).then(|| format!("{before} into {after}"))
    }

    fn is_in_a_lost_position(&self) -> bool {
        matches!(
            (self.before, self.player),
            (GameResult::Second, Player::First) | (GameResult::First, Player::Second)
        )
    }
}

/// How a game came to be lost.
#[derive(Clone, Copy, Debug)]
pub enum Defeat {
    /// The loser's last move that turned a win or a draw into a loss.
    By(ReviewedMove),
    /// It was lost all along.
    Hopeless,
}

impl Defeat {
    /// `None` if too little is proved to tell.
    pub fn of(moves: &[ReviewedMove], loser: Player) -> Option<Self> {
        // An earlier move that lost is the last one only if all after it is proved to be lost.
        match moves.iter().rfind(|one| one.player == loser && !one.is_in_a_lost_position()) {
            Some(last_chance) => last_chance.change().map(|_| Self::By(*last_chance)),
            None => Some(Self::Hopeless),
        }
    }
}
