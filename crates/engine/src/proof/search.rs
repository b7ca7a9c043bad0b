//! The proof search, for the game without a move limit.
//!
//! It is one-sided: it looks for a proof that one player, the prover, reaches a goal, and only a
//! finished proof is ever reported. All else (costs, budgets, refutations) just steers it, so it
//! may drop a line as soon as another looks cheaper.

use virants_virus::vector::Simd;
use virants_virus::{Color, Position};

use super::claims::Claims;
use super::cost::{Leads, Outlook, Task, singles};
use super::sketch::{Appraisal, Sketch};
use super::split::{Costs, Groups, Split, cost_in_halves, subsets};
use super::strategy::{Answers, Proof, Writer};
use super::table::{Entries, Entry};
use super::tuning::Tuning;
use crate::clock::{Clock, Stopped};
use crate::estimate::Estimator;
use crate::key::{Key, Topic};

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
    pub fn learn(&mut self, need: u16, attempt: Attempt, answered: Groups) {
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

/// With fewer open cells, the work is not worth sharing.
const SHARED_CELLS: i32 = 20;

/// Positions with fewer open cells are many, cheap and soon repeated. They have a table of their
/// own, small enough to stay in the cache.
const SMALL_CELLS: i32 = 50;

/// How much cheaper a favorite color is made to look.
const FAVOR: f32 = 0.25;

/// One thread of the search.
pub(super) struct Search<'a, 'w, S: Simd> {
    pub estimator: Estimator<'static, S>,
    pub tuning: &'a Tuning,
    /// For small positions, and for the others.
    pub tables: [Entries<'a>; 2],
    pub claims: Option<&'a Claims>,
    pub writer: Writer<'a>,
    pub clock: &'a mut Clock<'w>,
    /// Set if this is a sketch, which proves nothing.
    pub sketch: Option<Sketch>,
}

/// What is already thought of the prover's colors where a search begins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Advice {
    pub leads: Option<Leads>,
    pub favorite: Option<Color>,
}

/// How the search came to a position.
#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    Start(Advice),
    Move,
    /// The other side's search handed it over.
    Turn,
}

/// A settled position and the question asked of it.
struct Node<S: Simd> {
    open: Position<S>,
    key: Key,
    task: Task,
    goal: i32,
    budget: f32,
}

