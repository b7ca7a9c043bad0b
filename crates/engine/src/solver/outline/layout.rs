//! The order in which an outline's lemmas are joined, expanded and proved.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::appraisal::{Appraisal, ProveLemma};
use super::expand::{ExpandLemma, Expansion, MergedReply, Retraction};
use super::graph::{Branch, Graph, Id, ROOT, Status};
use super::joins::{JoinLemmas, gather};
use crate::clock::Stopped;
use crate::key::Key;
use crate::solver::search::{Attempt, Caution};
use crate::solver::strategy::Strategy;
use crate::solver::tuning::{
    BATCH_JOBS, COVER_PATIENCE, LEMMA_PATIENCE, MAX_EXPANSIONS, PROPAGATED_PARTS, Tuning,
};
use crate::solver::workers::Workers;

#[derive(Debug)]
pub(super) struct Outline {
    graph: Graph,
    /// The depth keeps the graph free of cycles, since a join can make cells open again.
    ids: FxHashMap<(Key, u16), Id>,
    /// The open lemmas that wait for a join or an expansion, by depth, and those that wait for a proof.
    layers: BTreeMap<u16, Vec<Id>>,
    leaves: Vec<Id>,
    caution: Caution,
    capacity: usize,
    /// The work that has gone into it.
    nodes: u64,
}

impl Outline {
    pub fn new(root: Appraisal, caution: Caution) -> Self {
        let mut graph = Graph::default();
        graph.add(root, 0, f32::INFINITY, false);
        let ids = FxHashMap::default();
        Self { graph, ids, layers: BTreeMap::new(), leaves: vec![], caution, capacity: 0, nodes: 0 }
    }

    pub fn is_for(&self, root: &Appraisal, caution: Caution) -> bool {
        (self.graph.appraisal(ROOT).lemma, self.caution) == (root.lemma, caution)
    }

    pub fn lemmas(&self) -> usize {
        self.graph.len()
    }

    /// Whether only leaves are left, which are most of the work and seldom fail; and the work so far.
    pub fn progress(&self) -> (bool, u64) {
        (self.layers.is_empty() && !self.leaves.is_empty(), self.nodes)
    }

    /// Tells how the root has ended, or else works on one more layer. It will hold at most
    /// `capacity` lemmas, and then prove those that are open one by one.
    pub fn step(
        &mut self,
        capacity: usize,
        workers: &mut Workers,
    ) -> Result<Option<Attempt<Strategy>>, Stopped> {
        self.capacity = capacity;
        let batch = self.layers.values().next().unwrap_or(&self.leaves).len();
        if batch == 0 || batch * PROPAGATED_PARTS >= self.graph.len() {
            let open = self.graph.propagate(&mut workers.shared.writer());
            let open = open.ok_or_else(|| workers.clock.halt())?;
            self.clear_queues();
            open.into_iter().for_each(|id| self.queue(id, workers.tuning));
        }
        match self.graph[ROOT].status {
            Status::Proved(strategy) => return Ok(Some(Attempt::Found(strategy))),
            Status::Failed(cost) => return Ok(Some(Attempt::Costs(cost))),
            _ => {}
        }
        let nodes_before = workers.clock.nodes;
        // The clock may stop it with lemmas off the queues. Propagating will list them all.
        self.advance(workers).inspect_err(|_| self.clear_queues())?;
        self.nodes += workers.clock.nodes - nodes_before;
        Ok(None)
    }

    fn clear_queues(&mut self) {
        self.layers.clear();
        self.leaves.clear();
    }

    fn queue(&mut self, id: Id, tuning: &Tuning) {
        match !self.graph[id].joinable && self.is_leaf(id, tuning) {
            true => self.leaves.push(id),
            false => self.layers.entry(self.graph[id].depth).or_default().push(id),
        }
    }

    /// Queues what relied on those of some lemmas that have just failed.
    fn follow_failures(&mut self, ids: &[Id], tuning: &Tuning) {
        for &id in ids {
            if let Status::Failed(_) = self.graph[id].status {
                self.graph.retract_users(id).into_iter().for_each(|user| self.queue(user, tuning));
            }
        }
    }

    fn free_slots(&self) -> usize {
        self.capacity.saturating_sub(self.graph.len())
    }

    fn is_leaf(&self, id: Id, tuning: &Tuning) -> bool {
        let Appraisal { lemma, cost, .. } = self.graph.appraisal(id);
        let small = lemma.cells < tuning.leaf_cells || *cost < tuning.leaf_cost;
        small || self.free_slots() < 5 || self.graph[id].expansions >= MAX_EXPANSIONS
    }

    /// Works on the shallowest lemmas that need a join or an expansion, or else proves the leaves.
    fn advance(&mut self, workers: &mut Workers) -> Result<(), Stopped> {
        let Some((_, mut layer)) = self.layers.pop_first() else {
            return std::mem::take(&mut self.leaves)
                .chunks(BATCH_JOBS)
                .try_for_each(|ids| self.prove(ids, workers));
        };
        self.join(&mut layer, workers)?;
        let (leaves, inner): (Vec<_>, Vec<_>) =
            layer.iter().partition(|&&id| self.is_leaf(id, workers.tuning));
        self.leaves.extend(leaves);
        let mut rest = &inner[..];
        while !rest.is_empty() && self.free_slots() >= 5 {
            let ids;
            (ids, rest) = rest.split_at(rest.len().min(BATCH_JOBS).min(self.free_slots() / 5));
            self.expand(ids, workers)?;
        }
        self.leaves.extend(rest);
        Ok(())
    }

