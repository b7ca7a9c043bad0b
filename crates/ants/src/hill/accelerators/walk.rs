//! The inner loop, for turns in which a native ant wanders a step and meets at most one other.

use virants_jobs::Stream;
use virants_simd::prefetch;

use crate::hill::census::Census;
use crate::hill::field::{Field, NOWHERE};
use crate::hill::history::Defeat;
use crate::hill::marks::{ANT, BORDER, FREE};
use crate::hill::moves;
use crate::hill::tick::{BLOCK, Cursor, Stage};
use crate::hill::work::TURNS_PER_BREATH;
use crate::memory::AHEAD;
use crate::{Ant, Anthill, Moves, Neighbors, Round, Throw};

impl Anthill {
    /// The precondition: a turn is about to begin, somebody wanders, and no calm tick is being
    /// taken slowly.
    #[inline(always)]
    pub(in crate::hill) fn may_walk_freely(&self, cursor: &Cursor) -> bool {
        cursor.stage == Stage::Begin
            && self.census.steered < self.population
            && !self.is_in_slow_calm()
    }

    /// Takes turns up to the first that needs the plain stepper, and says which stage of it is left.
    #[inline(always)]
    pub(in crate::hill) fn walk_freely(&mut self, cursor: Cursor) -> Cursor {
        match (self.state.settings.neighbors, self.field.columns.is_some()) {
            (Neighbors::Four, false) => self.walk::<4, false>(cursor),
            (Neighbors::Four, true) => self.walk::<4, true>(cursor),
            (Neighbors::Eight, false) => self.walk::<8, false>(cursor),
            (Neighbors::Eight, true) => self.walk::<8, true>(cursor),
        }
    }

    #[inline(never)]
    fn walk<const WAYS: usize, const BIG: bool>(&mut self, cursor: Cursor) -> Cursor {
        let first = cursor.next;
        let all_wander = self.census.all_wander();
        let all_are_plain = self.census == Census::default();
        let shape = self.field.shape;
        let state = &mut self.state;
        let mut marks = self.field.marks.view::<BIG>();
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
            if !all_wander {
                let hooks = state.lives[ant.index()].hooks;
                let moves = state.kinds[state.kind_of[ant.index()].index()].moves;
                if hooks.moves || hooks.turn || moves != Moves::Wander {
                    stage = Stage::Move;
                    break;
                }
            }
            let mut to = step(from, way);
            if marks.get(to) != FREE {
                to = detour(&self.field, from, way, stream.word());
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
                if !is_duel || !all_are_plain || self.population <= 2 {
                    stage = Stage::Fight;
                    break;
                }
                let (tick, max_ties) = (state.tick, state.settings.max_ties);
                let result = duel([ant, other], tick, max_ties, &mut stream, &mut state.log);
                if let Some([winner, loser]) = result {
                    let grave = if loser == ant { to } else { there };
                    marks.leave(grave);
                    spots[loser.index()] = NOWHERE;
                    self.population -= 1;
                    self.defeats.push(Defeat { tick, winner, loser, grave: grave as u32 });
                }
            }
            next += 1;
        }
        state.stream = stream;
        state.turns += (next - first - dead) as u64 + u64::from(stage != Stage::Begin);
        cursor.at(next, stage)
    }
}

/// It gets a word, not the stream, so that the caller can keep the stream in a register.
#[cold]
fn detour(field: &Field, from: usize, way: usize, word: u64) -> usize {
    field.shape.spot(moves::detour(field, field.shape.place(from as u32), way, word)) as usize
}

/// The fight of two plain ants. It gives the winner and the loser, unless it is abandoned.
#[inline(always)]
fn duel(
    ants: [Ant; 2],
    tick: u64,
    max_ties: u32,
    stream: &mut Stream,
    log: &mut Vec<Round>,
) -> Option<[Ant; 2]> {
    (0..max_ties).find_map(|_| {
        let throws = [Throw::draw(stream), Throw::draw(stream)];
        log.push(Round { tick, ants, throws });
        let winner = usize::from(throws[1] == Throw::winning(&throws)?);
        Some([ants[winner], ants[1 - winner]])
    })
}
