//! A turn: an ant moves, and then fights. It goes by stages, so that it can wait for a script.

use serde::{Deserialize, Serialize};

use super::fight::Fight;
use super::moves::{Heading, native_move};
use super::pause::{Duty, Pause};
use crate::Ant;
use crate::hill::colony::Colony;

/// What comes next in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stage {
    Begin,
    Move,
    Fight,
    End,
}

/// What a turn keeps across its pauses. If it is lost, a fight starts over.
#[derive(Clone, Debug, Default)]
pub(crate) struct Turn {
    pub fight: Option<Fight>,
    /// The most ants that there have been in it.
    crowd: usize,
}

impl Turn {
    /// Goes from a stage to the end, or to a pause. `stage` is then where to go on.
    #[inline]
    pub fn take(
        &mut self,
        colony: &mut Colony,
        ant: Ant,
        heading: Heading,
        stage: &mut Stage,
    ) -> Option<Pause> {
        let is_alive = colony.ants.is_alive(ant);
        let does_own_turn = is_alive && colony.ants.hooks(ant).turn;
        self.crowd = self.crowd.max(colony.ants.population);
        if *stage == Stage::Begin {
            colony.turns += u64::from(is_alive);
            *stage = Stage::Move;
        }
        if *stage == Stage::Move && is_alive {
            if does_own_turn {
                *stage = Stage::Fight;
                return Some(Pause::Duty(ant, Duty::Move));
            }
            if let Some(question) = take_move(colony, ant, Some(heading)) {
                return Some(question);
            }
            *stage = Stage::Fight;
        }
        if *stage == Stage::Fight {
            if does_own_turn {
                *stage = Stage::End;
                return Some(Pause::Duty(ant, Duty::Play));
            }
            return self.take_fights(colony, ant);
        }
        None
    }

    /// Has an ant fight its neighbors, or asks what a script throws.
    #[inline]
    pub fn take_fights(&mut self, colony: &mut Colony, ant: Ant) -> Option<Pause> {
        if self.fight.is_none() {
            self.fight = Fight::begin(colony, ant);
        }
        let question = self.fight.as_mut()?.go_on(colony);
        if question.is_none() {
            self.fight = None;
        }
        question
    }

    /// Gets ready for the next turn, and tells whether this one has left a winner.
    #[inline]
    pub fn finish(&mut self, colony: &Colony) -> bool {
        std::mem::take(&mut self.crowd) > 1 && colony.ants.population == 1
    }
}

/// Moves an ant, or asks where its script wants it.
#[inline]
pub(crate) fn take_move(colony: &mut Colony, ant: Ant, heading: Option<Heading>) -> Option<Pause> {
    let from = colony.position(ant)?;
    if colony.ants.hooks(ant).moves {
        let free = colony.field.free_around(from);
        return (!free.is_empty()).then_some(Pause::Move(ant, free));
    }
    let to = native_move(colony, ant, from, heading);
    colony.relocate(ant, colony.field.shape.spot(to));
    None
}
