use virants_base::memory::OutOfMemory;

use crate::{MapError, Place};

/// The largest `max_ties`.
pub(super) const MAX_TIES: u32 = 10_000;
/// The most kinds on one hill.
pub(super) const MAX_KINDS: usize = u16::MAX as usize;
/// The most characters in a kind's name.
pub(super) const MAX_NAME: usize = 100;

/// A run with no limit has waited too long for a loss. The hill is whole, between two ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "no ant has lost for {ticks} ticks, so this run may never end: give it max_ticks \
     (on the command line, --max-ticks)"
)]
pub struct Endless {
    /// Since the last birth or death.
    pub ticks: u64,
}

/// Something that cannot be done to a hill. The hill is whole.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum HillError {
    #[error(transparent)]
    Map(#[from] MapError),
    #[error("neighbors must be 4 or 8, not {0}")]
    Neighbors(i64),
    #[error("fights must be \"pair\" or \"group\", not {0:?}")]
    Fights(String),
    #[error("max_id must be from 1 to {max}, not {0}", max = u32::MAX)]
    MaxId(i64),
    #[error("the map is full: {ants} ants do not fit on {cells} free cells")]
    Full { ants: u64, cells: u64 },
    #[error("{ants} ants need more numbers than 1-{max_id}: raise max_id")]
    OutOfNumbers { ants: u64, max_id: u32 },
    #[error("this hill has had the most ants that one can record, 2^31 - 1")]
    TooManyBirths,
    #[error("cell ({row}, {col}) is outside the {rows} x {cols} map")]
    Outside { row: i64, col: i64, rows: u32, cols: u32 },
    #[error("cell {0:?} is taken by ant {1}")]
    Taken(Place, u32),
    #[error("ant {id} at {from:?} cannot move to {to:?}, which is not a free neighboring cell")]
    IllegalMove { id: u32, from: Place, to: Place },
    #[error("an ant's number is from 1 to max_id = {max_id}, not {id}")]
    BadId { id: i64, max_id: u32 },
    #[error("number {0} is on the map twice")]
    DuplicateId(u32),
    #[error("{0} is not a throw: use 1 (rock), 2 (scissors) or 3 (paper)")]
    Throw(i64),
    #[error("max_ties must be from 1 to {MAX_TIES}, not {0}")]
    MaxTies(i64),
    #[error("cell {0:?} is a wall")]
    Wall(Place),
    #[error("a kind's name has from 1 to {MAX_NAME} characters, not all blank: {0:?}")]
    KindName(String),
    #[error("two different kinds are named {0:?}")]
    TwoKinds(String),
    #[error("a hill has at most {MAX_KINDS} kinds")]
    TooManyKinds,
    #[error("throws must be random, rock, scissors, paper, copy, beat or three weights, not {0:?}")]
    Throws(String),
    #[error("the weights of throws must be three numbers from 0 up, not all 0, but are {0}")]
    Weights(String),
    #[error("moves must be wander, stay, hunt or flee, not {0:?}")]
    Moves(String),
    #[error("sight must be from 0 to {max} steps, not {0}", max = u32::MAX)]
    Sight(i64),
    #[error("a sweep has from 1 to 2^48 runs in all")]
    SweepSize,
    #[error(transparent)]
    Endless(#[from] Endless),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}
