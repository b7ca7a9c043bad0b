use std::time::{Duration, Instant};

use virants_virus::Game;

use crate::clock::Clock;
use crate::lookahead::look_ahead;
use crate::{Analysis, Watcher};

/// How much an engine may think about one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// At most this much wall time.
    Time(Duration),
    /// About this many positions, for the same answer on every machine.
    Nodes(u64),
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum EngineError {
    #[error("the game is over, so there is no move to choose")]
    GameOver,
    #[error("interrupted")]
    Interrupted,
    #[error("a time must be above 0 and under a billion seconds, not {0}")]
    Seconds(f64),
}

/// Checks a time that a user gave.
pub fn duration(seconds: f64) -> Result<Duration, EngineError> {
    let valid = seconds > 0.0 && seconds < 1e9;
    valid.then(|| Duration::from_secs_f64(seconds)).ok_or(EngineError::Seconds(seconds))
}

/// A player that searches.
#[derive(Debug)]
pub struct Engine {
    /// May be changed between moves.
    pub limit: Limit,
}

impl Engine {
    /// An engine that thinks within a limit.
    pub fn new(limit: Limit) -> Self {
        Self { limit }
    }

    /// Chooses a move.
    pub fn analyze(&mut self, game: &Game, watcher: Watcher) -> Result<Analysis, EngineError> {
        if game.is_over() {
            return Err(EngineError::GameOver);
        }
        let mut clock = Clock::new(watcher);
        match self.limit {
            Limit::Time(time) => clock.deadline = Instant::now().checked_add(time.mul_f64(0.97)),
            Limit::Nodes(nodes) => clock.node_limit = nodes,
        }
        let analysis = look_ahead(game, &mut clock);
        if clock.interrupted { Err(EngineError::Interrupted) } else { Ok(analysis) }
    }
}
