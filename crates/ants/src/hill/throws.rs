//! The signs, and the habits by which a native ant picks one.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use virants_jobs::Stream;

use super::HillError;

/// A sign. Each beats the next, and the last beats the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Throw {
    Rock = 1,
    Scissors = 2,
    Paper = 3,
}

impl Throw {
    const ALL: [Self; 3] = [Self::Rock, Self::Scissors, Self::Paper];

    /// The throw that GAME writes as this number.
    #[inline]
    pub fn from_number(number: i64) -> Result<Self, HillError> {
        Self::ALL.into_iter().find(|&throw| throw as i64 == number).ok_or(HillError::Throw(number))
    }

    /// The sign that this one beats.
    #[inline(always)]
    pub fn prey(self) -> Self {
        Self::ALL[self as usize % 3]
    }

    /// The sign that beats this one.
    #[inline(always)]
    pub(super) fn predator(self) -> Self {
        self.prey().prey()
    }

    #[inline(always)]
    pub(super) fn draw(stream: &mut Stream) -> Self {
        Self::ALL[stream.below(3)]
    }

    pub(super) fn draw_weighted([rock, scissors, paper]: [f64; 3], stream: &mut Stream) -> Self {
        // Below 1 by enough that the product stays below the total, so a weight of 0 is never drawn.
        let share = (stream.word() >> 14) as f64 / (1u64 << 50) as f64;
        let point = share * (rock + scissors + paper);
        Self::ALL[usize::from(point >= rock) + usize::from(point >= rock + scissors)]
    }

    /// A bit for each sign among some.
    #[inline(always)]
    pub(super) fn shown(throws: impl IntoIterator<Item = Self>) -> u8 {
        throws.into_iter().fold(0, |shown, throw| shown | 1 << (throw as u8 - 1))
    }

    /// The sign that wins a round: there is one when exactly two signs show.
    #[inline(always)]
    pub(super) fn winning(throws: &[Self]) -> Option<Self> {
        match Self::shown(throws.iter().copied()) {
            0b011 => Some(Self::Rock),
            0b110 => Some(Self::Scissors),
            0b101 => Some(Self::Paper),
            _ => None,
        }
    }
}

impl fmt::Display for Throw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["rock", "scissors", "paper"][*self as usize - 1])
    }
}

/// How the ants of a kind throw.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Throws {
    /// Each sign as often.
    Random,
    /// One sign.
    Always(Throw),
    /// Rock, scissors and paper in proportion to these, of which at least two are above 0.
    Weighted([f64; 3]),
    /// The sign that the opponent threw last.
    Copy,
    /// The sign that beats that one.
    Beat,
}

// No weight is NaN.
impl Eq for Throws {}

impl Hash for Throws {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        std::mem::discriminant(self).hash(hasher);
    }
}

impl Throws {
    /// Checks the weights that a user gives.
    pub fn weighted(given: &[f64]) -> Result<Self, HillError> {
        let refuse = || HillError::Weights(format!("{given:?}"));
        let weights: [f64; 3] = given.try_into().map_err(|_| refuse())?;
        let total: f64 = weights.iter().sum();
        if !total.is_normal() || weights.iter().any(|&weight| weight < 0.0) {
            return Err(refuse());
        }
        let only = weights.iter().position(|&weight| weight == total);
        Ok(only.map_or(Self::Weighted(weights), |sign| Self::Always(Throw::ALL[sign])))
    }

    /// The sign, if there is only ever one.
    pub(super) fn fixed_sign(self) -> Option<Throw> {
        if let Self::Always(sign) = self { Some(sign) } else { None }
    }

    pub(super) fn is_sound(self) -> bool {
        !matches!(self, Self::Weighted(weights) if Self::weighted(&weights) != Ok(self))
    }
}

impl FromStr for Throws {
    type Err = HillError;
    fn from_str(text: &str) -> Result<Self, HillError> {
        let signs = Throw::ALL.map(Self::Always);
        let mut named = [Self::Random, Self::Copy, Self::Beat].into_iter().chain(signs);
        let found = named.find(|throws| throws.to_string() == text);
        found.ok_or_else(|| HillError::Throws(text.to_owned()))
    }
}

impl fmt::Display for Throws {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => out.pad("random"),
            Self::Always(sign) => sign.fmt(out),
            Self::Weighted([rock, scissors, paper]) => write!(out, "{rock}/{scissors}/{paper}"),
            Self::Copy => out.pad("copy"),
            Self::Beat => out.pad("beat"),
        }
    }
}
