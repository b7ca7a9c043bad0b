//! The exact search for both sides at once, as in alpha-beta with a null window.
//!
//! It has no budgets and joins nothing, so it mostly takes far more nodes than an outline. But no
//! work is lost when the estimate is wrong, since whatever fails for one side is proved for the other.

use arrayvec::ArrayVec;
use virants_virus::vector::Simd;
use virants_virus::{Color, Position};

use super::cost::{Target, need, opposing_goal};
use super::entry::{Attempt, TableEntry};
use super::searcher::Searcher;
use crate::clock::Stopped;
use crate::estimate::{CELL, INFINITY};
use crate::key::{Key, Topic};
use crate::solver::strategy::{Groups, Strategy};
use crate::solver::tuning::{HOPELESS_SHARE, REPLY_CELLS};

/// Which side reaches its goal, and how.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Verdict {
    pub for_mover: bool,
    pub strategy: Strategy,
}

pub(in crate::solver) struct TwoSided<'s, 'a, 'w, S: Simd> {
    pub searcher: &'s mut Searcher<'a, 'w, S>,
    /// It stops when the clock has counted this many nodes.
    pub until: u64,
    /// The first color of the line that it was stopped in. Those before that one were refuted.
    pub stopped_at: Option<Color>,
}

impl<S: Simd> TwoSided<'_, '_, '_, S> {
    /// Whether the mover can force a final lead of `goal`. It tries the favorite color first.
    #[inline(always)]
    pub fn search(
        &mut self,
        position: &Position<S>,
        goal: i32,
        favorite: Option<Color>,
    ) -> Result<Verdict, Stopped> {
        self.searcher.estimator.simd.vectorize(
            #[inline(always)]
            || self.visit(position, goal, favorite),
        )
    }

    #[inline(always)]
    fn visit(
        &mut self,
        position: &Position<S>,
        goal: i32,
        favorite: Option<Color>,
    ) -> Result<Verdict, Stopped> {
        self.searcher.clock.count_node()?;
        let nodes_before = self.searcher.clock.nodes;
        if nodes_before >= self.until {
            return Err(Stopped);
        }
        let settled = self.searcher.estimator.settle(position);
        let position = settled.position;
        let cells = settled.cells();
        let need = need(goal, position.lead, cells);
        let fills = [settled.moves_to_fill(false), settled.moves_to_fill(true)];
        let filled = |for_mover: bool, strategy: Strategy| {
            Ok(Verdict { for_mover, strategy: strategy.filling(fills[usize::from(for_mover)]) })
        };
        if need <= 0 || need > cells {
            return filled(need <= 0, Strategy::default());
        }

        // Even small positions come back much later here, so all are in the large table.
        let target = Target { proving: false, colors: settled.colors(), cells, need };
        let needs = [target.opposing_need() as u16, need as u16];
        let keys =
            [Key::new(&position, Topic::Exact(false)), Key::new(&position, Topic::Exact(true))];
        let table = self.searcher.tables.large;
        let seen: [TableEntry<Strategy>; 2] = [table.get(keys[0]), table.get(keys[1])];
        if let Some(side) = (0..2).find(|&side| seen[side].met >= needs[side]) {
            return filled(side == 1, seen[side].finding);
        }

        let mut leads = [0; 32];
        if target.colors.count_ones() > 1 {
            for (&set, lead) in target.sets().iter().zip(settled.leads(target.sets())) {
                leads[usize::from(set)] = lead;
            }
        }
        // A color that met a smaller need is likely to meet this one.
        let favorite = favorite.or(seen[1].finding.handle.as_play().map(|play| play.0));
        let verdict = self.try_moves(&position, goal, target, &leads, favorite)?;
        let side = usize::from(verdict.for_mover);
        let learn = |entry: &mut TableEntry<Strategy>| {
            entry.learn(needs[side], Attempt::Found(verdict.strategy), Groups::default());
        };
        table.update(keys[side], self.searcher.clock.nodes - nodes_before, learn);
        filled(verdict.for_mover, verdict.strategy)
    }

    /// The mover's lead after each color; in a very open position, after the best reply to it.
    #[inline(always)]
    fn promises(&mut self, position: &Position<S>, target: Target, leads: &[i32; 32]) -> [i32; 5] {
        let mut promises = Color::ALL.map(|color| leads[1 << color.index()]);
        if target.cells >= REPLY_CELLS && target.colors.count_ones() > 1 {
            let Searcher { estimator, clock, .. } = &mut *self.searcher;
            estimator.most_visited = clock.nodes_left();
            for color in Color::ALL {
                let taken = position.gain(&estimator.grid, color);
                if taken.any() {
                    let next = position.after(&estimator.grid, taken);
                    promises[color.index()] = -estimator.alpha_beta(&next, 1, -INFINITY, INFINITY);
                }
            }
            // If that ran out, the next node stops the search.
            let _ = clock.count_nodes(std::mem::take(&mut estimator.visited));
        }
        promises
    }

    /// Tries the mover's colors, best first. Those that look hopeless even together are first
    /// refuted as one merged move.
    #[inline(always)]
    fn try_moves(
        &mut self,
        position: &Position<S>,
        goal: i32,
        target: Target,
        leads: &[i32; 32],
        favorite: Option<Color>,
    ) -> Result<Verdict, Stopped> {
        let hopeless = target.line() - (HOPELESS_SHARE * (CELL * target.cells) as f32) as i32;
        let promises = self.promises(position, target, leads);
        let mut order = Color::ALL;
        order.sort_by_key(|&color| (Some(color) != favorite, -promises[color.index()]));
        let mut unanswered = target.colors;
        let mut groups = Groups::default();
        let mut answers = ArrayVec::<_, 5>::new();
        for color in order {
            let single = 1 << color.index();
            if unanswered & single == 0 {
                continue;
            }
            let mut group = single;
            for other in order.into_iter().rev() {
                let merged = group | unanswered & 1 << other.index();
                if leads[usize::from(merged)] <= hopeless {
                    group = merged;
                }
            }
            let answer = loop {
                let grid = &self.searcher.estimator.grid;
                let next = position.after(grid, position.merged_gain(grid, group));
                let verdict = self.search(&next, opposing_goal(goal), None);
                let Verdict { for_mover: is_refuted, strategy } =
                    verdict.inspect_err(|_| self.stopped_at = Some(color))?;
                if is_refuted {
                    break strategy;
                } else if group == single {
                    return Ok(Verdict { for_mover: true, strategy: strategy.after(color) });
                }
                group = single;
            };
            answers.push(answer);
            groups = groups.with(group, answers.len());
            unanswered &= !group;
        }
        let Searcher { writer, clock, .. } = &mut *self.searcher;
        let strategy = writer.answers(groups, &answers).ok_or_else(|| clock.halt())?;
        Ok(Verdict { for_mover: false, strategy })
    }
}
