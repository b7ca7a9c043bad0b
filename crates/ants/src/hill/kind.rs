//! Kinds of ants: a name, a way to throw and a way to move.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Throws;
use super::error::{HillError, MAX_NAME};

/// How the ants of a kind choose their step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Moves {
    /// To any free neighbor.
    Wander,
    /// Nowhere.
    Stay,
    /// Toward the nearest ant of another kind.
    Hunt,
    /// Away from it.
    Flee,
}

/// What some ants have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Kind {
    pub name: String,
    pub throws: Throws,
    pub moves: Moves,
    /// How many steps away it sees, to hunt or to flee.
    pub sight: u32,
    /// If not, its ants leave each other alone.
    pub fights_own: bool,
}

/// A kind's place in [`Anthill::kinds`](super::Anthill::kinds).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KindNumber(pub u16);

impl KindNumber {
    /// The same, as an index.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl Kind {
    /// That of the exercise's ants.
    pub fn plain() -> Self {
        Self::named("ant")
    }

    /// One that behaves as plain ants do.
    pub fn named(name: &str) -> Self {
        let name = name.to_owned();
        Self { name, throws: Throws::Random, moves: Moves::Wander, sight: 5, fights_own: true }
    }

    /// Checks a name that a user gives.
    pub fn from_name(name: &str) -> Result<Self, HillError> {
        if name.trim().is_empty() || name.chars().count() > MAX_NAME {
            return Err(HillError::KindName(name.to_owned()));
        }
        Ok(Self::named(name))
    }

    /// Checks a sight that a user gives.
    pub fn sight_from(steps: i64) -> Result<u32, HillError> {
        u32::try_from(steps).map_err(|_| HillError::Sight(steps))
    }
}

impl FromStr for Moves {
    type Err = HillError;
    fn from_str(text: &str) -> Result<Self, HillError> {
        let all = [Self::Wander, Self::Stay, Self::Hunt, Self::Flee];
        let found = all.into_iter().find(|moves| moves.to_string() == text);
        found.ok_or_else(|| HillError::Moves(text.to_owned()))
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["wander", "stay", "hunt", "flee"][*self as usize])
    }
}
