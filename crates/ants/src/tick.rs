//! A tick: every living ant moves and fights, in a fresh random order.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use virants_jobs::Stream;

use crate::field::{NOWHERE, Shape};
use crate::fight::duel;
use crate::marks::{ANT, BORDER, FREE, Marks};
use crate::memory::{AHEAD, prefetch};
use crate::{Anthill, Neighbors, Pause, Work};

/// Turns between two breaths: about a millisecond of free walking, or 30 ms of fighting.
const TURNS_PER_BREATH: u64 = 1 << 18;

/// The directions in one word, at 4 bits each.
const BLOCK: usize = 16;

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
}

impl Cursor {
    /// The directions from a turn to the end of its block.
    #[inline(always)]
    fn word(&self, turn: usize) -> u64 {
        self.directions.word_at((turn / BLOCK) as u64) >> (4 * (turn % BLOCK))
    }
}

impl Anthill {
    pub(crate) fn finished_ticks(&self) -> u64 {
        self.state.tick - u64::from(self.state.cursor.is_some())
    }

    pub(crate) fn run_ticks(
        &mut self,
        until: u64,
        survivors: Option<usize>,
        work: &mut Work,
    ) -> Pause {
        // The inner loop does not keep these up to date.
        (self.free_spots, self.free_ids) = (None, None);
        // Fights that tie to the limit are most of the time in some runs, so rounds count too.
        let effort = |hill: &Self| hill.state.turns + hill.state.log.len() as u64;
        let mut breath = effort(self) + TURNS_PER_BREATH;
        while self.finished_ticks() < until {
            if effort(self) >= breath {
                return Pause::Breath;
            }
            if self.state.cursor.is_none() {
                if survivors.is_some_and(|survivors| self.population <= survivors) {
                    break;
                }
                if self.has_loners() {
                    // Their turns are quick, and each breath has to record where they all are.
                    breath += self.move_loners() * 31 / 32;
                } else {
                    self.list_the_living();
                    if self.walk_calmly(until - self.state.tick) {
                        continue;
                    }
                    shuffle(&mut self.state.order, &mut self.state.stream);
                }
                self.begin_tick();
            }
            if let Some(question) = self.take_turns(work) {
                return question;
            }
        }
        Pause::Done
    }

    #[inline(always)]
    fn list_the_living(&mut self) {
        if !self.state.roster.is_empty() {
            self.drop_roster();
        }
        if self.state.order.len() > self.population {
            // With no branch, the loads for many ants overlap.
            let (spots, order, mut kept) = (&self.state.spots, &mut self.state.order, 0);
            for at in 0..order.len() {
                order[kept] = order[at];
                kept += usize::from(spots[order[at].index()] != NOWHERE);
            }
            order.truncate(kept);
        }
    }

    #[inline(always)]
    fn begin_tick(&mut self) {
        let state = &mut self.state;
        let directions = Stream::new(state.stream.word());
        state.tick += 1;
        state.cursor = Some(Cursor { next: 0, stage: Stage::Begin, directions });
    }

    /// Goes on with the tick, up to its end, a question, or the end of one fight.
    #[inline(always)]
    fn take_turns(&mut self, work: &mut Work) -> Option<Pause> {
        let mut cursor = self.state.cursor.expect("a tick has begun");
        if cursor.stage == Stage::Begin {
            let walk = match (self.state.settings.neighbors, self.field.columns.is_some()) {
                (Neighbors::Four, false) => Self::walk_freely::<4, false>,
                (Neighbors::Four, true) => Self::walk_freely::<4, true>,
                (Neighbors::Eight, false) => Self::walk_freely::<8, false>,
                (Neighbors::Eight, true) => Self::walk_freely::<8, true>,
            };
            cursor = walk(self, cursor);
        }
        if cursor.stage != Stage::Begin {
            let (ant, population) = (self.state.order[cursor.next], self.population);
            let mut question = if cursor.stage == Stage::Move { self.take_move(ant) } else { None };
            if question.is_none() {
                cursor.stage = Stage::Fight;
                question = self.take_fights(ant, work);
            }
            if question.is_some() {
                self.state.cursor = Some(cursor);
                return question;
            }
            // The last fight ends the run there and then.
            let decided = self.population == 1 && population > 1;
            let next = if decided { self.state.order.len() } else { cursor.next + 1 };
            cursor = Cursor { next, stage: Stage::Begin, ..cursor };
        }
        self.state.cursor = (cursor.next < self.state.order.len()).then_some(cursor);
        None
    }

