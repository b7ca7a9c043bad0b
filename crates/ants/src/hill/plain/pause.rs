//! The points at which a run comes back to its caller.

use arrayvec::ArrayVec;

use crate::{Ant, Place};

/// Why [`Anthill::proceed`](crate::Anthill::proceed) returned. The hill is whole at each of these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The work is finished.
    Done,
    /// A few milliseconds have been spent; call again to go on.
    Breath,
    /// Call [`Anthill::answer_move`](crate::Anthill::answer_move) with one of these free cells, or the ant's own.
    Move(Ant, ArrayVec<Place, 8>),
    /// Call [`Anthill::answer_throw`](crate::Anthill::answer_throw) with the ant's throw against these opponents.
    Throw(Ant, ArrayVec<Ant, 8>),
    /// Have a scripted ant do this itself, and go on. It may change the hill, but not tick it.
    Duty(Ant, Duty),
}

/// One of the exercise's functions of an ant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Duty {
    Move,
    Play,
    Destroy,
}
