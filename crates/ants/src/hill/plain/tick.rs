//! A tick: every living ant has a turn, in a fresh random order.

use serde::{Deserialize, Serialize};
use virants_jobs::Stream;
use virants_simd::prefetch;

use super::moves::Heading;
use super::pause::Pause;
use super::turn::{Stage, Turn};
use crate::Ant;
use crate::hill::colony::{Colony, keep_the_living};
use crate::memory::AHEAD;

/// The directions in one word, at 4 bits each.
pub(crate) const BLOCK: usize = 16;

/// Whose turn it is.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tick {
    /// Those who have a turn in this tick, or had one in the last. Some may have died since.
    pub order: Vec<Ant>,
    /// `None` between two ticks.
    pub cursor: Option<Cursor>,
    /// Directions that were given beforehand, for the first turns of this tick.
    pub ways: Vec<u8>,
    /// Whether those are known to lead to free cells.
    pub are_ways_clear: bool,
}

/// How far a tick has come. Those before `next` in the order have had their turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cursor {
    pub next: usize,
    pub stage: Stage,
    /// Holds the first direction of each turn, by its place in the order.
    directions: Stream,
}

impl Cursor {
    pub fn new(directions: Stream) -> Self {
        Self { next: 0, stage: Stage::Begin, directions }
    }

    #[inline(always)]
    pub fn at(self, next: usize, stage: Stage) -> Self {
        Self { next, stage, ..self }
    }

    /// The directions from a turn to the end of its block.
    #[inline(always)]
    pub fn word(&self, turn: usize) -> u64 {
        self.directions.word_at((turn / BLOCK) as u64) >> (4 * (turn % BLOCK))
    }
}

impl Tick {
    /// Leaves only the living in the order.
    #[inline(always)]
    pub fn forget_the_dead(&mut self, colony: &Colony) {
        if self.order.len() > colony.ants.population {
            keep_the_living(&mut self.order, &colony.ants.spots);
        }
    }

    /// Begins one, in a fresh random order.
    #[inline(always)]
    pub fn begin(&mut self, colony: &mut Colony) {
        shuffle(&mut self.order, &mut colony.stream);
        self.begin_in_order(colony);
    }

    /// Begins one, in the order as it stands.
    #[inline(always)]
    pub fn begin_in_order(&mut self, colony: &mut Colony) {
        colony.tick += 1;
        self.cursor = Some(Cursor::new(Stream::new(colony.stream.word())));
    }

    /// Takes the next turn to its end, or to a pause for a script.
    #[inline]
    pub fn take_turn(&mut self, colony: &mut Colony, turn: &mut Turn) -> Option<Pause> {
        let cursor = self.cursor?;
        let ant = self.order[cursor.next];
        let heading = self.heading(&cursor, colony);
        let mut stage = cursor.stage;
        if let Some(pause) = turn.take(colony, ant, heading, &mut stage) {
            self.go_to(cursor.at(cursor.next, stage));
            return Some(pause);
        }
        // The last fight ends the tick there and then.
        let next = if turn.finish(colony) { self.order.len() } else { cursor.next + 1 };
        self.go_to(cursor.at(next, Stage::Begin));
        None
    }

    /// The direction that the ant at the cursor tries first, if it wanders.
    #[inline]
    fn heading(&self, cursor: &Cursor, colony: &Colony) -> Heading {
        let drawn = cursor.word(cursor.next) as u8 & (colony.settings.neighbors as u8 - 1);
        let direction = self.ways.get(cursor.next).copied().unwrap_or(drawn);
        Heading { direction, is_clear: self.are_ways_clear }
    }

    /// Moves the cursor, and ends the tick if everyone has had a turn.
    #[inline(always)]
    pub fn go_to(&mut self, cursor: Cursor) {
        if cursor.next < self.order.len() {
            self.cursor = Some(cursor);
        } else {
            self.cursor = None;
            self.ways.clear();
            self.are_ways_clear = false;
        }
    }

    /// Moves the cursor to the next living ant.
    pub fn skip_the_dead(&mut self, colony: &Colony) {
        let Some(cursor) = self.cursor else { return };
        let waiting = self.order[cursor.next..].iter();
        match waiting.take_while(|&&ant| !colony.ants.is_alive(ant)).count() {
            0 => self.go_to(cursor),
            dead => self.go_to(cursor.at(cursor.next + dead, Stage::Begin)),
        }
    }

    /// Has the ants that were born since there were `births` in all wait for the next tick.
    pub fn excuse_newborn(&mut self, births: usize) {
        let Some(cursor) = &mut self.cursor else { return };
        let waiting = &mut self.order[cursor.next..];
        let newborn = waiting[1..].iter().rev().take_while(|ant| ant.index() >= births).count();
        waiting.rotate_right(newborn);
        if cursor.next < self.ways.len() {
            self.ways.splice(cursor.next..cursor.next, vec![0; newborn]);
        }
        cursor.next += newborn;
    }
}

/// Fisher and Yates's shuffle. While the bounds are small, one word gives three places.
#[inline(always)]
pub(crate) fn shuffle<T>(order: &mut [T], source: &mut Stream) {
    // A copy of the stream can stay in a register.
    let mut stream = *source;
    let mut last = 1;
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
