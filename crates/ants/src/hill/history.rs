//! What a hill remembers: lives, rounds, and GAME.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use virants_base::memory::OutOfMemory;

use super::field::Spot;
use super::{Ant, Anthill, Hooks, KindNumber, Throw};

/// One ant's story.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Life {
    /// Its number on the map.
    pub id: u32,
    /// The hill's tick when it was placed.
    pub born: u64,
    /// `None` while it lives.
    pub death: Option<Death>,
    /// How many opponents it has beaten.
    pub wins: u32,
    /// Which choices are scripted.
    pub hooks: Hooks,
    pub(super) grave: Grave,
}

/// Where an ant died, for pictures. Version 1 did not keep it, so it takes no part in equality.
#[derive(Clone, Copy, Debug, Default, Eq, Serialize, Deserialize)]
pub(super) struct Grave(pub Spot);

impl PartialEq for Grave {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// How a life ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Death {
    /// The hill's tick.
    pub tick: u64,
    /// Who beat it (in a group, the first of those who did); `None` if it was destroyed.
    pub killer: Option<Ant>,
}

/// One pair of throws: a row of the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Round {
    pub tick: u64,
    pub ants: [Ant; 2],
    pub throws: [Throw; 2],
}

/// One ant beaten by another. In a group, there is one for each winner and each loser.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Defeat {
    pub tick: u64,
    pub winner: Ant,
    pub loser: Ant,
    pub grave: Spot,
}

/// An index of the log. It catches up when GAME is read, so a run never pays for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct LastThrows {
    throws: FxHashMap<(Ant, Ant), Throw>,
    rounds_read: usize,
}

/// What each ant threw last, against anyone. It too catches up with the log when it is read.
#[derive(Clone, Debug, Default)]
pub(crate) struct LastSigns {
    signs: Vec<Option<Throw>>,
    rounds_read: usize,
}

impl Anthill {
    /// Lives lie far apart in memory, so it is quicker to write many defeats into them at once.
    #[inline]
    pub(crate) fn record_defeats(&mut self) {
        let lives = &mut self.state.lives;
        for Defeat { tick, winner, loser, grave } in self.defeats.drain(..) {
            lives[loser.index()].grave = Grave(grave);
            lives[winner.index()].wins += 1;
            lives[loser.index()].death.get_or_insert(Death { tick, killer: Some(winner) });
        }
    }

    /// Every ant that has lived here, in the order of birth.
    pub fn lives(&self) -> &[Life] {
        &self.state.lives
    }

    /// Every round so far.
    pub fn log(&self) -> &[Round] {
        &self.state.log
    }

    /// `GAME[who][whom]`: the last throw of one number's latest holder against the other's.
    pub fn last_throw(&mut self, who: u32, whom: u32) -> Result<Option<Throw>, OutOfMemory> {
        let index = &mut self.last_throws;
        for &Round { ants: [one, other], throws, .. } in &self.state.log[index.rounds_read..] {
            index.throws.try_reserve(2).map_err(|_| OutOfMemory("GAME"))?;
            index.throws.extend([((one, other), throws[0]), ((other, one), throws[1])]);
        }
        index.rounds_read = self.state.log.len();
        let ants = self.holder(who).zip(self.holder(whom));
        Ok(ants.and_then(|ants| self.last_throws.throws.get(&ants).copied()))
    }

    /// What an ant threw last, against anyone.
    pub(super) fn last_sign(&mut self, ant: Ant) -> Option<Throw> {
        let index = &mut self.last_signs;
        index.signs.resize(self.state.lives.len(), None);
        for round in &self.state.log[index.rounds_read..] {
            for (thrower, throw) in round.ants.into_iter().zip(round.throws) {
                index.signs[thrower.index()] = Some(throw);
            }
        }
        index.rounds_read = self.state.log.len();
        index.signs[ant.index()]
    }

    /// The population of one kind, or of all, at the end of each tick from tick 0 to now.
    pub fn population_by_tick(&self, kind: Option<KindNumber>) -> Vec<i64> {
        let mut counts = vec![0; self.tick() as usize + 1];
        let lives = self.lives().iter().zip(&self.state.kind_of);
        for (life, _) in lives.filter(|&(_, &its)| kind.is_none_or(|kind| kind == its)) {
            counts[life.born as usize] += 1;
            if let Some(death) = life.death {
                counts[death.tick as usize] -= 1;
            }
        }
        (1..counts.len()).for_each(|tick| counts[tick] += counts[tick - 1]);
        counts
    }
}
