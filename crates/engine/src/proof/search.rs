//! The proof search, for the game without a move limit.
//!
//! It is one-sided: it looks for a proof that one player, the prover, reaches a goal, and only a
//! finished proof is ever reported. All else (costs, budgets, refutations) just steers it, so it
//! may drop a line as soon as another looks cheaper.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use virants_virus::vector::Simd;
use virants_virus::{Color, Position};

use super::cost::{Outlook, Task};
use super::split::{Costs, Groups, Split, cost_in_halves, subsets};
use super::strategy::{Answers, Proof, Step, Writer};
use super::table::{Entries, Entry};
use super::tuning::Tuning;
use crate::clock::{Clock, Stopped};
use crate::estimate::{CELL, Estimator, INFINITY};
use crate::key::Key;

/// How an attempt at a proof ended.
#[derive(Clone, Copy, Debug)]
pub(super) enum Attempt {
    Proved(Proof),
    /// The work expected to remain, which is over the budget. Infinite if there is no proof.
    Costs(f32),
}

impl Entry {
    /// The answer, if what is known spares a search.
    #[inline(always)]
    fn verdict(&self, need: u16, budget: f32) -> Option<Attempt> {
        if self.proved >= need {
            Some(Attempt::Proved(self.proof))
        } else if (1..=need).contains(&self.refuted) {
            Some(Attempt::Costs(f32::INFINITY))
        } else {
            ((1..=need).contains(&self.tried) && self.cost > budget)
                .then_some(Attempt::Costs(self.cost))
        }
    }

    #[inline(always)]
    fn learn(&mut self, need: u16, attempt: Attempt, answered: Groups) {
        match attempt {
            Attempt::Proved(proof) if need > self.proved => {
                (self.proved, self.proof) = (need, proof)
            }
            Attempt::Proved(_) => {}
            Attempt::Costs(f32::INFINITY) => self.refuted = need,
            Attempt::Costs(cost) => (self.tried, self.cost, self.answered) = (need, cost, answered),
        }
    }
}

/// The merged moves that some thread is refuting, so that another takes a different one.
pub(super) struct Claims([AtomicU64; 1024]);

impl Claims {
    pub fn new() -> Self {
        Self(std::array::from_fn(|_| AtomicU64::new(0)))
    }

    #[inline(always)]
    fn slot(&self, key: Key, group: u8) -> (&AtomicU64, u64) {
        let tag = key.check.wrapping_add(u64::from(group) * 33);
        (&self.0[tag as usize % self.0.len()], tag)
    }

    #[inline(always)]
    fn is_taken(&self, key: Key, group: u8) -> bool {
        let (slot, tag) = self.slot(key, group);
        slot.load(Relaxed) == tag
    }
}

/// With fewer open cells, the work is not worth sharing.
const SHARED_CELLS: i32 = 20;

/// Positions with fewer open cells are many, cheap and soon repeated. They have a table of their
/// own, small enough to stay in the cache.
const SMALL_CELLS: i32 = 50;

/// One thread of the search.
pub(super) struct Search<'a, 'w, S: Simd> {
    pub estimator: Estimator<'static, S>,
    pub tuning: &'static Tuning,
    /// For small positions, and for the others.
    pub tables: [Entries<'a>; 2],
    pub claims: Option<&'a Claims>,
    pub writer: Writer<'a>,
    pub clock: &'a mut Clock<'w>,
    /// Set while the position being entered has just been handed over by the other side.
    pub turned: bool,
}

/// A settled position and the question asked of it.
struct Node<S: Simd> {
    open: Position<S>,
    key: Key,
    task: Task,
    goal: i32,
    budget: f32,
}

impl<S: Simd> Search<'_, '_, S> {
    /// Tries to prove that the prover's final lead is at least `goal`, for as long as the work
    /// that seems to remain is within `budget`. `proving` is whether the prover is to move.
    #[inline(always)]
    pub fn attempt(
        &mut self,
        position: &Position<S>,
        proving: bool,
        goal: i32,
        budget: f32,
    ) -> Result<Attempt, Stopped> {
        self.estimator.simd.vectorize(
            #[inline(always)]
            || self.visit(position, proving, goal, budget),
        )
    }

