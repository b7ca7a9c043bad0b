//! One outline: it hands out tasks, and enters what comes back in its graph.

use rustc_hash::FxHashMap;
use virants_virus::Color;

use super::appraisal::{Appraisal, ProveLemma};
use super::assemble::assemble;
use super::expand::{ExpandLemma, Expansion, MergedReply, Retraction};
use super::graph::{Branch, Graph, Id, ROOT, Status};
use super::joins::{Family, JoinLemmas};
use super::queues::{Means, Queues};
use super::task::{Outcome, Task};
use crate::Activity;
use crate::key::Key;
use crate::solver::search::{Attempt, Caution};
use crate::solver::strategy::{Strategy, StrategyWriter};
use crate::solver::tuning::{CHANGES_PER_TIDYING, COVER_PATIENCE, LEMMA_PATIENCE};

#[derive(Debug)]
pub(super) struct Outline {
    graph: Graph,
    /// The depth keeps the graph free of cycles, since a join can make cells open again.
    ids: FxHashMap<(Key, u16), Id>,
    queues: Queues,
    caution: Caution,
    /// The work that has gone into it.
    nodes: u64,
    /// The lemmas that have been worked on since it was last tidied.
    changes: usize,
}

impl Outline {
    pub fn new(root: Appraisal, caution: Caution) -> Self {
        let mut graph = Graph::new(root);
        let mut queues = Queues::default();
        queues.admit(&mut graph);
        Self { graph, ids: FxHashMap::default(), queues, caution, nodes: 0, changes: 0 }
    }

    pub fn is_for(&self, root: &Appraisal, caution: Caution) -> bool {
        (self.graph.appraisal(ROOT).lemma, self.caution) == (root.lemma, caution)
    }

    pub fn lemmas(&self) -> usize {
        self.graph.len()
    }

    /// Whether only leaves are left, which seldom fail; and the work so far.
    pub fn progress(&self) -> (bool, u64) {
        (self.queues.has_only_leaves(), self.nodes)
    }

