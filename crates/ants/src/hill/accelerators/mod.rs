//! Quicker ways to do what [the plain stepper](super::tick) does.
//!
//! | | Precondition | Against the plain stepper |
//! |---|---|---|
//! | [`walk`] | `may_walk_freely` | the same draws |
//! | [`calm`] | `may_be_calm` | the same distribution |
//! | [`loners`] | `has_loners` | the same distribution |
//!
//! So when the last two fire, and how they draw, is part of what a seed means, and cannot change.

mod calm;
mod loners;
mod walk;

pub(crate) use self::calm::Calm;
pub(crate) use self::loners::Loners;
use super::tick::Cursor;
use super::{Ant, Anthill, field::STAY};

impl Anthill {
    /// Begins a tick, or takes up to `max_ticks` calm ones whole. Returns how many loners moved.
    #[inline(always)]
    pub(super) fn begin_tick_quickly(&mut self, max_ticks: u64) -> u64 {
        if self.has_loners() {
            let moved = self.move_loners();
            self.open_tick();
            return moved;
        }
        self.list_the_living();
        if !(self.may_be_calm() && self.walk_calmly(max_ticks)) {
            self.begin_tick();
        }
        0
    }

    /// Whether this tick is a calm one that is being taken turn by turn.
    #[inline(always)]
    pub(super) fn is_in_slow_calm(&self) -> bool {
        !self.state.ways.is_empty() && self.state.roster.is_empty()
    }

    /// Begins the same tick, but takes back the steps that an accelerator made. They become the
    /// directions of ordinary turns, at the head of the order.
    pub(super) fn begin_tick_slowly(&mut self) {
        let before: Vec<_> =
            self.living().map(|ant| (ant, self.state.spots[ant.index()])).collect();
        let turns_before = self.state.turns;
        self.begin_tick_quickly(1);
        self.record_loners();
        let was_calm = self.state.cursor.is_none();
        let mut walkers: Vec<Ant> = Vec::new();
        let mut ways = Vec::new();
        let shape = self.field.shape;
        for (ant, from) in before {
            let to = self.state.spots[ant.index()];
            if was_calm || to != from {
                let leads_there =
                    |&way: &u8| shape.step(shape.place(from), way.into()) == Some(shape.place(to));
                walkers.push(ant);
                ways.push((0..shape.neighbors as u8).find(leads_there).unwrap_or(STAY));
                self.relocate(ant, from);
            }
        }
        let state = &mut self.state;
        state.turns = turns_before;
        state.ways.splice(0..0, ways);
        if was_calm {
            // Only an ant that is born in this tick could need these directions.
            let directions = virants_jobs::Stream::new(state.stream.word_at(u64::MAX / 2));
            state.cursor = Some(Cursor::new(directions));
        } else {
            state.order.splice(0..0, walkers);
        }
    }
}