    #[inline(always)]
    fn visit(
        &mut self,
        position: &Position<S>,
        proving: bool,
        goal: i32,
        budget: f32,
    ) -> Result<Attempt, Stopped> {
        let turned = std::mem::take(&mut self.turned);
        self.clock.count_node()?;
        let open = self.estimator.settle(position);
        let (cells, lead) = (open.healthy.count(), if proving { open.lead } else { -open.lead });
        // The open cells that the prover must get; the opponent gets the rest.
        let need = (goal - lead + cells + 1).div_euclid(2);
        if need > cells {
            return Ok(Attempt::Costs(f32::INFINITY));
        }
        let fill = self.estimator.flood.moves_to_fill(&self.estimator.grid, position, proving);
        let with_pockets =
            |proof: Proof| Attempt::Proved(Proof { fill: proof.fill.max(fill), ..proof });
        if need <= 0 {
            return Ok(with_pockets(Proof::default()));
        }

        let task = Task { proving, colors: self.estimator.grid.colors_in(open.mine), cells, need };
        let (key, need, large) =
            (Key::new(&open, proving.into()), need as u16, cells >= SMALL_CELLS);
        let table = self.tables[usize::from(large)];
        // The big table seldom has the answer and is slow to say so: estimate while it is fetched.
        table.prefetch(key);
        let mut seen = if large { Entry::default() } else { table.get(key) };
        let mut leads = [0; 32];
        if seen.verdict(need, budget).is_none() {
            leads = self.estimator.leads(&open, task.sets());
            seen = table.get(key);
        }
        let attempt = match seen.verdict(need, budget) {
            Some(attempt) => attempt,
            None => {
                let (node, first_node) = (Node { open, key, task, goal, budget }, self.clock.nodes);
                let mut answered =
                    if seen.tried >= need { seen.answered } else { Groups::default() };
                let attempt = self.expand(&node, &mut leads, turned, &mut answered)?;
                table.update(key, self.clock.nodes - first_node, |entry| {
                    entry.learn(need, attempt, answered)
                });
                attempt
            }
        };
        Ok(if let Attempt::Proved(proof) = attempt { with_pockets(proof) } else { attempt })
    }

    #[inline(always)]
    fn expand(
        &mut self,
        node: &Node<S>,
        leads: &mut [i32; 32],
        turned: bool,
        answered: &mut Groups,
    ) -> Result<Attempt, Stopped> {
        let (task, tuning) = (node.task, self.tuning);
        if task.proving && task.cells >= tuning.glance_cells {
            self.look_ahead(node, leads);
        }
        let mut outlook = Outlook::new(leads, task, tuning);
        // A lost cause is cheaper to refute by the other side's proof, which may merge the
        // prover's moves, than by failing with each of them.
        if !turned
            && outlook.spare < -tuning.turn_shortfall * outlook.doubt
            && outlook.main_line(task) <= node.budget
        {
            self.turned = true;
            let budget = tuning.side_patience * outlook.main_line(task);
            if let Attempt::Proved(_) =
                self.attempt(&node.open, !task.proving, 1 - node.goal, budget)?
            {
                return Ok(Attempt::Costs(f32::INFINITY));
            }
        }
        match task.proving {
            true => self.find_a_move(node, &mut outlook.costs),
            false => self.answer_every_move(node, &mut outlook.costs, answered),
        }
    }

    /// Sharpens the leads of the prover's colors. Positions this open are few, and a better move
    /// in one of them shrinks all that is below.
    #[inline(always)]
    fn look_ahead(&mut self, node: &Node<S>, leads: &mut [i32; 32]) {
        let (estimator, open) = (&mut self.estimator, &node.open);
        let depth = (2 + (node.task.cells - self.tuning.glance_cells) / 25).min(6) as u32;
        for color in
            Color::ALL.into_iter().filter(|color| node.task.colors >> color.index() & 1 == 1)
        {
            let next = open.after(&estimator.grid, open.gain(&estimator.grid, color));
            leads[color.index()] =
                -estimator.glance(&next, depth, -INFINITY, INFINITY) - open.lead * CELL;
        }
        self.clock.nodes += std::mem::take(&mut estimator.glanced);
    }

