//! The second half of a turn: rock, scissors, paper.

use arrayvec::ArrayVec;

use super::pause::Pause;
use super::round::{brawl, duel};
use crate::hill::colony::{Ants, Colony};
use crate::{Ant, Fights, Throw, Throws};

/// One ant's fighting in one turn. It is a value so that it can wait for a scripted throw.
#[derive(Clone, Debug)]
pub(crate) struct Fight {
    actor: Ant,
    /// Neighbors not yet met.
    waiting: ArrayVec<Ant, 8>,
    /// Those now throwing, and what the first of them have thrown in this round.
    ring: ArrayVec<Ant, 9>,
    throws: ArrayVec<Throw, 9>,
    ties: u32,
}

/// The neighbors that an ant would fight.
#[inline]
pub(crate) fn rivals_around(colony: &Colony, ant: Ant) -> ArrayVec<Ant, 8> {
    let neighbors = colony.position(ant).map(|place| colony.field.ants_around(place));
    let mut rivals = neighbors.unwrap_or_default();
    rivals.retain(|other| colony.ants.are_rivals(ant, *other));
    rivals
}

impl Fight {
    /// `None` if the ant has nobody to fight.
    #[inline]
    pub fn begin(colony: &Colony, actor: Ant) -> Option<Self> {
        let waiting = rivals_around(colony, actor);
        if waiting.is_empty() {
            return None;
        }
        Some(Self { actor, waiting, ring: ArrayVec::new(), throws: ArrayVec::new(), ties: 0 })
    }

    /// Fights to the end, or until a script must throw.
    pub fn go_on(&mut self, colony: &mut Colony) -> Option<Pause> {
        loop {
            if self.ring.is_empty() {
                if self.waiting.is_empty() || !colony.ants.is_alive(self.actor) {
                    return None;
                }
                self.fill_ring(colony);
            }
            while let Some(&ant) = self.ring.get(self.throws.len()) {
                if colony.ants.hooks(ant).throws {
                    return Some(Pause::Throw(ant, self.opponents(&colony.ants, ant)));
                }
                self.throws.push(self.native_throw(colony, ant));
            }
            self.play_round(colony);
        }
    }

    /// Takes the throw that a script was asked for.
    #[inline]
    pub fn answer(&mut self, throw: Throw) {
        if self.throws.len() < self.ring.len() {
            self.throws.push(throw);
        }
    }

    fn fill_ring(&mut self, colony: &mut Colony) {
        self.ties = 0;
        self.ring.push(self.actor);
        match colony.settings.fights {
            Fights::Pair if self.waiting.len() > 1 => {
                let next = colony.stream.below(self.waiting.len());
                self.ring.push(self.waiting.swap_remove(next));
            }
            _ => self.ring.extend(self.waiting.drain(..)),
        }
    }

    /// Those in the ring whom an ant throws against.
    #[inline]
    fn opponents(&self, ants: &Ants, ant: Ant) -> ArrayVec<Ant, 8> {
        self.ring.iter().copied().filter(|&other| ants.are_rivals(ant, other)).collect()
    }

    #[inline]
    fn native_throw(&self, colony: &mut Colony, ant: Ant) -> Throw {
        let ants = &colony.ants;
        let habit = if ants.census.tactical == 0 { Throws::Random } else { ants.kind(ant).throws };
        let chosen = match habit {
            Throws::Random => None,
            Throws::Always(sign) => Some(sign),
            Throws::Weighted(weights) => Some(Throw::draw_weighted(weights, &mut colony.stream)),
            Throws::Copy => self.opponents_sign(colony, ant),
            Throws::Beat => self.opponents_sign(colony, ant).map(Throw::predator),
        };
        chosen.unwrap_or_else(|| Throw::draw(&mut colony.stream))
    }

    /// The last sign of one opponent, drawn at random.
    fn opponents_sign(&self, colony: &mut Colony, ant: Ant) -> Option<Throw> {
        let opponent = colony.pick(&self.opponents(&colony.ants, ant))?;
        colony.log.last_sign(opponent)
    }

    /// The ring is emptied if its fight is over.
    fn play_round(&mut self, colony: &mut Colony) {
        let is_won = match (&self.ring[..], &self.throws[..]) {
            (&[one, other], &[first, second]) => duel(colony, [one, other], [first, second]),
            (ring, throws) => brawl(colony, ring, throws),
        };
        let is_over = if is_won {
            self.ties = 0;
            self.ring.retain(|ant| colony.ants.is_alive(*ant));
            !self.ring.iter().any(|&ant| colony.ants.are_rivals(self.ring[0], ant))
        } else {
            self.ties += 1;
            self.ties == colony.settings.max_ties || self.must_tie_forever(&colony.ants)
        };
        self.throws.clear();
        if is_over {
            self.ring.clear();
        }
    }

    /// After a tie among native ants, whether every later round is certain to tie too.
    ///
    /// A round is a certain tie only if all must show one sign, or if three must each show their own.
    fn must_tie_forever(&self, ants: &Ants) -> bool {
        if ants.census.tactical == 0 || self.ring.iter().any(|&ant| ants.hooks(ant).throws) {
            return false;
        }
        let mut habits = self.ring.iter().map(|&ant| ants.kind(ant).throws);
        if self.throws.iter().all(|&throw| throw == self.throws[0]) {
            let repeats = |habit| matches!(habit, Throws::Always(_) | Throws::Copy);
            return habits.clone().all(repeats) || habits.all(|habit| habit == Throws::Beat);
        }
        Throw::shown(habits.filter_map(Throws::fixed_sign)) == 0b111
    }
}
