use std::sync::Arc;

use serde::{Deserialize, Serialize};
use virants_arena::Record;
use virants_engine::ReviewedMove;
use virants_virus::{Game, Player};

/// A game to review.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subject {
    /// With all its moves.
    pub game: Game,
    /// How many of those were given, and so are not judged.
    pub opening: usize,
    /// The names, by seat.
    pub bots: [Arc<str>; 2],
    /// What happened, in a sentence, if it was refereed.
    pub story: Option<String>,
    /// Whether it ended by a fault.
    pub is_forfeited: bool,
}

impl From<Game> for Subject {
    fn from(game: Game) -> Self {
        let bots = Player::BOTH.map(|player| format!("{} player", player.name()).into());
        Self { game, opening: 0, bots, story: None, is_forfeited: false }
    }
}

impl From<&Record> for Subject {
    fn from(record: &Record) -> Self {
        Self {
            game: record.game().expect("a record is checked when it is read"),
            opening: record.opening,
            bots: record.bots.clone(),
            story: Some(record.to_string()),
            is_forfeited: record.fault.is_some(),
        }
    }
}

/// A third of a game, by the share of the board that is infected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Phase {
    Opening,
    Middle,
    End,
}

impl Phase {
    /// In order.
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middle, Self::End];

    /// The name that users see.
    pub fn name(self) -> &'static str {
        ["opening", "middle", "end"][self as usize]
    }
}

impl Subject {
    /// The phase in which a move of its review was made.
    pub fn phase(&self, reviewed: &ReviewedMove) -> Phase {
        let position = self.game.at(reviewed.ply as i64).expect("the move is of this game");
        let area = position.board().area();
        Phase::ALL[3 * (area - position.healthy().len()) / area]
    }
}
