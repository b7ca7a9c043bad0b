use serde::{Deserialize, Serialize};
use virants_virus::Player;

use crate::solver::opposing_goal;

/// How much a caller wants to know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// The exact lead, or else only the winner.
    pub fn for_margin(margin: bool) -> Self {
        if margin { Self::Margin } else { Self::Winner }
    }

    /// Whether a player can force a lead of `goal`.
    pub(crate) fn floor(player: Player, goal: i32) -> Self {
        Self::AtLeast(if player == Player::First { goal } else { opposing_goal(goal) })
    }
}
