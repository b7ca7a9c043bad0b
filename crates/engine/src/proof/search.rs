//! The proof search, for the game without a move limit.
//!
//! It is one-sided: it looks for a proof that one player, the prover, reaches a goal, and only a
//! finished proof is ever reported. All else (costs, budgets, refutations) just steers it, so it
//! may drop a line as soon as another looks cheaper.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use virants_virus::vector::{Bits, Simd};
use virants_virus::{Color, Grid, Position};

use super::cost::{MERGE_PATIENCE, MOVE_PATIENCE, costs};
use super::split::{Costs, Groups, Split, cost_in_halves, subsets};
use super::strategy::{Answers, Proof, Step, Writer};
use super::table::Entries;
use crate::clock::{Clock, Stopped};
use crate::estimate::{CELL, Race};
use crate::flood::Flood;
use crate::key::Key;

/// How an attempt at a proof ended.
#[derive(Clone, Copy, Debug)]
pub(super) enum Attempt {
    Proved(Proof),
    /// The work expected to remain, which is over the budget. Infinite if there is no proof.
    Costs(f32),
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

/// Work smaller than this is not worth sharing.
const SHARED_COST: f32 = 30.0;

/// One thread of the search.
pub(super) struct Search<'a, 'w, S: Simd> {
    pub simd: S,
    pub grid: Grid<S>,
    pub flood: Flood<S>,
    pub table: Entries<'a>,
    pub claims: Option<&'a Claims>,
    pub writer: Writer<'a>,
    pub clock: &'a mut Clock<'w>,
}

/// A settled position and the question asked of it.
struct Node<S: Simd> {
    open: Position<S>,
    key: Key,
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
        self.simd.vectorize(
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
        self.clock.count_node()?;
        let open = self.flood.settle(&self.grid, position);
        let (cells, lead) = (open.healthy.count(), if proving { open.lead } else { -open.lead });
        // The open cells that the prover must get; the opponent gets the rest.
        let need = (goal - lead + cells + 1).div_euclid(2);
        if need > cells {
            return Ok(Attempt::Costs(f32::INFINITY));
        }
        let fill = self.flood.moves_to_fill(&self.grid, position, proving);
        let with_pockets =
            |proof: Proof| Attempt::Proved(Proof { fill: proof.fill.max(fill), ..proof });
        if need <= 0 {
            return Ok(with_pockets(Proof::default()));
        }

        let (key, need) = (Key::new(&open, proving.into()), need as u16);
        let seen = self.table.get(key);
        if seen.proved >= need {
            return Ok(with_pockets(seen.proof));
        } else if (1..=need).contains(&seen.refuted) {
            return Ok(Attempt::Costs(f32::INFINITY));
        } else if (1..=need).contains(&seen.tried) && seen.cost > budget {
            return Ok(Attempt::Costs(seen.cost));
        }

        let mut costs = self.expected_costs(&open, proving, cells, need.into());
        let (node, first_node) = (Node { open, key, goal, budget }, self.clock.nodes);
        let mut answered = if seen.tried >= need { seen.answered } else { Groups::default() };
        let attempt = match proving {
            true => self.find_a_move(&node, &mut costs)?,
            false => self.answer_every_move(&node, &mut costs, &mut answered)?,
        };
        self.table.update(key, self.clock.nodes - first_node, |entry| match attempt {
            Attempt::Proved(proof) if need > entry.proved => {
                (entry.proved, entry.proof) = (need, proof)
            }
            Attempt::Proved(_) => {}
            Attempt::Costs(f32::INFINITY) => entry.refuted = need,
            Attempt::Costs(cost) => {
                (entry.tried, entry.cost, entry.answered) = (need, cost, answered)
            }
        });
        Ok(if let Attempt::Proved(proof) = attempt { with_pockets(proof) } else { attempt })
    }

    #[inline(always)]
    fn expected_costs(&self, open: &Position<S>, proving: bool, cells: i32, need: i32) -> Costs {
        let shares = Race::new(&self.grid, &self.flood, open).shares(!proving);
        let (sign, start) = if proving { (1, 0) } else { (-1, cells * CELL) };
        // Getting `need` cells or one fewer is the difference, so the line lies halfway.
        let line = need * CELL - CELL / 2;
        costs(&shares.map(|share| start + sign * share - line), cells)
    }

    /// The prover is to move: one color must work. Owning more never hurts (a player with more
    /// cells can copy any line of one with fewer), so a pass is never needed.
    #[inline(always)]
    fn find_a_move(&mut self, node: &Node<S>, costs: &mut Costs) -> Result<Attempt, Stopped> {
        let colors = self.grid.colors_in(node.open.mine);
        loop {
            let (mut best, mut least, mut second) = (Color::Red, f32::INFINITY, f32::INFINITY);
            for color in Color::ALL {
                let set = 1 << color.index();
                let cost = if colors & set != 0 { costs[usize::from(set)] } else { f32::INFINITY };
                second = second.min(cost.max(least));
                if cost < least {
                    (best, least) = (color, cost);
                }
            }
            if least > node.budget || least == f32::INFINITY {
                return Ok(Attempt::Costs(least));
            }
            let next = node.open.after(&self.grid, node.open.gain(&self.grid, best));
            let budget = leeway(least, node.budget.min(MOVE_PATIENCE * second));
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
        let (mut left, mut answers) = (self.grid.colors_in(node.open.mine), Answers::default());
        while left != 0 {
            let split = Split::cheapest(costs, left);
            if split.cost > node.budget || split.cost == f32::INFINITY {
                *answered = answers.groups;
                return Ok(Attempt::Costs(split.cost));
            }
            let claims =
                self.claims.filter(|_| split.groups().len() > 1 && split.cost > SHARED_COST);
            let group = next_group(&split, costs, claims, node.key);
            let cost = costs[usize::from(group)];
            let spare = node.budget - (split.cost - cost);
            let budget = leeway(cost, spare.min(MERGE_PATIENCE * cost_in_halves(costs, group)));
            let next = node.open.after(&self.grid, self.merged_gain(&node.open, group));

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

    #[inline(always)]
    fn merged_gain(&self, open: &Position<S>, group: u8) -> Bits<S> {
        let mut colored = Bits::none(self.simd);
        for color in 0..5 {
            let keep = 0u32.wrapping_sub(u32::from(group) >> color & 1);
            colored = colored | Bits(self.grid.colored[color].0 & keep);
        }
        self.grid.within_a_move(open.mine & colored, open.healthy)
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
