//! Every round of every fight, and what can be looked up in it.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use virants_base::memory::OutOfMemory;

use crate::{Ant, Throw};

/// One pair of throws: a row of the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Round {
    pub tick: u64,
    pub ants: [Ant; 2],
    pub throws: [Throw; 2],
}

/// Each index catches up with the rounds when it is read, so a run that reads neither pays nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Log {
    pub rounds: Vec<Round>,
    last_throws: FxHashMap<(Ant, Ant), Throw>,
    rounds_in_throws: usize,
    last_signs: Vec<Option<Throw>>,
    rounds_in_signs: usize,
}

impl Log {
    /// What one ant threw last against another.
    pub fn last_throw(&mut self, who: Ant, whom: Ant) -> Result<Option<Throw>, OutOfMemory> {
        for &Round { ants: [one, other], throws, .. } in &self.rounds[self.rounds_in_throws..] {
            self.last_throws.try_reserve(2).map_err(|_| OutOfMemory("GAME"))?;
            self.last_throws.extend([((one, other), throws[0]), ((other, one), throws[1])]);
        }
        self.rounds_in_throws = self.rounds.len();
        Ok(self.last_throws.get(&(who, whom)).copied())
    }

    /// What an ant threw last, against anyone.
    pub fn last_sign(&mut self, ant: Ant) -> Option<Throw> {
        for round in &self.rounds[self.rounds_in_signs..] {
            for (thrower, throw) in round.ants.into_iter().zip(round.throws) {
                if thrower.index() >= self.last_signs.len() {
                    self.last_signs.resize(thrower.index() + 1, None);
                }
                self.last_signs[thrower.index()] = Some(throw);
            }
        }
        self.rounds_in_signs = self.rounds.len();
        *self.last_signs.get(ant.index())?
    }

    /// How many rounds there have been since a tick ended.
    pub fn rounds_after(&self, tick: u64) -> usize {
        self.rounds.len() - self.rounds.partition_point(|round| round.tick <= tick)
    }
}
