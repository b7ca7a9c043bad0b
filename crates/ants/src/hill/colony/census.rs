//! How many living ants are not plain, and in what way. The accelerators' preconditions ask.

use crate::{Hooks, Kind, Moves, Throws};

/// From this sight on, a look at every cell is slower than a search of the quadtree.
pub(crate) const FAR_SIGHT: u32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Census {
    /// Those whose script has a say in the run.
    pub scripted: usize,
    /// Those whose kind does not wander.
    pub steered: usize,
    /// Those that hunt or flee with a [far sight](FAR_SIGHT).
    pub far_sighted: usize,
    /// Those whose kind does not throw at random against everyone.
    pub tactical: usize,
    /// Those who are told of a loss.
    pub told: usize,
}

impl Census {
    /// That of one ant.
    #[inline]
    pub fn of(kind: &Kind, hooks: Hooks) -> Self {
        Self {
            scripted: hooks.decide().into(),
            steered: (kind.moves != Moves::Wander).into(),
            far_sighted: (matches!(kind.moves, Moves::Hunt | Moves::Flee)
                && kind.sight >= FAR_SIGHT)
                .into(),
            tactical: (kind.throws != Throws::Random || !kind.fights_own).into(),
            told: hooks.destroy.into(),
        }
    }

    pub fn add(&mut self, other: Self) {
        self.scripted += other.scripted;
        self.steered += other.steered;
        self.far_sighted += other.far_sighted;
        self.tactical += other.tactical;
        self.told += other.told;
    }

    pub fn remove(&mut self, other: Self) {
        self.scripted -= other.scripted;
        self.steered -= other.steered;
        self.far_sighted -= other.far_sighted;
        self.tactical -= other.tactical;
        self.told -= other.told;
    }

    #[inline(always)]
    pub fn all_are_plain(&self) -> bool {
        *self == Self::default()
    }

    /// Whether a script is called in a run.
    pub fn has_scripts(&self) -> bool {
        self.scripted > 0 || self.told > 0
    }

    /// Whether every ant steps at random, whatever the others do.
    #[inline(always)]
    pub fn all_wander(&self) -> bool {
        self.scripted == 0 && self.steered == 0
    }
}
