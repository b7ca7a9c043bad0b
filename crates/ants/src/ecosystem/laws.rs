//! An ecosystem's species, reactions and rates.

use serde::{Deserialize, Serialize};

use super::cells::{EMPTY, bit};
use super::error::{EcosystemError, MAX_REACTIONS};
use super::rates::{GivenRates, Rate};
use super::reaction::Reaction;
use super::species::{GivenSpecies, Species};
use super::terrain::Terrain;

const USUAL_SPECIES: i64 = 3;

/// What can happen in an ecosystem, and how often.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Laws {
    pub species: Species,
    pub reactions: Reactions,
    pub swap: Rate,
}

/// They are kept as they were given, so that they can be shown and changed in that form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Reactions {
    Shorthand(Shorthand),
    Listed(Vec<(Reaction, Rate)>),
}

/// A short way to write the reactions of species that beat each other. Each list is by species.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Shorthand {
    /// Whether it beats each species.
    pub beats: Vec<Vec<bool>>,
    pub kill: Vec<f64>,
    pub convert: Vec<f64>,
    pub breed: Vec<f64>,
}

impl Laws {
    /// Checks the plain values that users give.
    pub fn new(
        terrain: &Terrain,
        species: Option<GivenSpecies>,
        beats: Option<Vec<Vec<i64>>>,
        rates: GivenRates,
    ) -> Result<Self, EcosystemError> {
        let (species, reactions) = if let Some(listed) = &rates.reactions {
            if let Some(name) = rates.shorthand_name().or(beats.map(|_| "beats")) {
                return Err(EcosystemError::ShorthandAndReactions(name));
            }
            (species_of(listed, species)?, Reactions::Listed(Vec::new()))
        } else {
            let species = Species::new(species.unwrap_or(GivenSpecies::Count(USUAL_SPECIES)), 2)?;
            let count = species.count();
            let usual = if rates.convert.is_none() { 1.0 } else { 0.0 };
            let shorthand = Shorthand {
                beats: beats.map_or_else(|| Ok(circle(count)), |given| flags(given, count))?,
                kill: vec![usual; count],
                convert: vec![0.0; count],
                breed: vec![usual; count],
            };
            (species, Reactions::Shorthand(shorthand))
        };
        Self { species, reactions, swap: Rate::ForAll(0.0) }.with_rates(terrain, rates)
    }

    /// The same but for the rates that are given. A reaction that is new is added.
    pub(super) fn with_rates(
        mut self,
        terrain: &Terrain,
        given: GivenRates,
    ) -> Result<Self, EcosystemError> {
        let zones = terrain.zones();
        match (&mut self.reactions, given.shorthand_name(), given.reactions) {
            (Reactions::Listed(_), Some(asked), _) => {
                return Err(EcosystemError::OtherLaws { made_with: "reactions", asked });
            }
            (Reactions::Shorthand(_), _, Some(_)) => {
                let made_with = "kill, convert and breed";
                return Err(EcosystemError::OtherLaws { made_with, asked: "reactions" });
            }
            (Reactions::Listed(listed), None, changes) => {
                update(listed, changes.unwrap_or_default(), &self.species, zones)?;
            }
            (Reactions::Shorthand(shorthand), _, None) => {
                for (name, rates, change) in [
                    ("kill", &mut shorthand.kill, given.kill),
                    ("convert", &mut shorthand.convert, given.convert),
                    ("breed", &mut shorthand.breed, given.breed),
                ] {
                    if let Some(rate) = change {
                        *rates = rate.by_species(name, self.species.count(), zones)?;
                    }
                }
            }
        }
        let swap = match (given.swap, given.mobility) {
            (Some(_), Some(_)) => return Err(EcosystemError::SwapAndMobility),
            // On a map of N cells and side 1, a cell that swaps at the rate s diffuses with s / 2N.
            (_, Some(mobility)) => {
                mobility.by_zone("mobility", zones)?.times(2.0 * terrain.area() as f64)
            }
            (swap, None) => swap.unwrap_or(self.swap),
        };
        Ok(Self { swap: swap.by_zone("swap", zones)?, ..self })
    }

