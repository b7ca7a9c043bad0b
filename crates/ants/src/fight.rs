//! Rock, scissors, paper.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::{Ant, Anthill, Fights, HillError, Round};

/// A fight tied this many times running is abandoned.
const MAX_TIES: u8 = 100;

/// A sign. Each beats the next, and the last beats the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Throw {
    Rock = 1,
    Scissors = 2,
    Paper = 3,
}

impl Throw {
    const ALL: [Self; 3] = [Self::Rock, Self::Scissors, Self::Paper];

    /// The throw that GAME writes as this number.
    pub fn from_number(number: i64) -> Result<Self, HillError> {
        Self::ALL.into_iter().find(|&throw| throw as i64 == number).ok_or(HillError::Throw(number))
    }

    /// The sign that wins a round: there is one when exactly two signs show.
    fn winning(throws: &[Self]) -> Option<Self> {
        match throws.iter().fold(0, |shown, &throw| shown | 1 << (throw as u8 - 1)) {
            0b011 => Some(Self::Rock),
            0b110 => Some(Self::Scissors),
            0b101 => Some(Self::Paper),
            _ => None,
        }
    }
}

/// One ant's fighting in one turn. It is a value so that it can wait for a scripted throw.
#[derive(Clone, Debug)]
pub(crate) struct Fight {
    actor: Ant,
    /// Neighbors not yet met.
    waiting: ArrayVec<Ant, 8>,
    /// Those now throwing, and what the first of them have thrown in this round.
    pub ring: ArrayVec<Ant, 9>,
    pub throws: ArrayVec<Throw, 9>,
    ties: u8,
}

impl Anthill {
    #[inline]
    pub(crate) fn begin_fight(&self, actor: Ant) -> Fight {
        let waiting = self.position(actor).map(|at| self.field.ants_around(at)).unwrap_or_default();
        Fight { actor, waiting, ring: ArrayVec::new(), throws: ArrayVec::new(), ties: 0 }
    }

    /// Fights to the end, or until it returns an ant whose scripted throw is needed.
    pub(crate) fn fight(&mut self, fight: &mut Fight) -> Option<Ant> {
        loop {
            if fight.ring.len() < 2 || fight.ties == MAX_TIES {
                if fight.waiting.is_empty() || !self.is_alive(fight.actor) {
                    return None;
                }
                self.fill_ring(fight);
            }
            while let Some(&ant) = fight.ring.get(fight.throws.len()) {
                if self.scripted > 0 && self.state.lives[ant.index()].hooks.throws {
                    return Some(ant);
                }
                fight.throws.push(Throw::ALL[self.state.stream.below(3)]);
            }
            self.judge_round(fight);
        }
    }

    fn fill_ring(&mut self, fight: &mut Fight) {
        fight.ties = 0;
        fight.ring.clear();
        fight.ring.push(fight.actor);
        match self.state.settings.fights {
            Fights::Group => fight.ring.extend(fight.waiting.drain(..)),
            Fights::Pair => {
                let next = self.state.stream.below(fight.waiting.len());
                fight.ring.push(fight.waiting.swap_remove(next));
            }
        }
    }

    fn judge_round(&mut self, Fight { ring, throws, ties, .. }: &mut Fight) {
        for one in 0..ring.len() {
            for other in one + 1..ring.len() {
                let (ants, throws) = ([ring[one], ring[other]], [throws[one], throws[other]]);
                self.state.log.push(Round { tick: self.state.tick, ants, throws });
            }
        }
        *ties += 1;
        if let Some(sign) = Throw::winning(throws) {
            *ties = 0;
            let killer = throws.iter().position(|&throw| throw == sign).map(|at| ring[at]);
            let beaten = throws.iter().filter(|&&throw| throw != sign).count() as u32;
            for (&ant, &throw) in ring.iter().zip(throws.iter()) {
                if throw == sign {
                    self.state.lives[ant.index()].wins += beaten;
                } else {
                    self.remove(ant, killer);
                }
            }
            ring.retain(|ant| self.is_alive(*ant));
        }
        throws.clear();
    }
}
