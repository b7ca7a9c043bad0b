//! What is refused, and in what words.

use virants_base::memory::OutOfMemory;

use super::cells::MAX_SPECIES;
use crate::MapError;

/// The largest rate. The rates add up to at least its inverse.
pub(super) const MAX_RATE: f64 = 1e12;
/// The most characters in a species' name.
pub(super) const MAX_NAME: usize = 100;
/// The most reactions in one ecosystem.
pub(super) const MAX_REACTIONS: usize = 1000;
/// The most zones in a habitat.
pub(super) const MAX_ZONES: usize = 256;

/// Something that makes no ecosystem, or cannot be asked of one. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum EcosystemError {
    #[error(transparent)]
    Map(#[from] MapError),
    #[error("species must be from {least} to {MAX_SPECIES}, not {given}")]
    Species { given: i64, least: usize },
    #[error("species is {given}, but the reactions name {found}: give the names, or leave it out")]
    SpeciesCount { given: i64, found: usize },
    #[error("{name:?} cannot be the name of a species: {problem}")]
    Name { name: String, problem: String },
    #[error("the reaction {text:?} {problem}")]
    Reaction { text: String, problem: String },
    #[error("an ecosystem has at most {MAX_REACTIONS} reactions")]
    TooManyReactions,
    #[error("give {0} or reactions, not both: write each event as a reaction")]
    ShorthandAndReactions(&'static str),
    #[error("this ecosystem was made with {made_with}, so it has no {asked} to set")]
    OtherLaws { made_with: &'static str, asked: &'static str },
    #[error("neighbors must be 4, 8 or \"all\", not {0}")]
    Neighbors(String),
    #[error("{name} must be from 0 to {MAX_RATE:e}, not {rate:?}")]
    Rate { name: String, rate: f64 },
    #[error("{name} must be one rate, or one for each of the {species} species, but has {found}")]
    RatesForSpecies { name: &'static str, species: usize, found: usize },
    #[error("{name} must be one rate, or one for each of the {zones} zones, but has {found}")]
    RatesForZones { name: String, zones: usize, found: usize },
    #[error("{0} is a list, which has a rate for each zone, but there is no habitat")]
    NoHabitat(String),
    #[error("{0} could have a rate for each species or for each zone: write it as reactions")]
    SpeciesOrZones(&'static str),
    #[error("the rates are all zero: they must add up to at least {:e}", 1.0 / MAX_RATE)]
    NoRates,
    #[error("give swap or mobility, not both: mobility sets swap")]
    SwapAndMobility,
    #[error("beats must be {species} x {species} for species = {species}, but is {found}")]
    BeatsShape { species: usize, found: String },
    #[error("beats must hold flags, 0 or 1, not {0}")]
    BeatsFlag(i64),
    #[error("a zone is a number from 0 to {}, but ({row}, {col}) has {zone}", MAX_ZONES - 1)]
    Zone { row: usize, col: usize, zone: i64 },
    #[error("a cell holds 0 (empty) to species = {species}, but ({row}, {col}) has {value}")]
    Cell { row: usize, col: usize, value: i64, species: usize },
    #[error("({row}, {col}) is a wall, so the map must have 0 there, not {value}")]
    OnWall { row: usize, col: usize, value: i64 },
    #[error("max_time must be a number from 0 up, not {0}")]
    Time(f64),
    #[error(
        "a reaction can bring {0:?} back, so this run may never end: give it max_time (on the command line, --max-time)"
    )]
    NeedsTime(String),
    #[error("until must be \"loss\" or \"one\", not {0:?}")]
    Until(String),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}
