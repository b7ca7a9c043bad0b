//! Where a search's nodes and time went.

use std::time::Duration;

/// A kind of work. `docs/solver.md` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Looking ahead, to choose the first question.
    Guess,
    /// Joining an outline's lemmas.
    Join,
    /// Expanding them, by sketches.
    Expand,
    /// Proving its leaves.
    Leaves,
    /// The two-sided search, on a patterned board.
    Rival,
    /// A question that is too small for an outline.
    Race,
    /// The search of the real game, where the move limit binds.
    Literal,
}

impl Activity {
    /// All of them.
    pub const ALL: [Self; 7] = [
        Self::Guess,
        Self::Join,
        Self::Expand,
        Self::Leaves,
        Self::Rival,
        Self::Race,
        Self::Literal,
    ];

    /// The name that users see.
    pub fn name(self) -> &'static str {
        ["guess", "join", "expand", "leaves", "rival", "race", "literal"][self as usize]
    }
}

/// What some work took. The time is that of all threads together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Spent {
    pub nodes: u64,
    pub time: Duration,
}

/// What a search did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statistics {
    by_activity: [Spent; Activity::ALL.len()],
    /// Those of all the nodes that the shallow search took.
    pub shallow_nodes: u64,
    /// The questions that were proved.
    pub proved_questions: u64,
    /// Those that were given up, since the belief was wrong.
    pub failed_questions: u64,
    /// The nodes of their outlines.
    pub failed_nodes: u64,
    /// The most lemmas that were held at once.
    pub peak_lemmas: usize,
}

impl Statistics {
    /// What one kind of work took.
    pub fn spent(&self, activity: Activity) -> Spent {
        self.by_activity[activity as usize]
    }

    pub(crate) fn charge(&mut self, activity: Activity, more: Spent) {
        let spent = &mut self.by_activity[activity as usize];
        spent.nodes += more.nodes;
        spent.time += more.time;
    }

    /// Adds what another thread did on the same questions.
    pub(crate) fn merge(&mut self, other: &Self) {
        Activity::ALL.into_iter().for_each(|activity| self.charge(activity, other.spent(activity)));
        self.shallow_nodes += other.shallow_nodes;
    }
}
