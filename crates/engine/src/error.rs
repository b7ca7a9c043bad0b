use virants_base::Error;
use virants_base::memory::OutOfMemory;

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum EngineError {
    #[error("the game is over, so there is no move to choose")]
    GameOver,
    #[error("interrupted")]
    Interrupted,
    #[error("the limit ran out at ply {0}, before a best move was proved: raise it")]
    LimitRanOut(usize),
    #[error("a time must be above 0 and under a billion seconds, not {0}")]
    Seconds(f64),
    #[error("threads must be from 1 to {most}, not {given}")]
    Threads { given: u64, most: u64 },
    #[error("the memory cap must be from 1 to {most} MiB, not {given}")]
    Memory { given: u64, most: u64 },
    #[error("the system refused {0} MiB of memory: set a lower cap")]
    NoMemory(usize),
    #[error("the proof has outgrown its share of {0} MiB: raise the memory cap")]
    ProofOutgrewMemory(usize),
    #[error("the proof takes {0} MiB, and a proof file has at most 64")]
    ProofTooLarge(usize),
}

impl From<EngineError> for Error {
    fn from(error: EngineError) -> Self {
        match error {
            EngineError::Interrupted => Self::Cancelled,
            EngineError::NoMemory(_) => OutOfMemory("the search: set a lower memory cap").into(),
            other => Self::invalid(other),
        }
    }
}
