use virants_base::memory::OutOfMemory;

use super::{Kind, Place, Settings};

/// Something that cannot be done to a hill. The hill is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum HillError {
    #[error(
        "a map has at least 1 row and 1 column, and at most {max} cells, not {rows} x {cols}",
        max = Settings::MAX_CELLS
    )]
    Size { rows: i64, cols: i64 },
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
    #[error("max_ties must be from 1 to {max}, not {0}", max = Settings::MAX_TIES)]
    MaxTies(i64),
    #[error("the walls are {} x {}, but the map is {} x {}", mask.0, mask.1, map.0, map.1)]
    WallsShape { mask: (u32, u32), map: (u32, u32) },
    #[error("cell {0:?} is a wall")]
    Wall(Place),
    #[error("a kind's name has from 1 to {max} characters, not all blank: {0:?}", max = Kind::MAX_NAME)]
    KindName(String),
    #[error("two different kinds are named {0:?}")]
    TwoKinds(String),
    #[error("a hill has at most {max} kinds", max = Kind::MAX_COUNT)]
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
    Memory(#[from] OutOfMemory),
}
