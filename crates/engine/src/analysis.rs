use serde::{Deserialize, Serialize};
use virants_virus::{Color, Player};

use crate::solver::Known;

/// Who wins under perfect play, as far as it is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum GameResult {
    First,
    Second,
    Draw,
    Unknown,
}

impl GameResult {
    /// The name that users see.
    pub fn name(self) -> &'static str {
        ["first", "second", "draw", "unknown"][self as usize]
    }
}

/// Proved bounds on the first player's final lead under perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Bounds {
    pub low: i32,
    pub high: i32,
}

impl Bounds {
    /// Whether they leave one lead.
    pub fn is_exact(self) -> bool {
        self.low == self.high
    }

    /// What they say, as a sentence.
    pub fn verdict(self) -> String {
        let Self { low, high } = self;
        match (self.result(), self.is_exact()) {
            (GameResult::Unknown, _) => {
                format!("Unknown: the first player's lead is from {low} to {high}.")
            }
            (GameResult::Draw, _) => "A draw.".to_owned(),
            (winner, true) => format!("The {} player wins by {}.", winner.name(), low.abs()),
            (winner, false) => {
                format!("The {} player wins by at least {}.", winner.name(), low.max(-high))
            }
        }
    }

    pub(crate) fn of(known: &Known) -> Self {
        let (low, high) = known.bounds(Player::First);
        Self { low, high }
    }

    /// The low and the high from a player's side.
    pub fn for_player(self, player: Player) -> (i32, i32) {
        if player == Player::First { (self.low, self.high) } else { (-self.high, -self.low) }
    }

    /// Who is proved to win.
    pub fn result(self) -> GameResult {
        match self {
            Self { low: 1.., .. } => GameResult::First,
            Self { high: ..0, .. } => GameResult::Second,
            Self { low: 0, high: 0 } => GameResult::Draw,
            _ => GameResult::Unknown,
        }
    }

    /// An estimate, corrected by what is proved.
    pub fn clamp(self, lead: f64) -> f64 {
        lead.clamp(self.low.into(), self.high.into())
    }
}

/// What the engine makes of a position. Leads are the first player's cells minus the second's.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// The move that the engine would play.
    pub best: Color,
    /// The expected final lead: an estimate within `bounds`.
    pub lead: f64,
    /// What is proved.
    pub bounds: Bounds,
    /// The estimated final lead after each color.
    pub values: [f64; 5],
    /// What is proved of the lead after each color. The values lie within these.
    pub value_bounds: [Bounds; 5],
    /// The play that the engine expects, beginning with `best`.
    pub line: Vec<Color>,
    /// How many plies the estimate looked ahead.
    pub depth: u16,
    /// The positions visited.
    pub nodes: u64,
}
