//! Who lives on a new hill.

use std::fmt;

use serde::{Deserialize, Serialize};
use virants_base::Cancel;

use super::{Anthill, HillError, Kind, Until};

/// Native ants, to be placed at random.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Population {
    /// So many plain ones.
    Plain(u64),
    /// So many of each kind, placed in this order.
    Kinds(Vec<(Kind, u64)>),
}

impl Population {
    /// Checks that no two different kinds have one name.
    pub fn of_kinds(kinds: Vec<(Kind, u64)>) -> Result<Self, HillError> {
        let mut hill = Anthill::new(super::Settings::DEFAULT, 0)?;
        kinds.iter().try_for_each(|(kind, _)| hill.enroll(kind).map(drop))?;
        Ok(Self::Kinds(kinds))
    }

    /// The number of ants.
    pub fn total(&self) -> u64 {
        match self {
            Self::Plain(count) => *count,
            Self::Kinds(kinds) => {
                kinds.iter().fold(0, |sum, (_, count)| sum.saturating_add(*count))
            }
        }
    }

    /// A run of several kinds is over when one of them is left.
    pub fn until(&self) -> Until {
        match self {
            Self::Kinds(kinds) if kinds.len() > 1 => Until::OneKind,
            _ => Until::OneAnt,
        }
    }

    /// Puts them on a hill; fewer of them, if it is cancelled.
    pub fn settle(&self, hill: &mut Anthill, cancel: &Cancel) -> Result<(), HillError> {
        hill.check_room(self.total())?;
        match self {
            Self::Plain(count) => hill.populate_with(&Kind::plain(), *count, cancel),
            Self::Kinds(kinds) => kinds.iter().try_for_each(|(kind, count)| {
                hill.enroll(kind)?;
                hill.populate_with(kind, *count, cancel)
            }),
        }
    }
}

/// As `40`, or `rock 10, paper 10`.
impl fmt::Display for Population {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(count) => count.fmt(out),
            Self::Kinds(kinds) => {
                let part = |(kind, count): &(Kind, u64)| format!("{} {count}", kind.name);
                out.pad(&kinds.iter().map(part).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
