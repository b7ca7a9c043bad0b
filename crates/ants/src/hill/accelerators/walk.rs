//! The inner loop, for turns in which a native ant wanders a step and meets at most one other.
//! It has no state.

use virants_simd::prefetch;

use crate::hill::colony::Colony;
use crate::hill::field::{ANT, BORDER, FREE, Field, NOWHERE};
use crate::hill::plain::{self, BLOCK, Cursor, Stage, Tick, duel};
use crate::memory::AHEAD;
use crate::{Ant, Moves, Neighbors, Throw};

/// The most in one call: about a millisecond's.
pub(crate) const MOST_TURNS: u64 = 1 << 18;

/// The precondition: a turn is about to begin, and somebody wanders. It keeps no quadtree up to date,
/// and takes a second draw at every edge.
#[inline(always)]
pub(super) fn applies_to(colony: &Colony, tick: &Tick, cursor: &Cursor) -> bool {
    cursor.stage == Stage::Begin
        && colony.ants.census.steered < colony.ants.population
        && colony.quadtree.is_none()
        && !tick.are_ways_clear
}

/// Takes turns up to the first that needs the plain tick, and says which stage of it is left.
#[inline(always)]
pub(super) fn take_turns(colony: &mut Colony, tick: &Tick, cursor: Cursor) -> Cursor {
    match (colony.settings.neighbors, colony.field.columns.is_some()) {
        (Neighbors::Four, false) => walk_and_duel::<4, false>(colony, tick, cursor),
        (Neighbors::Four, true) => walk_and_duel::<4, true>(colony, tick, cursor),
        (Neighbors::Eight, false) => walk_and_duel::<8, false>(colony, tick, cursor),
        (Neighbors::Eight, true) => walk_and_duel::<8, true>(colony, tick, cursor),
    }
}

#[inline(never)]
fn walk_and_duel<const WAYS: usize, const BIG: bool>(
    colony: &mut Colony,
    tick: &Tick,
    mut cursor: Cursor,
) -> Cursor {
    let end = tick.order.len().min(cursor.next + MOST_TURNS as usize);
    loop {
        let only_neighbor;
        (cursor, only_neighbor) = walk::<WAYS, BIG>(colony, tick, cursor, end);
        // The last fight ends a tick, which is the plain tick's to do.
        let is_plain = colony.ants.census.all_are_plain() && colony.ants.population > 2;
        let Some(other) = only_neighbor.filter(|_| is_plain) else { return cursor };
        for _ in 0..colony.settings.max_ties {
            let throws = [Throw::draw(&mut colony.stream), Throw::draw(&mut colony.stream)];
            if duel(colony, [tick.order[cursor.next], other], throws) {
                break;
            }
        }
        cursor = cursor.at(cursor.next + 1, Stage::Begin);
    }
}

/// Takes steps up to the turn `end`, or to a meeting. If that is with one ant, it says which.
#[inline(always)]
fn walk<const WAYS: usize, const BIG: bool>(
    colony: &mut Colony,
    tick: &Tick,
    cursor: Cursor,
    end: usize,
) -> (Cursor, Option<Ant>) {
    let Colony { field, ants, .. } = colony;
    let all_wander = ants.census.all_wander();
    let shape = field.shape;
    let mut marks = field.marks.view::<BIG>();
    let spots = &mut ants.spots[..];
    let order = &tick.order[..];
    let offsets = shape.offsets::<WAYS>();
    let columns = BIG.then(|| field.columns.as_deref().expect("the map is big"));
    let step = |spot: usize, way: usize| match columns {
        Some(columns) => columns.step(spot, way),
        None => spot.wrapping_add(offsets[way]),
    };
    // Behind a border that wraps there may be an ant; behind a wall there is none.
    let alarm = if shape.wraps_rows || shape.wraps_cols { ANT | BORDER } else { ANT };

    let mut stream = colony.stream;
    let mut next = cursor.next;
    let mut word = cursor.word(next);
    let mut stage = Stage::Begin;
    let mut dead = 0;
    let mut only_neighbor = None;
    while next < end {
        if next.is_multiple_of(BLOCK) {
            word = cursor.word(next);
        }
        let drawn = tick.ways.get(next).filter(|_| BIG);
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
            next += 1;
            dead += 1;
            continue;
        }
        if !all_wander {
            let hooks = ants.lives[ant.index()].hooks;
            let moves = ants.kinds[ants.kind_of[ant.index()].index()].moves;
            if hooks.moves || hooks.turn || moves != Moves::Wander {
                stage = Stage::Move;
                break;
            }
        }
        let mut to = step(from, way);
        if marks.get(to) != FREE {
            to = detour(field, from, way, stream.word());
            marks = field.marks.view::<BIG>();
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
            let is_one = ways.is_power_of_two() && (other.0 > 0 || spots[0] as usize == there);
            only_neighbor = is_one.then_some(other);
            stage = Stage::Fight;
            break;
        }
        next += 1;
    }
    colony.stream = stream;
    colony.turns += (next - cursor.next - dead) as u64 + u64::from(stage != Stage::Begin);
    (cursor.at(next, stage), only_neighbor)
}

/// It gets a word, not the stream, so that the caller can keep the stream in a register.
#[cold]
fn detour(field: &Field, from: usize, way: usize, word: u64) -> usize {
    field.shape.spot(plain::detour(field, field.shape.place(from as u32), way, word)) as usize
}
