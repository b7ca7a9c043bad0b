use virants_base::memory::OutOfMemory;

use crate::HillError;

/// Something that makes no ecosystem, or cannot be asked of one. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum EcosystemError {
    #[error(transparent)]
    Size(HillError),
    #[error("species must be from 2 to {most}, not {given}")]
    Species { given: i64, most: usize },
    #[error("neighbors must be 4, 8 or \"all\", not {0}")]
    Neighbors(String),
    #[error("{name} must be from 0 to {most:e}, not {rate:?}")]
    Rate { name: &'static str, rate: f64, most: f64 },
    #[error("{name} must be one rate, or one for each of the {species} species, but has {found}")]
    RateCount { name: &'static str, species: usize, found: usize },
    #[error("kill, convert, breed and swap are all zero: they must add up to at least {least:e}")]
    NoRates { least: f64 },
    #[error("give swap or mobility, not both: mobility sets swap")]
    SwapAndMobility,
    #[error("beats must be {species} x {species} for species = {species}, but is {found}")]
    BeatsShape { species: usize, found: String },
    #[error("beats must hold flags, 0 or 1, not {0}")]
    BeatsFlag(i64),
    #[error("a cell holds 0 (empty) to species = {species}, but ({row}, {col}) has {value}")]
    Cell { row: usize, col: usize, value: i64, species: usize },
    #[error("max_time must be a number from 0 up, not {0}")]
    Time(f64),
    #[error("until must be \"loss\" or \"one\", not {0:?}")]
    Until(String),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}
