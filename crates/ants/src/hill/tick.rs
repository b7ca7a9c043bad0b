//! A tick, plainly: every living ant moves and then fights, in a fresh random order.
//!
//! This is the definition. A turn goes by stages, so that it can wait for a script at any of them.

use serde::{Deserialize, Serialize};
use virants_jobs::Stream;
use virants_simd::prefetch;

use super::{Ant, Anthill, Duty, Pause, Work};
use crate::memory::AHEAD;

/// The directions in one word, at 4 bits each.
pub(super) const BLOCK: usize = 16;

/// How far an unfinished tick has come. Those before `next` in the order have had their turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cursor {
    pub next: usize,
    pub stage: Stage,
    /// Holds the first direction of each turn, by its place in the order.
    directions: Stream,
}

/// What comes next in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stage {
    Begin,
    Move,
    Fight,
    End,
}

impl Cursor {
    pub(super) fn new(directions: Stream) -> Self {
        Self { next: 0, stage: Stage::Begin, directions }
    }

    #[inline(always)]
    pub(super) fn at(self, next: usize, stage: Stage) -> Self {
        Self { next, stage, ..self }
    }

    /// The directions from a turn to the end of its block.
    #[inline(always)]
    pub(super) fn word(&self, turn: usize) -> u64 {
        self.directions.word_at((turn / BLOCK) as u64) >> (4 * (turn % BLOCK))
    }
}

impl Anthill {
    /// Puts the living in a fresh random order.
    #[inline(always)]
    pub(super) fn begin_tick(&mut self) {
        shuffle(&mut self.state.order, &mut self.state.stream);
        self.open_tick();
    }

    /// Begins a tick whose order is settled.
    #[inline(always)]
    pub(super) fn open_tick(&mut self) {
        self.state.tick += 1;
        self.state.cursor = Some(Cursor::new(Stream::new(self.state.stream.word())));
    }

    /// Takes the turn at the cursor to its end, or to a pause for a script.
    #[inline]
    pub(super) fn take_turn(&mut self, cursor: &mut Cursor, work: &mut Work) -> Option<Pause> {
        let ant = self.state.order[cursor.next];
        let does_own_turn = self.is_scripted() && self.state.lives[ant.index()].hooks.turn;
        work.crowd = work.crowd.max(self.population);
        if cursor.stage == Stage::Begin {
            self.state.turns += u64::from(self.is_alive(ant));
            cursor.stage = Stage::Move;
        }
        if cursor.stage == Stage::Move && self.is_alive(ant) {
            if does_own_turn {
                cursor.stage = Stage::Fight;
                return Some(Pause::Duty(ant, Duty::Move));
            }
            if let Some(question) = self.take_move(ant, Some(self.direction(cursor))) {
                return Some(question);
            }
            cursor.stage = Stage::Fight;
        }
        if cursor.stage == Stage::Fight {
            if does_own_turn && self.is_alive(ant) {
                cursor.stage = Stage::End;
                return Some(Pause::Duty(ant, Duty::Play));
            }
            if let Some(question) = self.take_fights(ant, work) {
                return Some(question);
            }
        }
        // The last fight ends the tick there and then.
        let is_decided = std::mem::take(&mut work.crowd) > 1 && self.population == 1;
        cursor.next = if is_decided { self.state.order.len() } else { cursor.next + 1 };
        cursor.stage = Stage::Begin;
        None
    }

    /// Moves an ant, or asks where its script wants it.
    #[inline]
    pub(super) fn take_move(&mut self, ant: Ant, direction: Option<u8>) -> Option<Pause> {
        let from = self.position(ant)?;
        if self.is_scripted() && self.state.lives[ant.index()].hooks.moves {
            let free = self.field.free_around(from);
            return (!free.is_empty()).then_some(Pause::Move(ant, free));
        }
        let to = self.native_move(ant, from, direction);
        self.relocate(ant, self.field.shape.spot(to));
        None
    }

    /// Has an ant fight its neighbors, or asks what a script throws.
    #[inline]
    pub(super) fn take_fights(&mut self, ant: Ant, work: &mut Work) -> Option<Pause> {
        if work.fight.is_none() {
            work.fight = self.begin_fight(ant);
        }
        let fight = work.fight.as_mut()?;
        let Some(thrower) = self.fight(fight) else {
            work.fight = None;
            return None;
        };
        Some(Pause::Throw(thrower, self.opponents(thrower, &fight.ring)))
    }

    /// The direction that the ant at the cursor tries first, if it wanders.
    #[inline]
    fn direction(&self, cursor: &Cursor) -> u8 {
        let drawn = self.state.ways.get(cursor.next).copied();
        let directions = self.state.settings.neighbors as u8;
        drawn.unwrap_or_else(|| cursor.word(cursor.next) as u8 & (directions - 1))
    }

    /// Keeps the cursor, or ends the tick if everyone has had a turn.
    #[inline(always)]
    pub(super) fn keep(&mut self, cursor: Cursor) {
        if cursor.next < self.state.order.len() {
            self.state.cursor = Some(cursor);
        } else {
            self.end_tick();
        }
    }

    /// Forgets what only this tick needed, so that hills are equal however they were stepped.
    #[inline(always)]
    pub(super) fn end_tick(&mut self) {
        self.state.cursor = None;
        self.state.ways.clear();
        if !self.state.roster.is_empty() {
            self.state.order.clear();
        }
    }

    /// Has the ants that were born since there were `births` in all wait for the next tick.
    pub(super) fn excuse_newborn(&mut self, births: usize) {
        let state = &mut self.state;
        let Some(cursor) = &mut state.cursor else { return };
        let waiting = &mut state.order[cursor.next..];
        let newborn = waiting[1..].iter().rev().take_while(|ant| ant.index() >= births).count();
        waiting.rotate_right(newborn);
        if cursor.next < state.ways.len() {
            state.ways.splice(cursor.next..cursor.next, vec![0; newborn]);
        }
        cursor.next += newborn;
    }

    /// Leaves only the living in the order.
    #[inline(always)]
    pub(super) fn list_the_living(&mut self) {
        if !self.state.roster.is_empty() {
            self.drop_roster();
        }
        if self.state.order.len() > self.population {
            // With no branch, the loads for many ants overlap.
            let mut kept = 0;
            for at in 0..self.state.order.len() {
                let ant = self.state.order[at];
                self.state.order[kept] = ant;
                kept += usize::from(self.is_alive(ant));
            }
            self.state.order.truncate(kept);
        }
    }
}

/// Fisher and Yates's shuffle. While the bounds are small, one word gives three places.
#[inline(always)]
pub(super) fn shuffle<T>(order: &mut [T], source: &mut Stream) {
    // A copy of the stream can stay in a register.
    let (mut stream, mut last) = (*source, 1);
    while last + 3 <= order.len().min(1 << 16) {
        for other in stream.below_each([last + 1, last + 2, last + 3]) {
            order.swap(last, other);
            last += 1;
        }
    }
    for last in last..order.len() {
        prefetch(order, Stream::scale(stream.word_at(AHEAD as u64), last + AHEAD + 1));
        order.swap(last, stream.below(last + 1));
    }
    *source = stream;
}