    /// The root's move, if the prover has it and the outline has got that far.
    pub fn first_move(&self) -> Option<Color> {
        match self.graph[ROOT].status() {
            Status::Expanded(branch) => branch.color,
            _ => None,
        }
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.graph[ROOT].status(), Status::Failed(_))
    }

    pub fn has_ended(&self) -> bool {
        self.has_failed() || self.queues.is_empty()
    }

    /// The strategy of one that has ended without failing. It gives `None` if the store is full.
    pub fn into_strategy(mut self, writer: &mut StrategyWriter) -> Option<Strategy> {
        if cfg!(debug_assertions) {
            self.graph.check();
        }
        assemble(&mut self.graph, writer)?;
        match *self.graph[ROOT].status() {
            Status::Proved(strategy) => Some(strategy),
            _ => unreachable!("a finished outline rests on proved lemmas alone"),
        }
    }

    /// Whether enough has happened since it was last tidied for that to be worth the time.
    pub fn is_untidy(&self) -> bool {
        CHANGES_PER_TIDYING * self.changes > self.lemmas()
    }

    pub fn has_parked(&self) -> bool {
        self.queues.has_parked()
    }

    /// Whether no thread has a task of it.
    pub fn is_at_rest(&self) -> bool {
        self.queues.is_at_rest()
    }

    /// Frees the lemmas that are done with, in one that is at rest. It gives `None` if the store is full.
    pub fn tidy(&mut self, writer: &mut StrategyWriter) -> Option<()> {
        assemble(&mut self.graph, writer)?;
        let numbers = self.graph.sweep();
        let renumber = |id: &mut Id| numbers[*id as usize].map(|number| *id = number).is_some();
        self.ids.retain(|_, id| renumber(id));
        self.ids.shrink_to(2 * self.ids.len());
        self.queues.retain(renumber);
        self.changes = 0;
        if cfg!(debug_assertions) {
            self.graph.check();
        }
        Some(())
    }

    /// `room` is for how many more lemmas there is memory.
    pub fn take(&mut self, means: Means, room: usize) -> Option<Task> {
        let (activity, ids) = self.queues.next(&mut self.graph, means, room)?;
        let graph = &self.graph;
        Some(match activity {
            Activity::Join => {
                let lemmas = ids.iter().map(|&id| (id, *graph.appraisal(id))).collect();
                Task::Join(
                    ids,
                    JoinLemmas { lemmas, caution: self.caution, keeps_joins: means.keeps_joins },
                )
            }
            Activity::Expand => {
                let jobs = ids.iter().map(|&id| self.expansion_job(id)).collect();
                Task::Expand(ids, jobs)
            }
            _ => {
                let job = |&id: &Id| ProveLemma {
                    appraisal: *graph.appraisal(id),
                    budget: graph[id].budget,
                };
                let jobs = ids.iter().map(job).collect();
                Task::Prove(ids, jobs)
            }
        })
    }

    fn expansion_job(&self, id: Id) -> ExpandLemma {
        let graph = &self.graph;
        let failure = |&(_, reply): &(u8, Id)| match *graph[reply].status() {
            Status::Failed(cost) => Some((graph.appraisal(reply).lemma, cost)),
            _ => None,
        };
        let retraction = match graph[id].status() {
            Status::Retracted(Branch { color, replies, .. }) => Some(Retraction {
                color: *color,
                failures: replies.iter().filter_map(failure).collect(),
            }),
            _ => None,
        };
        let appraisal = *graph.appraisal(id);
        ExpandLemma { appraisal, budget: graph[id].budget, caution: self.caution, retraction }
    }

    /// Whatever a task left undone is queued again. It gives `None` if the store is full.
    pub fn hand_in(
        &mut self,
        task: &Task,
        outcome: Outcome,
        nodes: u64,
        writer: &mut StrategyWriter,
    ) -> Option<()> {
        self.nodes += nodes;
        let ids = task.ids();
        self.changes += ids.len();
        let entered = self.enter(ids, outcome, writer);
        ids.iter().for_each(|&id| self.graph.give_back(id));
        let is_of_a_layer = task.activity() != Activity::Leaves;
        self.queues.finish(is_of_a_layer.then(|| self.graph[ids[0]].depth));
        self.queues.admit(&mut self.graph);
        entered
    }

    fn enter(&mut self, ids: &[Id], outcome: Outcome, writer: &mut StrategyWriter) -> Option<()> {
        match outcome {
            Outcome::Joined(None) | Outcome::Rival(_) => {}
            Outcome::Joined(Some(families)) => {
                ids.iter().for_each(|&id| self.graph[id].joinable = false);
                families.into_iter().try_for_each(|family| self.cover(family, writer))?;
            }
            Outcome::Expanded(attempts) => {
                for (&id, attempt) in ids.iter().zip(attempts) {
                    let status = match attempt {
                        Attempt::Found(expansion) => Status::Expanded(self.branch(id, expansion)),
                        Attempt::Costs(cost) => Status::Failed(cost),
                    };
                    self.graph[id].expansions += 1;
                    self.graph.set(id, status);
                }
            }
            Outcome::Proved(attempts) => {
                for (&id, attempt) in ids.iter().zip(attempts) {
                    let status = match attempt {
                        Attempt::Found(strategy) => Status::Proved(strategy),
                        Attempt::Costs(cost) => Status::Failed(cost),
                    };
                    self.graph.set(id, status);
                }
            }
        }
        Some(())
    }

    /// Rests the members of a family on their cover.
    fn cover(&mut self, family: Family, writer: &mut StrategyWriter) -> Option<()> {
        let graph = &mut self.graph;
        let chains = writer.joins(&family.joins)?;
        let apart: f32 = family.members.iter().map(|&id| graph.appraisal(id).cost).sum();
        let depth = graph[family.members[0]].depth;
        let cover = graph.add(family.cover, depth, COVER_PATIENCE * apart, false);
        for (at, id) in family.members.into_iter().enumerate() {
            // The first two members have their join in common.
            let chain = chains.get(at.saturating_sub(1)).copied();
            graph.set(id, Status::Joined(cover, chain));
        }
        Some(())
    }

    fn branch(&mut self, id: Id, expansion: Expansion) -> Branch {
        let depth = self.graph[id].depth + 1;
        let fills = expansion.replies.iter().map(|reply| reply.appraisal.fill);
        let fill = fills.fold(expansion.fill, u16::max);
        let find =
            |MergedReply { colors, key, appraisal }| (colors, self.find(key, depth, appraisal));
        let replies = expansion.replies.into_iter().map(find).collect();
        Branch { color: expansion.color, fill, replies }
    }

    /// The node of a lemma that a branch rests on. One that failed gets another try, with more budget.
    fn find(&mut self, key: Key, depth: u16, appraisal: Appraisal) -> Id {
        let add = || self.graph.add(appraisal, depth, LEMMA_PATIENCE * appraisal.cost, true);
        let id = *self.ids.entry((key, depth)).or_insert_with(add);
        if let Status::Failed(cost) = *self.graph[id].status()
            && cost < f32::INFINITY
        {
            self.graph[id].budget = LEMMA_PATIENCE * cost;
            self.graph.set(id, Status::Open);
        }
        id
    }
}