    /// Replaces lemmas of a layer by the ones that cover them.
    fn join(&mut self, layer: &mut Vec<Id>, workers: &mut Workers) -> Result<(), Stopped> {
        let free_slots = self.free_slots();
        let graph = &mut self.graph;
        let joinable =
            layer.iter().filter(|&&id| graph[id].joinable).map(|&id| (id, graph.appraisal(id)));
        let mut lemmas: Vec<_> = joinable
            .filter(|lemma| lemma.1.cost >= workers.tuning.join_cost)
            .take(free_slots)
            .collect();
        let run = gather(&mut lemmas, workers.clock.threads);
        let keeps_joins = workers.shared.keeps_joins();
        let job = |lemmas| JoinLemmas { lemmas, caution: self.caution, keeps_joins };
        let jobs: Vec<_> = lemmas.chunks(run).map(job).collect();
        let families = workers.run(&jobs)?;
        layer.iter().for_each(|&id| graph[id].joinable = false);
        let mut writer = workers.shared.writer();
        for family in families.into_iter().flatten() {
            let chains = writer.joins(&family.joins).ok_or_else(|| workers.clock.halt())?;
            let apart: f32 = family.members.iter().map(|&id| graph.appraisal(id).cost).sum();
            let depth = graph[family.members[0]].depth;
            let cover = graph.add(family.cover, depth, COVER_PATIENCE * apart, false);
            for (at, id) in family.members.into_iter().enumerate() {
                // The first two members have their join in common.
                let chain = chains.get(at.saturating_sub(1)).copied();
                graph[id].status = Status::Joined(cover, chain);
                graph.link(id, cover);
            }
            layer.push(cover);
        }
        layer.retain(|&id| !matches!(graph[id].status, Status::Joined(..)));
        Ok(())
    }

    fn expand(&mut self, ids: &[Id], workers: &mut Workers) -> Result<(), Stopped> {
        let graph = &self.graph;
        let caution = self.caution;
        let failure = |&(_, id): &(u8, Id)| match graph[id].status {
            Status::Failed(cost) => Some((&graph.appraisal(id).lemma, cost)),
            _ => None,
        };
        let job = |&id: &Id| {
            let retraction = match &graph[id].status {
                Status::Retracted(Branch { color, replies, .. }) => Some(Retraction {
                    color: *color,
                    failures: replies.iter().filter_map(failure).collect(),
                }),
                _ => None,
            };
            ExpandLemma {
                appraisal: graph.appraisal(id),
                budget: graph[id].budget,
                caution,
                retraction,
            }
        };
        let outputs = workers.run(&ids.iter().map(job).collect::<Vec<_>>())?;
        for (&id, output) in ids.iter().zip(outputs) {
            self.graph[id].expansions += 1;
            self.graph[id].status = match output {
                Ok(expansion) => Status::Expanded(self.branch(id, expansion, workers.tuning)),
                Err(cost) => Status::Failed(cost),
            };
        }
        self.follow_failures(ids, workers.tuning);
        Ok(())
    }

    /// Links a lemma to those that its expansion leaves.
    fn branch(&mut self, id: Id, expansion: Expansion, tuning: &Tuning) -> Branch {
        let depth = self.graph[id].depth + 1;
        let fills = expansion.replies.iter().map(|reply| reply.appraisal.fill);
        let fill = fills.fold(expansion.fill, u16::max);
        let find = |MergedReply { colors, key, appraisal }| {
            let reply = self.find(key, depth, appraisal, tuning);
            self.graph.link(id, reply);
            (colors, reply)
        };
        let replies = expansion.replies.into_iter().map(find).collect();
        Branch { color: expansion.color, fill, replies }
    }

    /// The node of a lemma that a branch relies on. One that failed gets another try, with more budget.
    fn find(&mut self, key: Key, depth: u16, appraisal: Appraisal, tuning: &Tuning) -> Id {
        let fresh = self.graph.len() as Id;
        let add = || self.graph.add(appraisal, depth, LEMMA_PATIENCE * appraisal.cost, true);
        let id = *self.ids.entry((key, depth)).or_insert_with(add);
        let node = &mut self.graph[id];
        if let Status::Failed(cost) = node.status
            && cost < f32::INFINITY
        {
            node.status = Status::Open;
            node.budget = LEMMA_PATIENCE * cost;
        } else if id != fresh {
            return id;
        }
        self.queue(id, tuning);
        id
    }

    fn prove(&mut self, ids: &[Id], workers: &mut Workers) -> Result<(), Stopped> {
        let job = |&id: &Id| ProveLemma {
            appraisal: self.graph.appraisal(id),
            budget: self.graph[id].budget,
        };
        let outputs = workers.run(&ids.iter().map(job).collect::<Vec<_>>())?;
        for (&id, attempt) in ids.iter().zip(outputs) {
            self.graph[id].status = match attempt {
                Attempt::Found(strategy) => Status::Proved(strategy),
                Attempt::Costs(cost) => Status::Failed(cost),
            };
        }
        self.follow_failures(ids, workers.tuning);
        Ok(())
    }
}
