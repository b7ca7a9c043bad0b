//! Keeps one foreign bot from playing two games at once, across all jobs in this process.

use std::sync::{Condvar, Mutex, PoisonError};

use virants_jobs::{Cancel, JobError, POLL_EVERY};

use crate::{Entrant, Kind};

static PLAYING: Mutex<Vec<usize>> = Mutex::new(Vec::new());
static FREED: Condvar = Condvar::new();

/// Holds the foreign bots of one game until it is dropped.
pub(crate) struct Reservation(Vec<usize>);

impl Reservation {
    /// Takes both bots at once or neither, so two games cannot wait for each other.
    pub fn wait_for(entrants: [&Entrant; 2], cancel: &Cancel) -> Result<Self, JobError> {
        let identity = |entrant: &Entrant| match &entrant.kind {
            Kind::Foreign(bot) => Some(bot.identity()),
            _ => None,
        };
        let wanted: Vec<usize> = entrants.into_iter().filter_map(identity).collect();
        while !wanted.is_empty() {
            let mut playing = PLAYING.lock().unwrap_or_else(PoisonError::into_inner);
            if !wanted.iter().any(|bot| playing.contains(bot)) {
                playing.extend(&wanted);
                break;
            }
            drop(FREED.wait_timeout(playing, POLL_EVERY));
            if cancel.is_set() {
                return Err(JobError::Cancelled);
            }
        }
        Ok(Self(wanted))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if !self.0.is_empty() {
            PLAYING
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .retain(|bot| !self.0.contains(bot));
            FREED.notify_all();
        }
    }
}
