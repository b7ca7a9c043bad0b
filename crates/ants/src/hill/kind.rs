//! Kinds of ants: a name, a way to throw and a way to move.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Ant, Anthill, HillError, Throws};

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

/// A kind's place in [`Anthill::kinds`].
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
    /// The most kinds on one hill.
    pub const MAX_COUNT: usize = u16::MAX as usize;
    /// The most characters in a name.
    pub const MAX_NAME: usize = 100;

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
        let is_good = !name.trim().is_empty() && name.chars().count() <= Self::MAX_NAME;
        is_good.then(|| Self::named(name)).ok_or_else(|| HillError::KindName(name.to_owned()))
    }

    /// Checks a sight that a user gives.
    pub fn sight_from(steps: i64) -> Result<u32, HillError> {
        u32::try_from(steps).map_err(|_| HillError::Sight(steps))
    }
}

impl Anthill {
    /// Every kind that has been here, in the order of arrival.
    pub fn kinds(&self) -> &[Kind] {
        &self.state.kinds
    }

    /// Whether it has had any but plain ants.
    pub fn has_kinds(&self) -> bool {
        self.kinds().iter().any(|kind| *kind != Kind::plain())
    }

    /// The number of an ant's kind.
    #[inline(always)]
    pub fn kind_number(&self, ant: Ant) -> KindNumber {
        self.state.kind_of[ant.index()]
    }

    /// An ant's kind.
    #[inline(always)]
    pub fn kind(&self, ant: Ant) -> &Kind {
        &self.state.kinds[self.kind_number(ant).index()]
    }

    /// How many of each kind are alive.
    pub fn counts(&self) -> Vec<u64> {
        let mut counts = vec![0; self.kinds().len()];
        self.living().for_each(|ant| counts[self.kind_number(ant).index()] += 1);
        counts
    }

    /// The kind of all living ants, if they have just one.
    pub fn last_kind(&self) -> Option<KindNumber> {
        let mut kinds = self.living().map(|ant| self.kind_number(ant));
        let first = kinds.next()?;
        kinds.all(|kind| kind == first).then_some(first)
    }

    /// Whether two ants fight when they meet.
    #[inline(always)]
    pub(super) fn are_rivals(&self, one: Ant, other: Ant) -> bool {
        one != other
            && (self.census.tactical == 0
                || self.kind_number(one) != self.kind_number(other)
                || self.kind(one).fights_own)
    }

    /// The number of a kind, which is added to the hill's if it is new.
    pub fn enroll(&mut self, kind: &Kind) -> Result<KindNumber, HillError> {
        let kinds = &mut self.state.kinds;
        let place = kinds.iter().position(|other| other.name == kind.name).unwrap_or(kinds.len());
        match kinds.get(place) {
            Some(other) if other != kind => return Err(HillError::TwoKinds(kind.name.clone())),
            Some(_) => {}
            None if place == Kind::MAX_COUNT => return Err(HillError::TooManyKinds),
            None => kinds.push(kind.clone()),
        }
        Ok(KindNumber(place as u16))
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
