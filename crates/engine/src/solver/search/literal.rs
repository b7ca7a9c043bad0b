//! The exact search of the real game, for when the move limit may bind.
//!
//! Here a pocket may go unfilled and dominance can fail, so nothing is settled or merged, passes
//! are tried, and the plies left are part of the key.

use arrayvec::ArrayVec;
use virants_virus::vector::Simd;
use virants_virus::{Color, Position};

use super::entry::TableEntry;
use super::searcher::Searcher;
use crate::clock::Stopped;
use crate::key::{Key, Topic};
use crate::solver::strategy::{Groups, Handle, Strategy};

type Decided = Result<Option<Strategy>, Stopped>;

/// A strategy by which the prover's final lead is at least `goal`, if there is one.
#[inline(always)]
pub(in crate::solver) fn decide<S: Simd>(
    searcher: &mut Searcher<S>,
    position: &Position<S>,
    proving: bool,
    goal: i32,
    plies: u16,
) -> Decided {
    searcher.estimator.simd.vectorize(
        #[inline(always)]
        || visit(searcher, position, proving, goal, plies),
    )
}

#[inline(always)]
fn visit<S: Simd>(
    searcher: &mut Searcher<S>,
    position: &Position<S>,
    proving: bool,
    goal: i32,
    plies: u16,
) -> Decided {
    searcher.clock.count_node()?;
    let sign = if proving { 1 } else { -1 };
    let verdict = |lead: i32| Ok((sign * lead >= goal).then(Strategy::default));
    if position.is_blocked() {
        return verdict(position.blocked_lead());
    } else if plies == 0 {
        return verdict(position.lead);
    }
    // The lead can still move by the number of healthy cells, either way.
    let cells = position.healthy.count();
    let need = goal - sign * position.lead + cells;
    if need <= 0 || need > 2 * cells {
        return Ok((need <= 0).then(Strategy::default));
    }

    let need = need as u16;
    let key = Key::new(position, Topic::Literal(proving, plies));
    let seen: TableEntry<Strategy> = searcher.tables.large.get(key);
    if seen.met >= need || (1..=need).contains(&seen.refuted) {
        return Ok((seen.met >= need).then_some(seen.finding));
    }
    let nodes_before = searcher.clock.nodes;
    let found = try_moves(searcher, position, proving, goal, plies)?;
    let learn = |entry: &mut TableEntry<Strategy>| match found {
        Some(finding) => *entry = TableEntry { met: need, finding, ..*entry },
        None => entry.refuted = need,
    };
    searcher.tables.large.update(key, searcher.clock.nodes - nodes_before, learn);
    Ok(found)
}

#[inline(always)]
fn try_moves<S: Simd>(
    searcher: &mut Searcher<S>,
    position: &Position<S>,
    proving: bool,
    goal: i32,
    plies: u16,
) -> Decided {
    // All colors that take nothing are one move, the pass, which is tried last.
    const PASS: i32 = i32::MAX;
    let grid = &searcher.estimator.grid;
    let passes = 31 & !grid.colors_in(position.mine);
    let mut order = [(PASS, Color::Red); 5];
    for color in Color::ALL {
        let next = position.after(grid, position.gain(grid, color));
        let reply = next.territory_lead(grid, u32::from(plies) / 4);
        order[color.index()] = (if passes >> color.index() & 1 == 1 { PASS } else { reply }, color);
    }
    order.sort_unstable();

    let mut groups = Groups::default();
    let mut answers = ArrayVec::<_, 5>::new();
    for (rank, color) in order {
        let grid = &searcher.estimator.grid;
        let next = position.after(grid, position.gain(grid, color));
        match (decide(searcher, &next, !proving, goal, plies - 1)?, proving) {
            (Some(then), true) => {
                return Ok(Some(Strategy { handle: Handle::play(color, then.handle), ..then }));
            }
            (Some(answer), false) => {
                answers.push(answer);
                let colors = if rank == PASS { passes } else { 1 << color.index() };
                groups = groups.with(colors, answers.len());
            }
            (None, true) => {}
            (None, false) => return Ok(None),
        }
        if rank == PASS {
            break;
        }
    }
    if proving {
        return Ok(None);
    }
    searcher.writer.answers(groups, &answers).map(Some).ok_or_else(|| searcher.clock.halt())
}
