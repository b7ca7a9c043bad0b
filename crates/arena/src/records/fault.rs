use std::time::Duration;

use serde::{Deserialize, Serialize};
use virants_base::text::{printable, shortened};

use super::Gist;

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
    /// It used more memory than its limit.
    Memory,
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

    pub(crate) fn late(time: Duration, limit: Duration, allowance: Duration) -> Self {
        let time = time.as_secs_f64();
        let limit = time_allowed(limit, allowance);
        Self::new(FaultKind::Time, format!("answered after {time:.3} s, over the limit of {limit}"))
    }
}

/// A move's time, in words.
pub(crate) fn time_allowed(limit: Duration, allowance: Duration) -> String {
    let limit = limit.as_secs_f64();
    match allowance.is_zero() {
        true => format!("{limit} s"),
        false => format!("{limit} s and the {} s for starting", allowance.as_secs_f64()),
    }
}

impl FaultKind {
    /// The name that records use.
    pub fn name(self) -> &'static str {
        ["start", "crash", "bad-move", "time", "out-of-turn", "memory"][self as usize]
    }
}

/// A fault, and whose it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forfeit {
    /// The seat of the bot that is to blame.
    pub player: usize,
    /// What it did.
    #[serde(flatten)]
    pub fault: Fault,
    /// The tail of its standard error.
    pub stderr: String,
    /// If it was late, how long the referee waited for that move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// Whether the machine may be to blame, as when the bot had to wait for a processor.
    #[serde(skip)]
    pub was_held_up: bool,
}

impl Forfeit {
    /// What its standard error comes to, unless the fault's own words have that already.
    pub fn last_words(&self) -> Option<String> {
        let gist = Gist::of(&self.stderr)?;
        let is_repeated = self.fault.detail.ends_with(&format!("raised {}", gist.cause));
        (!is_repeated).then(|| gist.to_string())
    }

    /// What the bot did, in words that follow its name, with the game's number if it has one.
    pub fn account(&self, game: Option<u64>) -> String {
        let game = game.map(|index| format!("game {index}"));
        let stderr = self.last_words().map(|line| format!("stderr: {line}"));
        let asides: Vec<String> = game.into_iter().chain(stderr).collect();
        let detail = printable(&shortened(&self.fault.detail, 400));
        if asides.is_empty() { detail } else { format!("{detail} ({})", asides.join("; ")) }
    }
}
