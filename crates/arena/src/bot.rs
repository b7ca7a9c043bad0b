use std::time::Duration;

use virants_jobs::Cancel;
use virants_virus::{Color, Game, Player};

use crate::Fault;

/// What a bot is told before a game.
#[derive(Clone, Copy, Debug)]
pub struct Briefing {
    /// The side that it plays.
    pub seat: Player,
    /// A seed for this game and seat alone.
    pub seed: u64,
    /// The wall time allowed for a move.
    pub time_limit: Option<Duration>,
}

/// Why a bot gave no move.
#[derive(Clone, Debug)]
pub enum Failure {
    /// The bot is to blame, and loses.
    Fault(Fault),
    /// The job was cancelled, and the game does not count.
    Cancelled,
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// A player of Virus Attack. One value plays one game at a time.
pub trait Bot: Send {
    /// Called before each game.
    fn new_game(&mut self, game: &Game, briefing: Briefing, cancel: &Cancel)
    -> Result<(), Failure>;

    /// The move in a game that is not over.
    fn choose(&mut self, game: &Game, cancel: &Cancel) -> Result<Color, Failure>;

    /// Time beyond the limit that the coming move may take, for starting up.
    fn allowance(&self) -> Duration {
        Duration::ZERO
    }

    /// Called once the game has ended, by the rules or not.
    fn end_game(&mut self, _game: &Game) -> Farewell {
        Farewell::default()
    }
}

/// What a bot leaves behind.
#[derive(Clone, Debug, Default)]
pub struct Farewell {
    /// The tail of its standard error, or its traceback.
    pub stderr: String,
    /// Something untidy about how it ended, which is no fault.
    pub remark: Option<String>,
}
