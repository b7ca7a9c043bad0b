use serde::{Deserialize, Serialize};

/// The ways to forfeit a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FaultKind {
    /// It could not be started.
    Start,
    /// It exited, or raised an error, when a move was due.
    Crash,
    /// It answered with something that is not a move.
    BadMove,
    /// It did not answer in time.
    Time,
    /// It printed when it was not its turn.
    OutOfTurn,
}

/// What a bot did wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// The kind, for programs.
    pub kind: FaultKind,
    /// What happened, in plain words that follow the bot's name.
    pub detail: String,
}

impl Fault {
    /// A fault of a kind.
    pub fn new(kind: FaultKind, detail: impl Into<String>) -> Self {
        Self { kind, detail: detail.into() }
    }
}

impl FaultKind {
    /// The name that records use.
    pub fn name(self) -> &'static str {
        ["start", "crash", "bad-move", "time", "out-of-turn"][self as usize]
    }
}

impl std::fmt::Display for crate::Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Fault(fault) => write!(out, "the bot {}", fault.detail),
            Self::Cancelled => write!(out, "interrupted"),
        }
    }
}

impl std::error::Error for crate::Failure {}
