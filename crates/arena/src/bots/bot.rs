use std::time::Duration;

use virants_base::Error;
use virants_jobs::Stream;
use virants_virus::{Color, Game, Player};

use crate::{Fault, Turn};

/// What a bot is told before a game.
#[derive(Clone, Copy, Debug)]
pub struct Briefing {
    /// The side that it plays.
    pub seat: Player,
    /// A seed for this game and seat alone.
    pub seed: u64,
    /// The wall time allowed for a move.
    pub time_limit: Option<Duration>,
    /// Whether an error that it raises is to reach the caller, and not lose the game.
    pub is_strict: bool,
}

impl Briefing {
    /// A seat's seed, from its game's.
    #[inline]
    pub fn seed_of(game_seed: u64, seat: Player) -> u64 {
        Stream::new(game_seed).seed_for(seat.index() as u64)
    }
}

/// Why a bot gave no move.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The bot is to blame, and loses.
    #[error("the bot {}", .0.detail)]
    Fault(Fault),
    /// It is not to blame, and the game does not count.
    #[error(transparent)]
    Referee(Box<Error>),
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Referee(Box::new(error))
    }
}

/// A player of Virus Attack. One value plays one game at a time.
pub trait Bot: Send {
    /// Called before each game.
    fn new_game(&mut self, game: &Game, briefing: Briefing, turn: &Turn) -> Result<(), Failure>;

    /// The move in a game that is not over.
    fn choose(&mut self, game: &Game, turn: &mut Turn) -> Result<Color, Failure>;

    /// Time beyond the limit that a turn may take, for starting up.
    fn allowance(&self) -> Duration {
        Duration::ZERO
    }

    /// Called after each answer that is timed, once its time has been taken.
    fn rest(&mut self) -> Result<(), Failure> {
        Ok(())
    }

    /// A limit that it has broken while its rival thought.
    fn misconduct(&self) -> Option<Fault> {
        None
    }

    /// Whether it runs in the host language, and so must stay on the thread that asks it.
    fn calls_host(&self) -> bool {
        false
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
    /// The most memory that it held, if that was measured.
    pub peak_kb: Option<u64>,
    /// What a program wrote to standard error for each of its moves.
    pub stderr_by_move: Vec<String>,
    /// The processor time of each of its moves, if that was measured.
    pub processor_times: Vec<f32>,
    /// Whether the machine, and not the bot, may be why it gave no move.
    pub was_held_up: bool,
}
