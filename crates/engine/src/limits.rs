//! What a search may spend.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::EngineError;

/// How long a search may go on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Limit {
    /// At most this much wall time.
    Time(Duration),
    /// At most this many positions. On one thread, the answer is then the same on every machine.
    Nodes(u64),
}

impl Limit {
    /// What the engine takes for a move unless it is told: most of the usual second.
    pub const DEFAULT: Self = Self::Time(Duration::from_millis(900));

    /// The seconds and the nodes, of which just one is set.
    pub fn parts(self) -> (Option<f64>, Option<u64>) {
        match self {
            Self::Time(time) => (Some(time.as_secs_f64()), None),
            Self::Nodes(nodes) => (None, Some(nodes)),
        }
    }
}

/// Checks a time that a user gave.
pub fn duration(seconds: f64) -> Result<Duration, EngineError> {
    let is_valid = seconds > 0.0 && seconds < 1e9;
    if !is_valid {
        return Err(EngineError::Seconds(seconds));
    }
    Ok(Duration::from_secs_f64(seconds))
}

/// The threads and memory of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resources {
    pub(crate) threads: usize,
    bytes: usize,
    pub(crate) forced: Option<Forced>,
}

/// A search for large positions, which tests use on small ones to hold it against minimax.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Forced {
    Outlines,
    TwoSided,
}

impl Resources {
    /// The most threads.
    pub const MAX_THREADS: u64 = 256;
    /// The largest memory cap, in MiB.
    pub const MAX_MEMORY_MB: u64 = 1 << 18;
    /// The default memory cap, in MiB.
    pub const DEFAULT_MEMORY_MB: u64 = 256;

    /// Checks what a user gave.
    pub fn new(threads: u64, memory_mb: u64) -> Result<Self, EngineError> {
        if !(1..=Self::MAX_THREADS).contains(&threads) {
            return Err(EngineError::Threads { given: threads, most: Self::MAX_THREADS });
        }
        let bytes = Some(memory_mb).filter(|mb| (1..=Self::MAX_MEMORY_MB).contains(mb));
        let bytes = bytes.and_then(|mb| usize::try_from(mb << 20).ok());
        let bytes =
            bytes.ok_or(EngineError::Memory { given: memory_mb, most: Self::MAX_MEMORY_MB })?;
        Ok(Self { threads: threads as usize, bytes, ..Self::default() })
    }

    /// A cap too small to be of use, for testing what happens when the table forgets.
    #[doc(hidden)]
    pub fn with_bytes(self, bytes: usize) -> Self {
        Self { bytes, ..self }
    }

    /// Treats even the smallest position as a large one, for the tests.
    #[doc(hidden)]
    pub fn outlining_everything(self) -> Self {
        Self { forced: Some(Forced::Outlines), ..self }
    }

    /// The same, and lets the two-sided search go first on any board.
    #[doc(hidden)]
    pub fn two_sided_first(self) -> Self {
        Self { forced: Some(Forced::TwoSided), ..self }
    }

    /// The number of threads.
    pub fn threads(self) -> usize {
        self.threads
    }

    /// The memory cap, in MiB.
    pub fn memory_mb(self) -> usize {
        self.bytes >> 20
    }

    pub(crate) fn bytes(self) -> usize {
        self.bytes
    }
}

impl Default for Resources {
    fn default() -> Self {
        Self { threads: 1, bytes: (Self::DEFAULT_MEMORY_MB as usize) << 20, forced: None }
    }
}
