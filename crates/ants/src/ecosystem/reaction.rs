//! One reaction, and its text.

use serde::{Deserialize, Serialize};

use super::cells::{Values, bit};
use super::error::EcosystemError;
use super::species::Species;

/// What a cell, and perhaps its partner, hold before and after.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Reaction {
    Alone { from: u8, to: u8 },
    Pair { from: [u8; 2], to: [u8; 2] },
}

const FORMS: &str = "write it as \"A + B -> C + D\" or \"A -> C\"";

impl Reaction {
    /// Reads one that names only these species.
    pub(super) fn parse(text: &str, species: &Species) -> Result<Self, EcosystemError> {
        Self::read(text, |name| {
            let known = species.names().join(", ");
            let unknown = || format!("has {name:?}, which is neither empty nor a species: {known}");
            species.value_of(name).ok_or_else(unknown)
        })
    }

    /// Adds the species that a reaction names, in their order in it.
    pub(super) fn discover(text: &str, species: &mut Species) -> Result<(), EcosystemError> {
        Self::read(text, |name| species.value_of(name).map_or_else(|| species.discover(name), Ok))
            .map(drop)
    }

    fn read(
        text: &str,
        mut value_of: impl FnMut(&str) -> Result<u8, String>,
    ) -> Result<Self, EcosystemError> {
        let refuse = |problem| EcosystemError::Reaction { text: text.to_owned(), problem };
        let sides: Vec<Vec<&str>> =
            text.split("->").map(|side| side.split('+').map(str::trim).collect()).collect();
        let [before, after] = &sides[..] else {
            return Err(refuse(format!("must have one arrow: {FORMS}")));
        };
        let names = [&before[..], after].concat();
        if names.contains(&"") {
            return Err(refuse(format!("lacks a name: {FORMS}, with empty for no species")));
        }
        if before.len() != after.len() {
            let problem = "has sides of different lengths: write empty for a cell with no species";
            return Err(refuse(problem.into()));
        }
        let values: Result<Vec<u8>, _> = names.into_iter().map(&mut value_of).collect();
        match values.map_err(refuse)?[..] {
            [from, to] => Ok(Self::Alone { from, to }),
            [own, other, new_own, new_other] => {
                Ok(Self::Pair { from: [own, other], to: [new_own, new_other] })
            }
            _ => Err(refuse(format!("has more than two cells: {FORMS}"))),
        }
    }

    /// As it is read, with one space around each sign.
    pub fn text(&self, species: &Species) -> String {
        let side = |values: &[u8]| {
            values.iter().map(|&value| species.name_of(value)).collect::<Vec<_>>().join(" + ")
        };
        format!("{} -> {}", side(self.before()), side(self.after()))
    }

    /// What the cell holds, and then any partner.
    pub(super) fn before(&self) -> &[u8] {
        match self {
            Self::Alone { from, .. } => std::slice::from_ref(from),
            Self::Pair { from, .. } => from,
        }
    }

    pub(super) fn after(&self) -> &[u8] {
        match self {
            Self::Alone { to, .. } => std::slice::from_ref(to),
            Self::Pair { to, .. } => to,
        }
    }

    pub(super) fn inputs(&self) -> Values {
        self.before().iter().fold(0, |values, &value| values | bit(value))
    }

    pub(super) fn outputs(&self) -> Values {
        self.after().iter().fold(0, |values, &value| values | bit(value))
    }

    /// The values of which it leaves fewer.
    pub(super) fn losers(&self) -> Values {
        let count = |side: &[u8], value: u8| side.iter().filter(|&&other| other == value).count();
        let is_loser = |&&value: &&u8| count(self.after(), value) < count(self.before(), value);
        self.before().iter().filter(is_loser).fold(0, |values, &value| values | bit(value))
    }
}
