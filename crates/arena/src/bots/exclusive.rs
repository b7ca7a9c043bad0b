//! Keeps one foreign bot from playing two games at once, across all jobs in this process.
//!
//! Foreign bots also share one interpreter, and would use up each other's time. So of the games
//! with a time limit that have any, one is played at a time.

use std::cell::Cell;
use std::sync::{Condvar, Mutex, PoisonError};

use virants_base::fork::PerProcess;
use virants_base::{Cancel, Error, POLL_EVERY};

use crate::{BotKind, Entrant};

#[derive(Default)]
struct Playing {
    bots: Mutex<Vec<usize>>,
    freed: Condvar,
}

/// In a forked child, the parent's games are not being played.
fn playing() -> &'static Playing {
    static PLAYING: PerProcess<Playing> = PerProcess::new();
    PLAYING.get(Playing::default)
}

/// Stands among the bots for the interpreter.
const INTERPRETER: usize = 0;

// A bot may play games of its own as it thinks.
thread_local!(static GAMES_UNDER_WAY: Cell<usize> = const { Cell::new(0) });

/// Whether this thread is in a game of a foreign bot. A game that it starts now must not wait for
/// what that one holds.
pub fn is_in_a_game() -> bool {
    GAMES_UNDER_WAY.get() > 0
}

/// Whether the foreign bot with this identity is in a game, on any thread.
pub fn is_playing(identity: usize) -> bool {
    playing().bots.lock().unwrap_or_else(PoisonError::into_inner).contains(&identity)
}

/// Holds the foreign bots of one game until it is dropped.
pub(crate) struct Reservation(Vec<usize>);

impl Reservation {
    /// Takes both bots at once or neither, so two games cannot wait for each other.
    pub fn wait_for(
        entrants: [&Entrant; 2],
        is_timed: bool,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let mut wanted = Vec::new();
        let mut is_nested = false;
        for entrant in entrants {
            if let BotKind::Foreign(bot) = &entrant.kind {
                wanted.push(bot.identity());
                is_nested |= bot.is_nested();
            }
        }
        if is_timed && !wanted.is_empty() && !is_nested {
            wanted.push(INTERPRETER);
        }
        while !wanted.is_empty() {
            let mut bots = playing().bots.lock().unwrap_or_else(PoisonError::into_inner);
            if !wanted.iter().any(|bot| bots.contains(bot)) {
                bots.extend(&wanted);
                GAMES_UNDER_WAY.set(GAMES_UNDER_WAY.get() + 1);
                break;
            }
            drop(playing().freed.wait_timeout(bots, POLL_EVERY));
            if cancel.is_set() {
                return Err(Error::Cancelled);
            }
        }
        Ok(Self(wanted))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if !self.0.is_empty() {
            GAMES_UNDER_WAY.set(GAMES_UNDER_WAY.get() - 1);
            let Playing { bots, freed } = playing();
            bots.lock().unwrap_or_else(PoisonError::into_inner).retain(|bot| !self.0.contains(bot));
            freed.notify_all();
        }
    }
}
