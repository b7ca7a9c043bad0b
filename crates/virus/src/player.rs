use std::ops::{Index, IndexMut, Not};

/// A seat. `!player` is the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    /// Moves first, from the left start.
    First,
    /// Moves second.
    Second,
}

impl Player {
    /// Both seats, in order.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// 0 or 1.
    #[inline(always)]
    pub fn index(self) -> usize {
        self as usize
    }

    /// "first" or "second".
    pub fn name(self) -> &'static str {
        ["first", "second"][self.index()]
    }

    /// The letter for its cells in a diagram.
    pub fn mark(self) -> char {
        ['X', 'O'][self.index()]
    }

    /// Turns the first player's lead into this player's, or back.
    #[inline(always)]
    pub fn view(self, lead: i32) -> i32 {
        if self == Self::First { lead } else { -lead }
    }
}

impl Not for Player {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self::BOTH[1 - self.index()]
    }
}

/// One value for each player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ByPlayer<T>(pub [T; 2]);

impl<T> Index<Player> for ByPlayer<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, player: Player) -> &T {
        &self.0[player.index()]
    }
}

impl<T> IndexMut<Player> for ByPlayer<T> {
    #[inline(always)]
    fn index_mut(&mut self, player: Player) -> &mut T {
        &mut self.0[player.index()]
    }
}
