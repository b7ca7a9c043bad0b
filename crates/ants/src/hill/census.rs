//! How many living ants are not plain, and in what way. The accelerators' preconditions ask.

use super::{Ant, Anthill, Moves, Throws};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Census {
    /// Those whose script has a say in the run.
    pub scripted: usize,
    /// Those whose kind does not wander.
    pub steered: usize,
    /// Those whose kind does not throw at random against everyone.
    pub tactical: usize,
    /// Those who are told of a loss.
    pub told: usize,
}

impl Census {
    pub fn add(&mut self, other: Self) {
        self.scripted += other.scripted;
        self.steered += other.steered;
        self.tactical += other.tactical;
        self.told += other.told;
    }

    pub fn remove(&mut self, other: Self) {
        self.scripted -= other.scripted;
        self.steered -= other.steered;
        self.tactical -= other.tactical;
        self.told -= other.told;
    }

    /// Whether every ant steps at random, whatever the others do.
    #[inline(always)]
    pub fn all_wander(&self) -> bool {
        self.scripted == 0 && self.steered == 0
    }
}

impl Anthill {
    /// What one ant adds to the census.
    #[inline]
    pub(super) fn census_of(&self, ant: Ant) -> Census {
        let hooks = self.state.lives[ant.index()].hooks;
        let kind = self.kind(ant);
        Census {
            scripted: hooks.decide().into(),
            steered: (kind.moves != Moves::Wander).into(),
            tactical: (kind.throws != Throws::Random || !kind.fights_own).into(),
            told: hooks.destroy.into(),
        }
    }

    pub(super) fn take_census(&mut self) {
        let mut census = Census::default();
        self.living().for_each(|ant| census.add(self.census_of(ant)));
        self.census = census;
    }

    /// Whether a run may [pause](super::Pause) to ask for a script's choice.
    pub fn is_scripted(&self) -> bool {
        self.census.scripted > 0
    }
}
