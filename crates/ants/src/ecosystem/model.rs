//! An ecosystem's map and laws, and the checks on what users give for them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::EcosystemError;
use crate::Settings;

/// Who can be a cell's partner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Partners {
    /// The sides.
    Four,
    /// The sides and the corners.
    Eight,
    /// Any other cell: a well-mixed population.
    All,
}

/// How often each event happens. The first three have a rate for each species that acts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Rates {
    pub kill: Vec<f64>,
    pub convert: Vec<f64>,
    pub breed: Vec<f64>,
    pub swap: f64,
}

/// Rates as users give them: left out, one for all species, or one for each.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct GivenRates {
    pub kill: Option<Rate>,
    pub convert: Option<Rate>,
    pub breed: Option<Rate>,
    pub swap: Option<f64>,
    pub mobility: Option<f64>,
}

/// One of the first three rates.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Rate {
    ForAll(f64),
    ForEach(Vec<f64>),
}

/// The shape and laws of an ecosystem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Model {
    pub rows: u32,
    pub cols: u32,
    pub partners: Partners,
    pub torus: bool,
    /// For each species, whether it beats each species.
    pub beats: Vec<Vec<bool>>,
    pub rates: Rates,
}

impl Model {
    /// So many fit in half a byte, with the empty cell.
    pub const MAX_SPECIES: usize = 15;
    /// The largest rate. The rates add up to at least its inverse.
    pub const MAX_RATE: f64 = 1e12;

    /// A model from the plain values that users give.
    pub fn from_values(
        (rows, cols): (i64, i64),
        species: i64,
        beats: Option<Vec<Vec<i64>>>,
        partners: Partners,
        torus: bool,
        rates: GivenRates,
    ) -> Result<Self, EcosystemError> {
        let map = Settings::sized(rows, cols).map_err(EcosystemError::Size)?;
        let species = species_from(species)?;
        let beats = beats.map_or_else(|| Ok(circle(species)), |given| flags(given, species))?;
        let rates = Rates::from_given(rates, species, map.area())?;
        Ok(Self { rows: map.rows, cols: map.cols, partners, torus, beats, rates })
    }

    /// How many species it has room for.
    pub fn species(&self) -> usize {
        self.beats.len()
    }

    /// The number of cells.
    pub fn area(&self) -> usize {
        self.rows as usize * self.cols as usize
    }

    /// Whether it could have come from [`from_values`](Self::from_values).
    pub(super) fn is_sound(&self) -> bool {
        let species = self.species();
        Settings::sized(self.rows.into(), self.cols.into()).is_ok()
            && species_from(species as i64).is_ok()
            && self.beats.iter().all(|row| row.len() == species)
            && self.rates.check(species).is_ok()
    }
}

fn species_from(given: i64) -> Result<usize, EcosystemError> {
    let is_in_range = (2..=Model::MAX_SPECIES as i64).contains(&given);
    is_in_range
        .then_some(given as usize)
        .ok_or(EcosystemError::Species { given, most: Model::MAX_SPECIES })
}

/// Each species beats the next, and the last beats the first.
fn circle(species: usize) -> Vec<Vec<bool>> {
    let prey_of = |one: usize| (0..species).map(|other| other == (one + 1) % species).collect();
    (0..species).map(prey_of).collect()
}

fn flags(given: Vec<Vec<i64>>, species: usize) -> Result<Vec<Vec<bool>>, EcosystemError> {
    if given.len() != species || given.iter().any(|row| row.len() != species) {
        let found = format!("{} x {}", given.len(), given.first().map_or(0, Vec::len));
        return Err(EcosystemError::BeatsShape { species, found });
    }
    let flag = |value| match value {
        0 | 1 => Ok(value == 1),
        _ => Err(EcosystemError::BeatsFlag(value)),
    };
    given.into_iter().map(|row| row.into_iter().map(flag).collect()).collect()
}

impl Rates {
    pub(super) fn from_given(
        GivenRates { kill, convert, breed, swap, mobility }: GivenRates,
        species: usize,
        area: u64,
    ) -> Result<Self, EcosystemError> {
        let usual = if kill.is_none() && convert.is_none() && breed.is_none() { 1.0 } else { 0.0 };
        let each = |given, left_out| match given {
            None => vec![left_out; species],
            Some(Rate::ForAll(rate)) => vec![rate; species],
            Some(Rate::ForEach(rates)) => rates,
        };
        let swap = match (swap, mobility) {
            (Some(_), Some(_)) => return Err(EcosystemError::SwapAndMobility),
            (_, Some(mobility)) => checked("mobility", mobility)? * area as f64 / 2.0,
            (swap, None) => swap.unwrap_or(0.0),
        };
        let rates = Self {
            kill: each(kill, usual),
            convert: each(convert, 0.0),
            breed: each(breed, usual),
            swap,
        };
        rates.check(species).map(|()| rates)
    }

    fn check(&self, species: usize) -> Result<(), EcosystemError> {
        let named = [("kill", &self.kill), ("convert", &self.convert), ("breed", &self.breed)];
        for (name, rates) in named {
            if rates.len() != species {
                return Err(EcosystemError::RateCount { name, species, found: rates.len() });
            }
            rates.iter().try_for_each(|&rate| checked(name, rate).map(drop))?;
        }
        checked("swap", self.swap)?;
        let least = 1.0 / Model::MAX_RATE;
        if self.total() < least { Err(EcosystemError::NoRates { least }) } else { Ok(()) }
    }

    /// The largest rate of kill, convert, breed and swap.
    pub fn largest(&self) -> [f64; 4] {
        let largest = |rates: &[f64]| rates.iter().copied().fold(0.0, f64::max);
        [largest(&self.kill), largest(&self.convert), largest(&self.breed), self.swap]
    }

    /// Their sum: the draws for each cell in one unit of time.
    pub fn total(&self) -> f64 {
        self.largest().iter().sum()
    }
}

fn checked(name: &'static str, rate: f64) -> Result<f64, EcosystemError> {
    let is_in_range = (0.0..=Model::MAX_RATE).contains(&rate);
    is_in_range.then_some(rate).ok_or(EcosystemError::Rate { name, rate, most: Model::MAX_RATE })
}

impl FromStr for Partners {
    type Err = EcosystemError;
    fn from_str(text: &str) -> Result<Self, EcosystemError> {
        let all = [Self::Four, Self::Eight, Self::All];
        let found = all.into_iter().find(|partners| partners.to_string() == text);
        found.ok_or_else(|| EcosystemError::Neighbors(text.to_owned()))
    }
}

impl fmt::Display for Partners {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["4", "8", "all"][*self as usize])
    }
}