    /// The prover is to move: one color must work. Owning more never hurts (a player with more
    /// cells can copy any line of one with fewer), so a pass is never needed.
    #[inline(always)]
    fn find_a_move(&mut self, node: &Node<S>, costs: &mut Costs) -> Result<Attempt, Stopped> {
        loop {
            let (mut best, mut least, mut second) = (Color::Red, f32::INFINITY, f32::INFINITY);
            for color in Color::ALL {
                let cost = costs[1 << color.index()];
                second = second.min(cost.max(least));
                if cost < least {
                    (best, least) = (color, cost);
                }
            }
            if least > node.budget || least == f32::INFINITY {
                return Ok(Attempt::Costs(least));
            }
            let next =
                node.open.after(&self.estimator.grid, node.open.gain(&self.estimator.grid, best));
            let budget = leeway(least, node.budget.min(self.tuning.move_patience * second));
            match self.attempt(&next, false, node.goal, budget)? {
                Attempt::Costs(cost) => costs[1 << best.index()] = cost,
                Attempt::Proved(Proof { step, moves, fill }) => {
                    let step = Step::play(best, step);
                    return Ok(Attempt::Proved(Proof { step, moves: moves + 1, fill }));
                }
            }
        }
    }

    /// The opponent is to move: every color must be answered.
    ///
    /// It may be granted several colors as one move. It then owns all that any one of them would
    /// give it, and owning more never hurts, so an answer to the merged move answers each of them,
    /// and a pass. A merged move that cannot be answered shows nothing, and is split.
    #[inline(always)]
    fn answer_every_move(
        &mut self,
        node: &Node<S>,
        costs: &mut Costs,
        answered: &mut Groups,
    ) -> Result<Attempt, Stopped> {
        // Groups answered on an earlier visit should be in the table, but are asked again.
        if answered.0 != 0 {
            (1..=5).for_each(|number| costs[usize::from(answered.colors(number))] = 0.0);
        }
        let (mut left, mut answers) = (node.task.colors, Answers::default());
        while left != 0 {
            let split = Split::cheapest(costs, left);
            if split.cost > node.budget || split.cost == f32::INFINITY {
                *answered = answers.groups;
                return Ok(Attempt::Costs(split.cost));
            }
            let claims =
                self.claims.filter(|_| split.groups().len() > 1 && node.task.cells >= SHARED_CELLS);
            let group = next_group(&split, costs, claims, node.key);
            let cost = costs[usize::from(group)];
            let spare = node.budget - (split.cost - cost);
            let budget =
                leeway(cost, spare.min(self.tuning.merge_patience * cost_in_halves(costs, group)));
            let next = node
                .open
                .after(&self.estimator.grid, node.open.merged_gain(&self.estimator.grid, group));

            let claim = claims.map(|claims| claims.slot(node.key, group));
            claim.inspect(|(slot, tag)| slot.store(*tag, Relaxed));
            let attempt = self.attempt(&next, true, node.goal, budget);
            claim.inspect(|(slot, _)| slot.store(0, Relaxed));
            match attempt? {
                Attempt::Proved(proof) => {
                    answers.add(group, proof);
                    left &= !group;
                }
                Attempt::Costs(cost) => {
                    for set in subsets(left & !group).map(|more| usize::from(group | more)) {
                        costs[set] = costs[set].max(cost);
                    }
                }
            }
        }
        self.writer.record(&answers).map(Attempt::Proved).ok_or_else(|| self.clock.halt())
    }
}

/// A child's budget is always somewhat above its cost, so that every return is progress.
#[inline(always)]
fn leeway(cost: f32, budget: f32) -> f32 {
    budget.max(1.25 * cost + 1.0)
}

/// A group already answered, since it is free; else the hardest that no other thread has taken,
/// since a failure there saves the work on the others.
#[inline(always)]
fn next_group(split: &Split, costs: &Costs, claims: Option<&Claims>, key: Key) -> u8 {
    let rank = |&group: &u8| {
        let cost = costs[usize::from(group)];
        (cost == 0.0, !claims.is_some_and(|claims| claims.is_taken(key, group)), cost.to_bits())
    };
    split.groups().iter().copied().max_by_key(rank).expect("some color is left")
}
