//! One ant, and what is remembered of it.

use serde::{Deserialize, Serialize};

/// One ant for all time: its place in the order of births. Its number, in contrast, may be drawn
/// again once it is dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ant(pub u32);

impl Ant {
    /// Its index in [`Anthill::lives`](super::Anthill::lives).
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What the caller does for a scripted ant, at a [`Pause`](super::Pause).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hooks {
    /// It chooses its cell.
    pub moves: bool,
    /// It chooses its throws.
    pub throws: bool,
    /// It does its own moving and playing.
    pub turn: bool,
    /// It is told when it has lost.
    pub destroy: bool,
}

impl Hooks {
    /// Whether any of them has a say in the run.
    pub(crate) fn decide(self) -> bool {
        self.moves || self.throws || self.turn
    }
}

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

/// The spot where an ant died, for pictures. Version 1 did not keep it, so it takes no part in equality.
#[derive(Clone, Copy, Debug, Default, Eq, Serialize, Deserialize)]
pub(super) struct Grave(pub u32);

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
