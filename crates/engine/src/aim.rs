use serde::{Deserialize, Serialize};
use virants_virus::Player;

use crate::solver::opposing_goal;
use crate::{Bounds, GameResult, Limit};

/// How much a caller wants to know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Aim {
    /// Who wins.
    #[default]
    Winner,
    /// The exact final lead.
    Margin,
    /// Only whether the first player's lead is this or more.
    AtLeast(i32),
}

impl Aim {
    /// Whether some bounds tell all that it asks.
    pub fn is_met_by(self, bounds: Bounds) -> bool {
        match self {
            Self::Winner => bounds.result() != GameResult::Unknown,
            Self::Margin => bounds.is_exact(),
            Self::AtLeast(lead) => bounds.low >= lead || bounds.high < lead,
        }
    }

    /// The exact lead, or else only the winner.
    pub fn for_margin(margin: bool) -> Self {
        if margin { Self::Margin } else { Self::Winner }
    }

    /// The aims to meet in turn. The winner is far cheaper than the lead, and is something to show
    /// if a limit comes.
    pub(crate) fn stages(self, limit: Option<Limit>) -> Vec<Self> {
        if self == Self::Margin && limit.is_some() { vec![Self::Winner, self] } else { vec![self] }
    }

    /// Whether a player can force a lead of `goal`.
    pub(crate) fn floor(player: Player, goal: i32) -> Self {
        Self::AtLeast(if player == Player::First { goal } else { opposing_goal(goal) })
    }
}