    /// Every reaction but the swaps, with its rate by zone.
    pub(super) fn listed(&self) -> Vec<(Reaction, Rate)> {
        match &self.reactions {
            Reactions::Listed(listed) => listed.clone(),
            Reactions::Shorthand(shorthand) => shorthand.listed(),
        }
    }

    /// Whether a new map has empty cells.
    pub(super) fn name_empty(&self) -> bool {
        match &self.reactions {
            Reactions::Shorthand(Shorthand { kill, breed, .. }) => {
                kill.iter().chain(breed).any(|&rate| rate > 0.0)
            }
            Reactions::Listed(listed) => {
                listed.iter().any(|(it, _)| (it.inputs() | it.outputs()) & bit(EMPTY) != 0)
            }
        }
    }

    /// Whether they could have come from [`new`](Self::new).
    pub(super) fn are_sound(&self, terrain: &Terrain) -> bool {
        let count = self.species.count();
        let zones = terrain.zones();
        let is_by_zone = |rate: &Rate| rate.clone().by_zone("", zones).is_ok();
        let is_by_species =
            |rates: &Vec<f64>| Rate::ForEach(rates.clone()).by_species("", count, None).is_ok();
        let is_known = |&value: &u8| usize::from(value) <= count;
        let has_reactions = match &self.reactions {
            Reactions::Shorthand(Shorthand { beats, kill, convert, breed }) => {
                beats.len() == count
                    && beats.iter().all(|row| row.len() == count)
                    && [kill, convert, breed].into_iter().all(is_by_species)
            }
            Reactions::Listed(listed) => {
                listed.len() <= MAX_REACTIONS
                    && listed.iter().all(|(reaction, rate)| {
                        reaction.before().iter().chain(reaction.after()).all(is_known)
                            && is_by_zone(rate)
                    })
            }
        };
        let names = GivenSpecies::Names(self.species.names().to_vec());
        Species::new(names, 1).is_ok() && has_reactions && is_by_zone(&self.swap)
    }
}

impl Shorthand {
    fn listed(&self) -> Vec<(Reaction, Rate)> {
        let pair = |from, to, rate| (Reaction::Pair { from, to }, Rate::ForAll(rate));
        let mut listed = Vec::new();
        for (place, beats) in self.beats.iter().enumerate() {
            let own = place as u8 + 1;
            for (prey, _) in (1..).zip(beats).filter(|(_, is_prey)| **is_prey) {
                listed.push(pair([own, prey], [own, EMPTY], self.kill[place]));
                listed.push(pair([own, prey], [own, own], self.convert[place]));
            }
            listed.push(pair([own, EMPTY], [own, own], self.breed[place]));
        }
        listed
    }
}

/// Those that are named, or else those of the reactions, as they first appear.
fn species_of(
    reactions: &[(String, Rate)],
    given: Option<GivenSpecies>,
) -> Result<Species, EcosystemError> {
    if let Some(names @ GivenSpecies::Names(_)) = given {
        return Species::new(names, 1);
    }
    let mut species = Species::default();
    reactions.iter().try_for_each(|(text, _)| Reaction::discover(text, &mut species))?;
    match (given, species.count()) {
        (Some(GivenSpecies::Count(given)), found) if given != found as i64 => {
            Err(EcosystemError::SpeciesCount { given, found })
        }
        (_, 0) => Err(EcosystemError::Species { given: 0, least: 1 }),
        _ => Ok(species),
    }
}

fn update(
    listed: &mut Vec<(Reaction, Rate)>,
    changes: Vec<(String, Rate)>,
    species: &Species,
    zones: Option<usize>,
) -> Result<(), EcosystemError> {
    let mut changed = Vec::new();
    for (text, rate) in changes {
        let reaction = Reaction::parse(&text, species)?;
        if changed.contains(&reaction) {
            return Err(EcosystemError::Reaction { text, problem: "is given twice".into() });
        }
        changed.push(reaction);
        let rate = rate.by_zone(&format!("the rate of {text:?}"), zones)?;
        match listed.iter().position(|(other, _)| *other == reaction) {
            Some(place) => listed[place].1 = rate,
            None if listed.len() == MAX_REACTIONS => return Err(EcosystemError::TooManyReactions),
            None => listed.push((reaction, rate)),
        }
    }
    Ok(())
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
