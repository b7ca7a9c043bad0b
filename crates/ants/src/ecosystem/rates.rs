//! Rates as users give them, and the checks on those.

use serde::{Deserialize, Serialize};

use super::error::{EcosystemError, MAX_RATE};

/// One rate, or a list. That is by species for `kill`, `convert` and `breed`, and else by zone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Rate {
    ForAll(f64),
    ForEach(Vec<f64>),
}

/// Each may be left out.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct GivenRates {
    pub kill: Option<Rate>,
    pub convert: Option<Rate>,
    pub breed: Option<Rate>,
    pub swap: Option<Rate>,
    pub mobility: Option<Rate>,
    /// Each with its text.
    pub reactions: Option<Vec<(String, Rate)>>,
}

impl GivenRates {
    /// The name of one that belongs to the shorthand, if any is given.
    pub(super) fn shorthand_name(&self) -> Option<&'static str> {
        let named = [("kill", &self.kill), ("convert", &self.convert), ("breed", &self.breed)];
        named.into_iter().find_map(|(name, rate)| rate.is_some().then_some(name))
    }
}

impl Rate {
    /// That of a zone, or of a species counted from 0.
    pub fn at(&self, place: usize) -> f64 {
        match self {
            Self::ForAll(rate) => *rate,
            Self::ForEach(rates) => rates[place],
        }
    }

    pub(super) fn times(self, factor: f64) -> Self {
        match self {
            Self::ForAll(rate) => Self::ForAll(rate * factor),
            Self::ForEach(rates) => Self::ForEach(rates.iter().map(|rate| rate * factor).collect()),
        }
    }

    /// Checks it as a rate by zone. `zones` is `None` with no habitat.
    pub(super) fn by_zone(self, name: &str, zones: Option<usize>) -> Result<Self, EcosystemError> {
        self.check_range(name)?;
        match (&self, zones) {
            (Self::ForEach(_), None) => Err(EcosystemError::NoHabitat(name.to_owned())),
            (Self::ForEach(rates), Some(zones)) if rates.len() != zones => {
                Err(EcosystemError::RatesForZones {
                    name: name.to_owned(),
                    zones,
                    found: rates.len(),
                })
            }
            _ => Ok(self),
        }
    }

    /// Checks it as a rate by species, and gives that of each.
    pub(super) fn by_species(
        self,
        name: &'static str,
        species: usize,
        zones: Option<usize>,
    ) -> Result<Vec<f64>, EcosystemError> {
        self.check_range(name)?;
        match self {
            Self::ForAll(rate) => Ok(vec![rate; species]),
            Self::ForEach(rates)
                if zones == Some(rates.len()) && rates.iter().any(|&it| it != rates[0]) =>
            {
                Err(EcosystemError::SpeciesOrZones(name))
            }
            Self::ForEach(rates) if rates.len() != species => {
                Err(EcosystemError::RatesForSpecies { name, species, found: rates.len() })
            }
            Self::ForEach(rates) => Ok(rates),
        }
    }

    fn check_range(&self, name: &str) -> Result<(), EcosystemError> {
        let rates = match self {
            Self::ForAll(rate) => std::slice::from_ref(rate),
            Self::ForEach(rates) => rates,
        };
        match rates.iter().find(|rate| !(0.0..=MAX_RATE).contains(*rate)) {
            Some(&rate) => Err(EcosystemError::Rate { name: name.to_owned(), rate }),
            None => Ok(()),
        }
    }
}