    /// The inner loop: turns in which a native ant takes a step and meets at most one other. It
    /// stops at the first turn that needs more, and says which stage of it is left.
    ///
    /// An ant draws a direction. If that cell is not free, a second draw picks among the free ones.
    /// Every free neighbor has the same chance in both draws, so the choice is uniform.
    #[inline(never)]
    fn walk_freely<const WAYS: usize, const BIG: bool>(&mut self, cursor: Cursor) -> Cursor {
        let first = cursor.next;
        let (shape, state) = (self.field.shape, &mut self.state);
        let (mut marks, scripted) = (self.field.marks.view::<BIG>(), self.scripted > 0);
        let (spots, order) = (&mut state.spots[..], &state.order[..]);
        let offsets = shape.offsets::<WAYS>();
        let columns = BIG.then(|| self.field.columns.as_deref().expect("the map is big"));
        let step = |spot: usize, way: usize| match columns {
            Some(columns) => columns.step(spot, way),
            None => spot.wrapping_add(offsets[way]),
        };
        // Behind a border that wraps there may be an ant; behind a wall there is none.
        let alarm = if shape.wraps_rows || shape.wraps_cols { ANT | BORDER } else { ANT };
        let end = order.len().min(first + TURNS_PER_BREATH as usize);
        let (mut stream, mut next, mut stage, mut dead) = (state.stream, first, Stage::Begin, 0);
        let mut word = cursor.word(next);
        while next < end {
            if next % BLOCK == 0 {
                word = cursor.word(next);
            }
            let drawn = state.ways.get(next).filter(|_| BIG);
            let way = drawn.map_or(word as usize, |&way| way.into()) % WAYS;
            word >>= 4;
            if let Some(columns) = columns
                && let Some(&[soon, .., later]) = order.get(next + AHEAD..=next + 2 * AHEAD)
            {
                prefetch(spots, later.index());
                let spot = spots[soon.index()] as usize;
                marks.prefetch(spot);
                prefetch(marks.bytes(), columns.beside(spot));
            }
            let ant = order[next];
            let from = spots[ant.index()] as usize;
            if from == NOWHERE as usize {
                (next, dead) = (next + 1, dead + 1);
                continue;
            }
            if scripted && state.lives[ant.index()].hooks.moves {
                stage = Stage::Move;
                break;
            }
            let mut to = step(from, way);
            if marks.get(to) != FREE {
                to = detour(stream.word(), &self.field.marks, &shape, from, way);
                marks = self.field.marks.view::<BIG>();
            }
            let meets = if let Some(columns) = columns {
                // The ant counts itself: a word is slow to read just after a byte of it is written.
                // After a step across the edge, the border stands in for it.
                let near = columns.neighbors(marks.bytes(), to);
                marks.leave(from);
                near & near.wrapping_sub(1) != 0
            } else {
                marks.leave(from);
                (0..WAYS).fold(0, |near, way| near | marks.get(step(to, way))) & alarm != 0
            };
            marks.enter(to, ant);
            spots[ant.index()] = to as u32;
            if meets {
                let near = (0..WAYS).map(|way| u8::from(marks.get(step(to, way)) & alarm != 0));
                let ways = near.rfold(0u8, |ways, taken| ways << 1 | taken);
                let there = step(to, ways.trailing_zeros() as usize % WAYS);
                // The border seems to hold the first ant, so only that one needs checking.
                let other = marks.last_tenant(there);
                let is_duel = ways.is_power_of_two() && (other.0 > 0 || spots[0] as usize == there);
                if !is_duel || scripted || self.population <= 2 {
                    stage = Stage::Fight;
                    break;
                }
                if let Some(defeat) = duel([ant, other], state.tick, &mut stream, &mut state.log) {
                    marks.leave(if defeat.loser == ant { to } else { there });
                    spots[defeat.loser.index()] = NOWHERE;
                    self.population -= 1;
                    self.defeats.push(defeat);
                }
            }
            next += 1;
        }
        state.stream = stream;
        state.turns += (next - first - dead) as u64 + u64::from(stage != Stage::Begin);
        Cursor { next, stage, ..cursor }
    }
}

/// Fisher and Yates's shuffle. While the bounds are small, one word gives three places.
#[inline(always)]
pub(crate) fn shuffle<T>(order: &mut [T], source: &mut Stream) {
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

/// Where an ant goes whose first choice was the border or a taken cell. It gets a word, not the
/// stream, so that the caller can keep the stream in a register.
#[cold]
fn detour(word: u64, marks: &Marks, shape: &Shape, from: usize, way: usize) -> usize {
    let place = shape.place(from as u32);
    let free = |near| Some(shape.spot(near) as usize).filter(|&spot| marks.get(spot) == FREE);
    shape.step(place, way).and_then(free).unwrap_or_else(|| {
        let open: ArrayVec<usize, 8> = shape.around(place).filter_map(free).collect();
        open.get(Stream::scale(word, open.len())).copied().unwrap_or(from)
    })
}
