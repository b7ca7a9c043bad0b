//! Every ant that a colony has had. Each list is in the order of birth.

use super::census::Census;
use crate::hill::ant::Grave;
use crate::hill::error::MAX_KINDS;
use crate::hill::field::{NOWHERE, Spot};
use crate::{Ant, Death, HillError, Hooks, Kind, KindNumber, Life};

/// The dead stay on the roll until they are one part in this many.
const DEAD_PARTS: usize = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Ants {
    /// In the order in which they came to the hill.
    pub kinds: Vec<Kind>,
    pub kind_of: Vec<KindNumber>,
    /// Where each ant is; `NOWHERE` for the dead.
    pub spots: Vec<Spot>,
    pub lives: Vec<Life>,
    /// Losers whose [`Hooks::destroy`] is still to be called.
    pub untold: Vec<Ant>,
    /// Those that are not yet [written](Self::record_defeats) in `lives`.
    pub defeats: Vec<Defeat>,
    pub population: usize,
    pub census: Census,
    /// The tick of the latest birth or death.
    pub last_change: u64,
    /// The living, and some who died lately.
    roll: Vec<Ant>,
}

/// One ant beaten by another. In a group, there is one for each winner and each loser.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Defeat {
    pub tick: u64,
    pub winner: Ant,
    pub loser: Ant,
    pub grave: Spot,
}

impl Ants {
    #[inline(always)]
    pub fn is_alive(&self, ant: Ant) -> bool {
        self.spots[ant.index()] != NOWHERE
    }

    #[inline(always)]
    pub fn living(&self) -> impl DoubleEndedIterator<Item = Ant> {
        self.roll.iter().copied().filter(|&ant| self.is_alive(ant))
    }

    #[inline(always)]
    pub fn kind_number(&self, ant: Ant) -> KindNumber {
        self.kind_of[ant.index()]
    }

    #[inline(always)]
    pub fn kind(&self, ant: Ant) -> &Kind {
        &self.kinds[self.kind_number(ant).index()]
    }

    /// Those of a living ant. Among native ants this reads nothing that is far in memory.
    #[inline(always)]
    pub fn hooks(&self, ant: Ant) -> Hooks {
        if self.census.has_scripts() { self.lives[ant.index()].hooks } else { Hooks::default() }
    }

    /// Whether two ants fight when they meet.
    #[inline(always)]
    pub fn are_rivals(&self, one: Ant, other: Ant) -> bool {
        one != other
            && (self.census.tactical == 0
                || self.kind_number(one) != self.kind_number(other)
                || self.kind(one).fights_own)
    }

    /// The kind of all living ants, if they have just one.
    pub fn last_kind(&self) -> Option<KindNumber> {
        let mut kinds = self.living().map(|ant| self.kind_number(ant));
        let first = kinds.next()?;
        // Kinds are mostly placed one after another, so the last ant is the likeliest to differ.
        kinds.rev().all(|kind| kind == first).then_some(first)
    }

    /// The number of a kind, which is added if it is new.
    pub fn enroll(&mut self, kind: &Kind) -> Result<KindNumber, HillError> {
        let kinds = &mut self.kinds;
        let place = kinds.iter().position(|other| other.name == kind.name).unwrap_or(kinds.len());
        match kinds.get(place) {
            Some(other) if other != kind => return Err(HillError::TwoKinds(kind.name.clone())),
            Some(_) => {}
            None if place == MAX_KINDS => return Err(HillError::TooManyKinds),
            None => kinds.push(kind.clone()),
        }
        Ok(KindNumber(place as u16))
    }

    #[inline(always)]
    pub fn push(&mut self, life: Life, kind: KindNumber, spot: Spot) -> Ant {
        let ant = Ant(self.lives.len() as u32);
        self.population += 1;
        self.census.add(Census::of(&self.kinds[kind.index()], life.hooks));
        self.last_change = life.born;
        self.lives.push(life);
        self.kind_of.push(kind);
        self.spots.push(spot);
        self.roll.push(ant);
        ant
    }

    /// Counts out an ant that has just been taken off the map.
    #[inline]
    pub fn strike_off(&mut self, ant: Ant, tick: u64) {
        self.population -= 1;
        self.last_change = tick;
        if !self.census.all_are_plain() {
            self.census.remove(Census::of(self.kind(ant), self.hooks(ant)));
        }
        if self.roll.len() - self.population > self.roll.len() / DEAD_PARTS {
            keep_the_living(&mut self.roll, &self.spots);
        }
    }

    /// Derives the figures and the roll from the lists.
    pub fn recount(&mut self) {
        self.roll = (0..self.lives.len() as u32).map(Ant).collect();
        keep_the_living(&mut self.roll, &self.spots);
        self.population = self.roll.len();
        self.census = Census::default();
        for &ant in &self.roll {
            self.census.add(Census::of(self.kind(ant), self.lives[ant.index()].hooks));
        }
        let last_change = |life: &Life| life.death.map_or(life.born, |death| death.tick);
        self.last_change = self.lives.iter().map(last_change).max().unwrap_or(0);
    }

    /// Lives lie far apart in memory, so it is quicker to write many defeats into them at once.
    #[inline]
    pub fn record_defeats(&mut self) {
        let lives = &mut self.lives;
        for Defeat { tick, winner, loser, grave } in self.defeats.drain(..) {
            lives[loser.index()].grave = Grave(grave);
            lives[winner.index()].wins += 1;
            lives[loser.index()].death.get_or_insert(Death { tick, killer: Some(winner) });
        }
    }

    /// The population of one kind, or of all, at the end of each tick from 0 to `now`.
    pub fn population_by_tick(&self, kind: Option<KindNumber>, now: u64) -> Vec<i64> {
        let mut counts = vec![0; now as usize + 1];
        let lives = self.lives.iter().zip(&self.kind_of);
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

/// Drops the dead from a list. With no branch, the loads for many ants overlap.
#[inline]
pub(crate) fn keep_the_living(ants: &mut Vec<Ant>, spots: &[Spot]) {
    let mut kept = 0;
    for at in 0..ants.len() {
        let ant = ants[at];
        ants[kept] = ant;
        kept += usize::from(spots[ant.index()] != NOWHERE);
    }
    ants.truncate(kept);
}
