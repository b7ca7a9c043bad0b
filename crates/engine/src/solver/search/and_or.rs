//! The depth-first AND/OR search, for the game without a move limit.
//!
//! It is one-sided: it looks for a way by which one player, the prover, reaches a goal, and reports
//! only one that is complete. All else (costs, budgets, refutations) just steers it, so it may drop
//! a line as soon as another looks cheaper, much as proof-number search does.

use arrayvec::ArrayVec;
use virants_virus::vector::Simd;
use virants_virus::{Color, Position};

use super::cost::{Leads, MoveCosts, Target, need, opposing_goal, singles};
use super::entry::{Attempt, Finding, TableEntry};
use super::line::Line;
use super::mode::Mode;
use super::partition::{CostsBySet, Partition, cost_in_halves, subsets};
use super::searcher::Searcher;
use super::shallow::sharpen;
use crate::clock::Stopped;
use crate::key::Key;
use crate::solver::strategy::Groups;
use crate::solver::tuning::{EAGER_CELLS, FAVOR, LEEWAY, LINE_FAVOR, SWEEP_PATIENCE, SWEEP_SPARE};

/// What is already thought of the prover's colors where a search begins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::solver) struct Advice {
    pub leads: Option<Leads>,
    pub favorite: Option<Color>,
    pub line: Line,
}

/// How the search came to a position.
#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    Start(Advice),
    Move,
    /// The other side's search handed it over.
    Handover,
}

/// A settled position and the question asked of it.
struct SearchNode<S: Simd> {
    position: Position<S>,
    key: Key,
    target: Target,
    goal: i32,
    budget: f32,
}

pub(in crate::solver) struct AndOr<'s, 'a, 'w, S: Simd, M> {
    pub searcher: &'s mut Searcher<'a, 'w, S>,
    pub mode: &'s mut M,
}

type Searched<M> = Result<Attempt<<M as Mode>::Finding>, Stopped>;

