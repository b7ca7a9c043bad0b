//! Rock, scissors, paper.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use virants_jobs::Stream;

use crate::history::Defeat;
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

    #[inline(always)]
    fn draw(stream: &mut Stream) -> Self {
        Self::ALL[stream.below(3)]
    }

    /// The sign that wins a round: there is one when exactly two signs show.
    #[inline(always)]
    fn winning(throws: &[Self]) -> Option<Self> {
        match throws.iter().fold(0, |shown, &throw| shown | 1 << (throw as u8 - 1)) {
            0b011 => Some(Self::Rock),
            0b110 => Some(Self::Scissors),
            0b101 => Some(Self::Paper),
            _ => None,
        }
    }
}

/// The usual fight, of a native ant with its only neighbor, for the inner loop. It draws and logs
/// what [`Anthill::fight`] would, and gives the winner and the loser unless it is abandoned.
#[inline(always)]
pub(crate) fn duel(
    ants: [Ant; 2],
    tick: u64,
    stream: &mut Stream,
    log: &mut Vec<Round>,
) -> Option<Defeat> {
    (0..MAX_TIES).find_map(|_| {
        let throws = [Throw::draw(stream), Throw::draw(stream)];
        log.push(Round { tick, ants, throws });
        Throw::winning(&throws).map(|sign| {
            let winner = usize::from(throws[1] == sign);
            Defeat { tick, winner: ants[winner], loser: ants[1 - winner] }
        })
    })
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
                fight.throws.push(Throw::draw(&mut self.state.stream));
            }
            self.judge_round(fight);
        }
    }

    fn fill_ring(&mut self, fight: &mut Fight) {
        fight.ties = 0;
        fight.ring.clear();
        fight.ring.push(fight.actor);
        match self.state.settings.fights {
            Fights::Pair if fight.waiting.len() > 1 => {
                let next = self.state.stream.below(fight.waiting.len());
                fight.ring.push(fight.waiting.swap_remove(next));
            }
            _ => fight.ring.extend(fight.waiting.drain(..)),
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
            let (tick, thrown) = (self.state.tick, || ring.iter().zip(throws.iter()));
            for (&loser, _) in thrown().filter(|&(_, &throw)| throw != sign) {
                self.remove(loser);
                for (&winner, _) in thrown().filter(|&(_, &throw)| throw == sign) {
                    self.defeats.push(Defeat { tick, winner, loser });
                }
            }
            ring.retain(|ant| self.is_alive(*ant));
        }
        throws.clear();
    }
}
