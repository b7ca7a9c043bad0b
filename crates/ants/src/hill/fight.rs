//! The second half of a turn: rock, scissors, paper.

use arrayvec::ArrayVec;

use super::history::Defeat;
use super::{Ant, Anthill, Fights, Round, Throw, Throws};

/// One ant's fighting in one turn. It is a value so that it can wait for a scripted throw.
#[derive(Clone, Debug)]
pub(crate) struct Fight {
    actor: Ant,
    /// Neighbors not yet met.
    waiting: ArrayVec<Ant, 8>,
    /// Those now throwing, and what the first of them have thrown in this round.
    pub ring: ArrayVec<Ant, 9>,
    pub throws: ArrayVec<Throw, 9>,
    ties: u32,
}

impl Anthill {
    /// `None` if the ant has nobody to fight.
    #[inline]
    pub(super) fn begin_fight(&self, actor: Ant) -> Option<Fight> {
        let mut waiting = self.field.ants_around(self.position(actor)?);
        waiting.retain(|other| self.are_rivals(actor, *other));
        let fight =
            Fight { actor, waiting, ring: ArrayVec::new(), throws: ArrayVec::new(), ties: 0 };
        (!fight.waiting.is_empty()).then_some(fight)
    }

    /// Fights to the end, or until it returns an ant whose scripted throw is needed.
    pub(super) fn fight(&mut self, fight: &mut Fight) -> Option<Ant> {
        loop {
            if fight.ring.is_empty() {
                if fight.waiting.is_empty() || !self.is_alive(fight.actor) {
                    return None;
                }
                self.fill_ring(fight);
            }
            while let Some(&ant) = fight.ring.get(fight.throws.len()) {
                if self.chooses_throws(ant) {
                    return Some(ant);
                }
                fight.throws.push(self.native_throw(ant, &fight.ring));
            }
            self.judge_round(fight);
        }
    }

    /// Those in a ring whom an ant throws against.
    #[inline]
    pub(super) fn opponents(&self, ant: Ant, ring: &[Ant]) -> ArrayVec<Ant, 8> {
        ring.iter().copied().filter(|&other| self.are_rivals(ant, other)).collect()
    }

    #[inline(always)]
    fn chooses_throws(&self, ant: Ant) -> bool {
        self.is_scripted() && self.state.lives[ant.index()].hooks.throws
    }

    fn fill_ring(&mut self, fight: &mut Fight) {
        fight.ties = 0;
        fight.ring.push(fight.actor);
        match self.state.settings.fights {
            Fights::Pair if fight.waiting.len() > 1 => {
                let next = self.state.stream.below(fight.waiting.len());
                fight.ring.push(fight.waiting.swap_remove(next));
            }
            _ => fight.ring.extend(fight.waiting.drain(..)),
        }
    }

    /// Logs a round and puts out its losers. The ring is emptied if its fight is over.
    fn judge_round(&mut self, Fight { ring, throws, ties, .. }: &mut Fight) {
        for one in 0..ring.len() {
            for other in one + 1..ring.len() {
                if self.are_rivals(ring[one], ring[other]) {
                    let ants = [ring[one], ring[other]];
                    let throws = [throws[one], throws[other]];
                    self.state.log.push(Round { tick: self.state.tick, ants, throws });
                }
            }
        }
        let is_over = match Throw::winning(throws) {
            Some(sign) => {
                *ties = 0;
                self.put_out_losers(ring, throws, sign);
                ring.retain(|ant| self.is_alive(*ant));
                !ring.iter().any(|&ant| self.are_rivals(ring[0], ant))
            }
            None => {
                *ties += 1;
                *ties == self.state.settings.max_ties || self.must_tie_forever(ring, throws)
            }
        };
        throws.clear();
        if is_over {
            ring.clear();
        }
    }

    fn put_out_losers(&mut self, ring: &[Ant], throws: &[Throw], winning: Throw) {
        let tick = self.state.tick;
        let throwers_of = |sign| {
            ring.iter().zip(throws).filter(move |(_, throw)| **throw == sign).map(|(&ant, _)| ant)
        };
        for loser in throwers_of(winning.prey()) {
            let grave = self.state.spots[loser.index()];
            let defeats_before = self.defeats.len();
            for winner in throwers_of(winning) {
                if self.are_rivals(winner, loser) {
                    self.defeats.push(Defeat { tick, winner, loser, grave });
                }
            }
            if self.defeats.len() > defeats_before {
                if self.census.told > 0 && self.state.lives[loser.index()].hooks.destroy {
                    self.state.untold.push(loser);
                }
                self.remove(loser);
            }
        }
    }

    /// After a tie among native ants, whether every later round is certain to tie too.
    ///
    /// A round is a certain tie only if all must show one sign, or if three must each show their own.
    fn must_tie_forever(&self, ring: &[Ant], throws: &[Throw]) -> bool {
        if self.census.tactical == 0 || ring.iter().any(|&ant| self.chooses_throws(ant)) {
            return false;
        }
        let mut habits = ring.iter().map(|&ant| self.kind(ant).throws);
        if throws.iter().all(|&throw| throw == throws[0]) {
            let repeats = |habit| matches!(habit, Throws::Always(_) | Throws::Copy);
            return habits.clone().all(repeats) || habits.all(|habit| habit == Throws::Beat);
        }
        let fixed_sign = |habit| if let Throws::Always(sign) = habit { Some(sign) } else { None };
        Throw::shown(habits.filter_map(fixed_sign)) == 0b111
    }
}
