//! The species, and their names.

use serde::{Deserialize, Serialize};

use super::cells::{EMPTY, MAX_SPECIES};
use super::error::{EcosystemError, MAX_NAME};

/// As users give them.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum GivenSpecies {
    Count(i64),
    Names(Vec<String>),
}

/// The names of the values from 1 on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Species(Vec<String>);

impl Species {
    /// Checks what a user gives.
    pub(super) fn new(given: GivenSpecies, least: usize) -> Result<Self, EcosystemError> {
        let count = match &given {
            GivenSpecies::Count(count) => *count,
            GivenSpecies::Names(names) => names.len() as i64,
        };
        if !(least as i64..=MAX_SPECIES as i64).contains(&count) {
            return Err(EcosystemError::Species { given: count, least });
        }
        let GivenSpecies::Names(names) = given else { return Ok(Self::numbered(count as usize)) };
        let mut species = Self::default();
        for name in names {
            match species.problem_with(&name) {
                Some(problem) => return Err(EcosystemError::Name { name, problem }),
                None => species.0.push(name),
            }
        }
        Ok(species)
    }

    pub(super) fn numbered(count: usize) -> Self {
        Self((1..=count).map(|number| format!("species_{number}")).collect())
    }

    /// Adds one that a reaction names, or says what is wrong with the reaction.
    ///
    /// Only a plain word is taken, so that `2 hare` or a mistyped arrow makes no new species.
    pub(super) fn discover(&mut self, name: &str) -> Result<u8, String> {
        let is_word = name.starts_with(char::is_alphabetic)
            && name.ends_with(char::is_alphanumeric)
            && name.chars().all(|mark| mark.is_alphanumeric() || "_-.".contains(mark));
        let problem = match is_word {
            true => self.problem_with(name),
            false => {
                Some("unless species lists it, it is one word that begins with a letter".into())
            }
        };
        if let Some(problem) = problem {
            return Err(format!("has {name:?}, which cannot be the name of a species: {problem}"));
        }
        if self.count() == MAX_SPECIES {
            return Err(format!("has {name:?}, but there are at most {MAX_SPECIES} species"));
        }
        self.0.push(name.to_owned());
        Ok(self.count() as u8)
    }

    fn problem_with(&self, name: &str) -> Option<String> {
        let problem = match name.to_lowercase().as_str() {
            "empty" => "a cell with no species is written as empty, in small letters".into(),
            "wall" => "a wall holds nothing, and takes no part in a reaction".into(),
            _ if !(1..=MAX_NAME).contains(&name.chars().count()) || name.trim() != name => {
                format!("it has from 1 to {MAX_NAME} characters, and no space at either end")
            }
            _ if name.contains('+') || name.contains("->") => "+ and -> belong to reactions".into(),
            _ if self.value_of(name).is_some() => "it is given twice".into(),
            _ => return None,
        };
        Some(problem)
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// All their names, in order.
    pub fn names(&self) -> &[String] {
        &self.0
    }

    /// Whether they have names of their own, and not just numbers.
    pub fn are_named(&self) -> bool {
        *self != Self::numbered(self.count())
    }

    /// Their names as a legend shows them.
    pub fn labels(&self) -> Vec<String> {
        let numbers = (1..=self.count()).map(|number| format!("species {number}"));
        if self.are_named() { self.0.clone() } else { numbers.collect() }
    }

    /// The name of what a cell holds.
    pub(super) fn name_of(&self, value: u8) -> &str {
        value.checked_sub(1).map_or("empty", |place| &self.0[usize::from(place)])
    }

    pub(super) fn value_of(&self, name: &str) -> Option<u8> {
        (EMPTY..=self.count() as u8).find(|&value| self.name_of(value) == name)
    }
}
