//! Quicker ways to do what [the plain tick](super::plain) does. Each is called once, from here.
//!
//! | | Helps | Against the plain tick |
//! |---|---|---|
//! | [`walk`] | Any ant that wanders | The same draws |
//! | [`calm`] | A few ants far apart | The same distribution |
//! | [`loners`] | Many ants, thinly spread | The same distribution |
//!
//! So when the last two fire, and how they draw, is part of what a seed means, and cannot change.

mod calm;
mod loners;
mod walk;

use virants_jobs::Stream;

pub(crate) use self::calm::Calm;
pub(crate) use self::loners::Loners;
pub(crate) use self::walk::MOST_TURNS;
use super::colony::Colony;
use super::field::{STAY, Spot};
use super::plain::{Cursor, Pause, Stage, Tick, Turn};
use crate::Ant;

#[derive(Clone, Debug, Default)]
pub(crate) struct Accelerators {
    pub calm: Calm,
    pub loners: Loners,
}

impl Accelerators {
    /// Begins a tick, or takes up to `max_ticks` calm ones whole. Returns how many loners moved.
    #[inline(always)]
    pub fn begin_tick(&mut self, colony: &mut Colony, tick: &mut Tick, max_ticks: u64) -> u64 {
        if Loners::apply_to(colony) {
            return self.loners.begin_tick(colony, tick);
        }
        self.loners.stand_down(colony, tick);
        tick.forget_the_dead(colony);
        if !(self.calm.applies_to(colony) && self.calm.take_ticks(colony, &tick.order, max_ticks)) {
            tick.begin(colony);
        }
        0
    }

    /// Takes turns up to the end of one that needed the plain tick, or to a pause in it.
    #[inline(always)]
    pub fn take_turns(colony: &mut Colony, tick: &mut Tick, turn: &mut Turn) -> Option<Pause> {
        let mut cursor = tick.cursor?;
        if walk::applies_to(colony, tick, &cursor) {
            cursor = walk::take_turns(colony, tick, cursor);
            if cursor.stage == Stage::Begin {
                tick.go_to(cursor);
                return None;
            }
        }
        tick.go_to(cursor);
        tick.take_turn(colony, turn)
    }

    /// Begins the same tick, for a caller who wants to see each turn. The steps that an accelerator
    /// made are taken back, and become the directions of plain turns at the head of the order.
    pub fn begin_tick_for_plain_turns(&mut self, colony: &mut Colony, tick: &mut Tick) {
        let living = self.everyone(tick).iter().filter(|&&ant| colony.ants.is_alive(ant));
        let before: Vec<(Ant, Spot)> =
            living.map(|&ant| (ant, colony.ants.spots[ant.index()])).collect();
        let turns_before = colony.turns;
        self.begin_tick(colony, tick, 1);
        self.loners.report(colony);
        colony.turns = turns_before;

        let was_calm = tick.cursor.is_none();
        let shape = colony.field.shape;
        let mut walkers = Vec::new();
        let mut ways = Vec::new();
        for (ant, from) in before {
            let to = colony.ants.spots[ant.index()];
            if was_calm || to != from {
                let leads_there =
                    |&way: &u8| shape.step(shape.place(from), way.into()) == Some(shape.place(to));
                walkers.push(ant);
                ways.push((0..shape.neighbors as u8).find(leads_there).unwrap_or(STAY));
                colony.relocate(ant, from);
            }
        }
        tick.ways.splice(0..0, ways);
        if was_calm {
            tick.are_ways_clear = true;
            // Only an ant that is born in this tick could need these directions.
            tick.cursor = Some(Cursor::new(Stream::new(colony.stream.word_at(u64::MAX / 2))));
        } else {
            tick.order.splice(0..0, walkers);
        }
    }

    /// The living, and some who died lately, in the order that the last tick left.
    pub fn everyone<'a>(&'a self, tick: &'a Tick) -> &'a [Ant] {
        if self.loners.roster.is_empty() { &tick.order } else { &self.loners.roster }
    }
}
