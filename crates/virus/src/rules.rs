use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use virants_base::text::quoted;

use crate::Cells;

/// What a move takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Capture {
    /// The cells of the color that the mover touched before the move.
    #[default]
    Adjacent,
    /// Each touched patch of the color, whole.
    Connected,
}

/// Which rows sit half a cell to the right. Rows count from 0 at the top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    /// The odd rows.
    #[default]
    OddR,
    /// The even rows.
    EvenR,
}

/// The points on which games differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Rules {
    /// What a move takes.
    pub capture: Capture,
    /// How the rows are staggered.
    pub layout: Layout,
    move_limit: u16,
}

#[derive(Deserialize)]
struct Unchecked {
    capture: Capture,
    layout: Layout,
    move_limit: i64,
}

/// A rule that does not exist.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum RulesError {
    #[error("capture must be \"adjacent\" or \"connected\", not {0}")]
    Capture(String),
    #[error("layout must be \"odd-r\" or \"even-r\", not {0}")]
    Layout(String),
    #[error("the move limit must be from 1 to {max}, not {0}", max = Rules::MAX_MOVE_LIMIT)]
    MoveLimit(i64),
}

impl Rules {
    /// The largest move limit.
    pub const MAX_MOVE_LIMIT: u16 = 10_000;

    /// Rules under which each player has `move_limit` moves.
    pub fn new(capture: Capture, layout: Layout, move_limit: i64) -> Result<Self, RulesError> {
        match u16::try_from(move_limit) {
            Ok(move_limit @ 1..=Self::MAX_MOVE_LIMIT) => Ok(Self { capture, layout, move_limit }),
            _ => Err(RulesError::MoveLimit(move_limit)),
        }
    }

    /// How many moves each player has.
    pub fn move_limit(self) -> u16 {
        self.move_limit
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self { capture: Capture::default(), layout: Layout::default(), move_limit: 100 }
    }
}

impl TryFrom<Unchecked> for Rules {
    type Error = RulesError;
    fn try_from(rules: Unchecked) -> Result<Self, RulesError> {
        Self::new(rules.capture, rules.layout, rules.move_limit)
    }
}

impl Layout {
    /// Whether this row sits half a cell to the right.
    pub fn shifts(self, row: usize) -> bool {
        (row % 2 == 1) == (self == Self::OddR)
    }

    #[inline(always)]
    pub(crate) fn shifted_rows(self) -> &'static Cells {
        const X: u32 = u32::MAX;
        match self {
            Self::OddR => &Cells([0, X, 0, X, 0, X, 0, X, 0, X, 0, X, 0, X, 0, X]),
            Self::EvenR => &Cells([X, 0, X, 0, X, 0, X, 0, X, 0, X, 0, X, 0, X, 0]),
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { capture, layout, move_limit } = self;
        write!(out, "{capture} capture, {layout} layout, {move_limit} moves each")
    }
}

impl fmt::Display for Capture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["adjacent", "connected"][*self as usize])
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["odd-r", "even-r"][*self as usize])
    }
}

impl FromStr for Capture {
    type Err = RulesError;
    fn from_str(text: &str) -> Result<Self, RulesError> {
        let found = [Self::Adjacent, Self::Connected].into_iter().find(|c| c.to_string() == text);
        found.ok_or_else(|| RulesError::Capture(quoted(text)))
    }
}

impl FromStr for Layout {
    type Err = RulesError;
    fn from_str(text: &str) -> Result<Self, RulesError> {
        let found = [Self::OddR, Self::EvenR].into_iter().find(|l| l.to_string() == text);
        found.ok_or_else(|| RulesError::Layout(quoted(text)))
    }
}