impl<'a, S: Simd> Search<'a, '_, S> {
    /// Sketches have keys of their own, so a proof never reads what one of them wrote.
    #[inline(always)]
    pub fn key(&self, open: &Position<S>, proving: bool) -> Key {
        let sketch = self.sketch.as_ref().map(|sketch| Topic::Sketch(proving, sketch.caution.0));
        Key::new(open, sketch.unwrap_or(Topic::Proof(proving)))
    }

    #[inline(always)]
    pub fn table(&self, cells: i32) -> Entries<'a> {
        self.tables[usize::from(cells >= SMALL_CELLS)]
    }

    /// Tries to prove a lemma, for as long as the work that seems to remain is within `budget`.
    #[inline(always)]
    pub fn start(
        &mut self,
        Appraisal { lemma, advice, .. }: &Appraisal,
        budget: f32,
    ) -> Result<Attempt, Stopped> {
        let position = lemma.draft(self.estimator.simd).position;
        self.attempt(&position, lemma.proving, lemma.goal(), budget, Arrival::Start(*advice))
    }

    /// The same for the claim that the prover's final lead is at least `goal`. `proving` is
    /// whether the prover is to move.
    #[inline(always)]
    fn attempt(
        &mut self,
        position: &Position<S>,
        proving: bool,
        goal: i32,
        budget: f32,
        arrival: Arrival,
    ) -> Result<Attempt, Stopped> {
        self.estimator.simd.vectorize(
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
    ) -> Result<Attempt, Stopped> {
        self.clock.count_node()?;
        let open = self.estimator.settle(position);
        let (cells, lead) =
            (self.estimator.flood.open_cells, if proving { open.lead } else { -open.lead });
        // The open cells that the prover must get; the opponent gets the rest.
        let need = (goal - lead + cells + 1).div_euclid(2);
        if need > cells {
            return Ok(Attempt::Costs(f32::INFINITY));
        }
        let fill = self.estimator.flood.moves_to_fill(&self.estimator.grid, position, proving);
        if need <= 0 {
            return Ok(Attempt::Proved(Proof::default().filling(fill)));
        }
        let (key, table) = (self.key(&open, proving), self.table(cells));
        let seen: Entry = table.get(key);
        let attempt = match seen.verdict(need as u16, budget) {
            Some(attempt) => attempt,
            None => {
                let task =
                    Task { proving, colors: self.estimator.grid.colors_in(open.mine), cells, need };
                let (node, first_node) = (Node { open, key, task, goal, budget }, self.clock.nodes);
                let Some(outlook) = self.survey(&node, &seen, arrival) else {
                    return Ok(Attempt::Proved(Proof::default()));
                };
                let mut answered =
                    if seen.tried >= need as u16 { seen.answered } else { Groups::default() };
                let attempt = self.expand(&node, outlook, arrival, &mut answered)?;
                table.update(key, self.clock.nodes - first_node, |entry: &mut Entry| {
                    entry.learn(need as u16, attempt, answered)
                });
                attempt
            }
        };
        Ok(if let Attempt::Proved(proof) = attempt {
            Attempt::Proved(proof.filling(fill))
        } else {
            attempt
        })
    }

    /// What each move is expected to cost, or `None` if a sketch takes the position for granted.
    #[inline(always)]
    fn survey(&mut self, node: &Node<S>, seen: &Entry, arrival: Arrival) -> Option<Outlook> {
        let (task, advice) =
            (node.task, if let Arrival::Start(advice) = arrival { Some(advice) } else { None });
        let leads = match advice.and_then(|advice| advice.leads) {
            Some(leads) => singles(leads),
            None => self.estimator.leads(task.sets()),
        };
        let mut outlook = Outlook::new(&leads, task, self.tuning);
        if !task.proving {
            if self.sketch.is_some() && task.cells >= self.tuning.outline_cells {
                outlook.charge_for_merges(self.tuning.merge_toll);
            }
            return Some(outlook);
        }
        if advice.is_none() && self.grants(node.key, &outlook, seen, node.budget) {
            return None;
        }
        if task.cells >= self.tuning.glance_cells {
            let leads = self.foresee(&node.open, task, outlook.leads);
            outlook = Outlook::new(&singles(leads), task, self.tuning);
        }
        if let Some(favorite) = advice.and_then(|advice| advice.favorite) {
            outlook.costs[1 << favorite.index()] *= FAVOR;
        }
        Some(outlook)
    }

    #[inline(always)]
    fn expand(
        &mut self,
        node: &Node<S>,
        mut outlook: Outlook,
        arrival: Arrival,
        answered: &mut Groups,
    ) -> Result<Attempt, Stopped> {
        let (task, tuning) = (node.task, self.tuning);
        // A lost cause is cheaper to refute by the other side's proof, which may merge the
        // prover's moves, than by failing with each of them.
        if arrival != Arrival::Turn
            && outlook.spare < -tuning.turn_shortfall * outlook.doubt
            && outlook.main_line <= node.budget
        {
            let budget = tuning.side_patience * outlook.main_line;
            if let Attempt::Proved(_) =
                self.attempt(&node.open, !task.proving, 1 - node.goal, budget, Arrival::Turn)?
            {
                return Ok(Attempt::Costs(f32::INFINITY));
            }
        }
        match task.proving {
            true => self.find_a_move(node, &mut outlook.costs),
            false => self.answer_every_move(node, &mut outlook.costs, answered),
        }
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
            match self.attempt(&next, false, node.goal, budget, Arrival::Move)? {
                Attempt::Costs(cost) => costs[1 << best.index()] = cost,
                Attempt::Proved(proof) => return Ok(Attempt::Proved(proof.after(best))),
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
        let mut split = Split::cheapest(costs, left);
        while left != 0 {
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

            claims.inspect(|claims| claims.set(node.key, group, true));
            let attempt = self.attempt(&next, true, node.goal, budget, Arrival::Move);
            claims.inspect(|claims| claims.set(node.key, group, false));
            match attempt? {
                Attempt::Proved(proof) => {
                    answers.add(group, proof);
                    left &= !group;
                    split.remove(group, costs);
                }
                Attempt::Costs(cost) => {
                    for set in subsets(left & !group).map(|more| usize::from(group | more)) {
                        costs[set] = costs[set].max(cost);
                    }
                    split = Split::cheapest(costs, left);
                }
            }
        }
        if self.sketch.is_some() {
            return Ok(Attempt::Proved(answers.sketched()));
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