impl<S: Simd, M: Mode> AndOr<'_, '_, '_, S, M> {
    /// Seeks a way by which the prover's final lead is at least `goal`, for as long as the work
    /// that seems to remain is within `budget`. `proving` is whether the prover is to move.
    #[inline(always)]
    pub fn start(
        mut self,
        position: &Position<S>,
        proving: bool,
        goal: i32,
        budget: f32,
        advice: Advice,
    ) -> Searched<M> {
        self.search(position, proving, goal, budget, Arrival::Start(advice))
    }

    #[inline(always)]
    fn search(
        &mut self,
        position: &Position<S>,
        proving: bool,
        goal: i32,
        budget: f32,
        arrival: Arrival,
    ) -> Searched<M> {
        self.searcher.estimator.simd.vectorize(
            #[inline(always)]
            || self.visit(position, proving, goal, budget, arrival),
        )
    }

    #[inline(always)]
    fn visit(
        &mut self,
        position: &Position<S>,
        proving: bool,
        goal: i32,
        budget: f32,
        arrival: Arrival,
    ) -> Searched<M> {
        self.searcher.clock.count_node()?;
        let settled = self.searcher.estimator.settle(position);
        let cells = settled.cells();
        let lead = if proving { settled.position.lead } else { -settled.position.lead };
        let need = need(goal, lead, cells);
        if need > cells {
            return Ok(Attempt::Costs(f32::INFINITY));
        }
        let fill = if M::COUNTS_MOVES { settled.moves_to_fill(proving) } else { 0 };
        if need <= 0 {
            return Ok(Attempt::Found(M::Finding::default().filling(fill)));
        }

        let key = Key::new(&settled.position, self.mode.topic(proving));
        let table = self.searcher.tables.for_cells(cells);
        let target = Target { proving, colors: settled.colors(), cells, need };
        // The table seldom has a large position, so its estimate is made while the entry loads.
        table.prefetch(key);
        let leads = match arrival {
            Arrival::Start(Advice { leads: Some(leads), .. }) => Some(singles(leads)),
            _ if cells >= EAGER_CELLS => Some(settled.leads(target.sets())),
            _ => None,
        };
        let seen: TableEntry<M::Finding> = table.get(key);
        let attempt = match seen.cutoff(need as u16, budget) {
            Some(attempt) => attempt,
            None => {
                let leads = match leads {
                    Some(leads) => leads,
                    None => settled.leads(target.sets()),
                };
                let node = SearchNode { position: settled.position, key, target, goal, budget };
                let nodes_before = self.searcher.clock.nodes;
                let costs = match self.weigh(&node, &leads, seen.cost, arrival)? {
                    Ok(costs) => costs,
                    Err(granted) => return Ok(Attempt::Found(granted)),
                };
                let is_resumed = seen.tried >= need as u16;
                let mut answered = if is_resumed { seen.answered } else { Groups::default() };
                let attempt = self.search_moves(&node, costs, arrival, &mut answered)?;
                let learn = |entry: &mut TableEntry<_>| entry.learn(need as u16, attempt, answered);
                table.update(key, self.searcher.clock.nodes - nodes_before, learn);
                if let Attempt::Costs(f32::INFINITY) = attempt {
                    self.mode.concede(table, &node.position, target);
                }
                attempt
            }
        };
        Ok(match attempt {
            Attempt::Found(finding) => Attempt::Found(finding.filling(fill)),
            failure => failure,
        })
    }

    /// What each move is expected to cost, or else what the mode takes for granted.
    #[inline(always)]
    fn weigh(
        &mut self,
        node: &SearchNode<S>,
        leads: &[i32; 32],
        cost_seen: f32,
        arrival: Arrival,
    ) -> Result<Result<MoveCosts, M::Finding>, Stopped> {
        let target = node.target;
        let tuning = self.searcher.tuning;
        let mut costs = MoveCosts::new(leads, target, tuning);
        if !target.proving {
            self.mode.weigh_merges(&mut costs, target, tuning);
            return Ok(Ok(costs));
        }
        if !matches!(arrival, Arrival::Start(_))
            && let Some(granted) = self.mode.grant(node.key, &costs, cost_seen, node.budget, tuning)
        {
            return Ok(Err(granted));
        }
        if target.cells >= tuning.shallow_search_cells {
            let leads = sharpen(self.searcher, &node.position, target, costs.leads)?;
            costs = MoveCosts::new(&singles(leads), target, tuning);
        }
        if let Arrival::Start(Advice { favorite, line, .. }) = arrival {
            if let Some(color) = favorite {
                costs.by_set[1 << color.index()] *= FAVOR;
            }
            if let Some(color) = line.first() {
                costs.by_set[1 << color.index()] *= LINE_FAVOR;
            }
        }
        Ok(Ok(costs))
    }

    #[inline(always)]
    fn search_moves(
        &mut self,
        node: &SearchNode<S>,
        mut costs: MoveCosts,
        arrival: Arrival,
        answered: &mut Groups,
    ) -> Searched<M> {
        let proving = node.target.proving;
        let tuning = self.searcher.tuning;
        // A lost cause is cheaper to refute by the other side's proof, which may merge the
        // prover's moves, than by failing with each of them.
        if arrival != Arrival::Handover
            && costs.spare < -tuning.handover_sigmas * costs.sigma
            && costs.main_line <= node.budget
        {
            let budget = tuning.side_patience * costs.main_line;
            let goal = opposing_goal(node.goal);
            let other = self.search(&node.position, !proving, goal, budget, Arrival::Handover);
            if let Attempt::Found(_) = other? {
                return Ok(Attempt::Costs(f32::INFINITY));
            }
        }
        match proving {
            true => self.or_node(node, &mut costs.by_set, costs.spare),
            false => self.and_node(node, &mut costs.by_set, answered),
        }
    }

    /// The prover is to move: one color must work. By dominance (a player with more cells can
    /// copy any line of one with fewer), a pass is never needed.
    #[inline(always)]
    fn or_node(&mut self, node: &SearchNode<S>, costs: &mut CostsBySet, spare: f32) -> Searched<M> {
        let mut may_sweep = M::SWEEPS;
        loop {
            let mut best = Color::Red;
            let mut least = f32::INFINITY;
            let mut second = f32::INFINITY;
            for color in Color::ALL {
                let cost = costs[1 << color.index()];
                second = second.min(cost.max(least));
                if cost < least {
                    best = color;
                    least = cost;
                }
            }
            if least > node.budget || least == f32::INFINITY {
                return Ok(Attempt::Costs(least));
            }
            let grid = &self.searcher.estimator.grid;
            let next = node.position.after(grid, node.position.gain(grid, best));
            if std::mem::take(&mut may_sweep) && spare >= SWEEP_SPARE * next.mine.count() as f32 {
                let budget = node.budget.min(SWEEP_PATIENCE * least);
                if let Attempt::Found(finding) = self.sweep(&next, node.goal, budget)? {
                    return Ok(Attempt::Found(finding.after(best)));
                }
            }
            let patience = self.searcher.tuning.move_patience * second;
            let budget = with_leeway(least, node.budget.min(patience));
            match self.search(&next, false, node.goal, budget, Arrival::Move)? {
                Attempt::Costs(cost) => costs[1 << best.index()] = cost,
                Attempt::Found(finding) => return Ok(Attempt::Found(finding.after(best))),
            }
        }
    }

    /// The opponent is to move, and takes all the colors at once. With cells to spare that is the
    /// usual merge, and it needs no flood or estimate to choose it.
    #[inline(always)]
    fn sweep(&mut self, position: &Position<S>, goal: i32, budget: f32) -> Searched<M> {
        let grid = &self.searcher.estimator.grid;
        let next = position.after(grid, grid.within_a_move(position.mine, position.healthy));
        match self.search(&next, true, goal, budget, Arrival::Move)? {
            Attempt::Found(answer) => self.combine(Groups::ALL_IN_ONE, &[answer]),
            failure => Ok(failure),
        }
    }

    /// The opponent is to move: every color must be answered.
    ///
    /// It may be granted several colors as one move. It then owns all that any one of them would
    /// give it, so by dominance an answer to the merged move answers each of them, and a pass. A
    /// merged move that cannot be answered shows nothing, and is split.
    #[inline(always)]
    fn and_node(
        &mut self,
        node: &SearchNode<S>,
        costs: &mut CostsBySet,
        answered: &mut Groups,
    ) -> Searched<M> {
        // Groups answered on an earlier visit should be in the table, but are asked again.
        if answered.0 != 0 {
            (1..=5).for_each(|number| costs[usize::from(answered.colors(number))] = 0.0);
        }
        let mut unanswered = node.target.colors;
        let mut groups = Groups::default();
        let mut answers = ArrayVec::<_, 5>::new();
        let mut partition = Partition::cheapest(costs, unanswered);
        while unanswered != 0 {
            if partition.cost > node.budget || partition.cost == f32::INFINITY {
                *answered = groups;
                return Ok(Attempt::Costs(partition.cost));
            }
            let group = next_group(&partition, costs);
            let cost = costs[usize::from(group)];
            let budget_left = node.budget - (partition.cost - cost);
            let patience = self.searcher.tuning.merge_patience * cost_in_halves(costs, group);
            let budget = with_leeway(cost, budget_left.min(patience));
            let grid = &self.searcher.estimator.grid;
            let next = node.position.after(grid, node.position.merged_gain(grid, group));
            match self.search(&next, true, node.goal, budget, Arrival::Move)? {
                Attempt::Found(answer) => {
                    answers.push(answer);
                    groups = groups.with(group, answers.len());
                    unanswered &= !group;
                    partition.remove(group, costs);
                }
                Attempt::Costs(cost) => {
                    for set in subsets(unanswered & !group).map(|more| usize::from(group | more)) {
                        costs[set] = costs[set].max(cost);
                    }
                    partition = Partition::cheapest(costs, unanswered);
                }
            }
        }
        self.combine(groups, &answers)
    }

    #[inline(always)]
    fn combine(&mut self, groups: Groups, answers: &[M::Finding]) -> Searched<M> {
        let Searcher { writer, clock, .. } = &mut *self.searcher;
        M::combine(groups, answers, writer).map(Attempt::Found).ok_or_else(|| clock.halt())
    }
}

/// A child's budget is always somewhat above its cost, so that every return is progress.
#[inline(always)]
fn with_leeway(cost: f32, budget: f32) -> f32 {
    budget.max(LEEWAY * cost + 1.0)
}

/// A group already answered, since it is free; else the hardest, since a failure there saves the
/// work on the others.
#[inline(always)]
fn next_group(partition: &Partition, costs: &CostsBySet) -> u8 {
    let rank = |&group: &u8| {
        let cost = costs[usize::from(group)];
        (cost == 0.0, cost.to_bits())
    };
    partition.groups().iter().copied().max_by_key(rank).expect("some color is left")
}
