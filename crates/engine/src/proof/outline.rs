//! A large proof, laid out a move at a time so that similar lines can share one continuation.
//!
//! A depth-first search merges only the replies in one position. Far more alike are cousins, which
//! differ by the order of some moves. So the outline takes all the lemmas at one depth together,
//! joins those that are alike, and gives each that is left a step. Small lemmas are proved by the
//! depth-first search. When one fails, whatever relied on it is opened again.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use virants_virus::vector::Simd;

use super::cousins::{Join, gather};
use super::crew::{Crew, Job};
use super::graph::{Branch, Graph, Id, ROOT, State};
use super::search::{Attempt, Search};
use super::sketch::{Appraisal, Caution, Expand, Retraction};
use super::tuning::Tuning;
use crate::clock::Stopped;
use crate::key::Key;

/// Jobs in a batch, which bounds the memory for their results.
const BATCH: usize = 2048;
/// A review drops the lemmas that are no longer needed. That pays before a batch that is at least
/// one part in this many of the graph.
const REVIEWED_PARTS: usize = 64;
/// A lemma that has had this many steps is left to the depth-first search, which always ends.
const MAX_STEPS: u8 = 30;
/// How much dearer than it looked a lemma may seem before it fails. A cover fails much sooner,
/// since its members can still be tried apart.
const PATIENCE: f32 = 1000.0;
const COVER_PATIENCE: f32 = 8.0;

#[derive(Debug)]
pub(super) struct Outline {
    graph: Graph,
    /// The depth keeps the graph free of cycles, since a join can reopen cells.
    known: FxHashMap<(Key, u16), Id>,
    /// The open lemmas that wait for a join or a step, by depth, and those that wait for a proof.
    layers: BTreeMap<u16, Vec<Id>>,
    leaves: Vec<Id>,
    caution: Caution,
    capacity: usize,
}

impl Outline {
    /// What a lemma takes, with its share of the lists and batches that it passes through.
    pub const BYTES_PER_LEMMA: usize = 640;

    /// It will hold at most `capacity` lemmas, and then prove those that are open one by one.
    pub fn new(root: Appraisal, caution: Caution, capacity: usize) -> Self {
        let mut graph = Graph::default();
        graph.add(root, 0, 0.0, false);
        let (known, layers, leaves) = Default::default();
        Self { graph, known, layers, leaves, caution, capacity }
    }

    pub fn is_for(&self, root: &Appraisal, caution: Caution) -> bool {
        (self.graph.appraisal(ROOT).lemma, self.caution) == (root.lemma, caution)
    }

    /// Tries to prove the root within a budget. If the clock stops it, it can go on later.
    pub fn attempt(&mut self, budget: f32, crew: &mut Crew) -> Result<Attempt, Stopped> {
        self.graph[ROOT].budget = budget.max(self.graph[ROOT].budget);
        // The clock may have stopped it with lemmas off the queues. A review lists them all.
        (self.layers, self.leaves) = Default::default();
        loop {
            let batch = self.layers.values().next().unwrap_or(&self.leaves).len();
            if batch == 0 || batch * REVIEWED_PARTS >= self.graph.len() {
                let open =
                    self.graph.review(&mut crew.store.writer()).ok_or_else(|| crew.clock.halt())?;
                (self.layers, self.leaves) = Default::default();
                open.into_iter().for_each(|id| self.queue(id, crew.tuning));
            }
            match self.graph[ROOT].state {
                State::Proved(proof) => return Ok(Attempt::Proved(proof)),
                State::Failed(cost) => return Ok(Attempt::Costs(cost)),
                _ => self.advance(crew)?,
            }
        }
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
            if let State::Failed(_) = self.graph[id].state {
                self.graph.reopen_users(id).into_iter().for_each(|user| self.queue(user, tuning));
            }
        }
    }

    fn room(&self) -> usize {
        self.capacity.saturating_sub(self.graph.len())
    }

    fn is_leaf(&self, id: Id, tuning: &Tuning) -> bool {
        let Appraisal { lemma, cost, .. } = self.graph.appraisal(id);
        let small = lemma.cells < tuning.leaf_cells || *cost < tuning.leaf_cost;
        small || self.room() < 5 || self.graph[id].steps >= MAX_STEPS
    }

    /// Works on the shallowest lemmas that need a join or a step, or else proves the leaves.
    fn advance(&mut self, crew: &mut Crew) -> Result<(), Stopped> {
        let Some((_, mut layer)) = self.layers.pop_first() else {
            return std::mem::take(&mut self.leaves)
                .chunks(BATCH)
                .try_for_each(|ids| self.prove(ids, crew));
        };
        self.join(&mut layer, crew)?;
        let (leaves, inner): (Vec<_>, Vec<_>) =
            layer.iter().partition(|&&id| self.is_leaf(id, crew.tuning));
        self.leaves.extend(leaves);
        let mut rest = &inner[..];
        while !rest.is_empty() && self.room() >= 5 {
            let ids;
            (ids, rest) = rest.split_at(rest.len().min(BATCH).min(self.room() / 5));
            self.expand(ids, crew)?;
        }
        self.leaves.extend(rest);
        Ok(())
    }

    /// Replaces lemmas of a layer by the ones that cover them.
    fn join(&mut self, layer: &mut Vec<Id>, crew: &mut Crew) -> Result<(), Stopped> {
        let (room, graph, caution) = (self.room(), &mut self.graph, self.caution);
        let joinable =
            layer.iter().filter(|&&id| graph[id].joinable).map(|&id| (id, graph.appraisal(id)));
        let mut lemmas: Vec<_> =
            joinable.filter(|lemma| lemma.1.cost >= crew.tuning.join_cost).take(room).collect();
        let run = gather(&mut lemmas, crew.clock.threads);
        let jobs: Vec<_> = lemmas.chunks(run).map(|lemmas| Join { lemmas, caution }).collect();
        let families = crew.run(&jobs)?;
        layer.iter().for_each(|&id| graph[id].joinable = false);
        for family in families.into_iter().flatten() {
            let apart: f32 = family.members.iter().map(|&id| graph.appraisal(id).cost).sum();
            let depth = graph[family.members[0]].depth;
            let cover = graph.add(family.cover, depth, COVER_PATIENCE * apart, false);
            for id in family.members {
                graph[id].state = State::Joined(cover);
                graph.link(id, cover);
            }
            layer.push(cover);
        }
        layer.retain(|&id| !matches!(graph[id].state, State::Joined(_)));
        Ok(())
    }

    fn expand(&mut self, ids: &[Id], crew: &mut Crew) -> Result<(), Stopped> {
        let (graph, caution) = (&self.graph, self.caution);
        let failure = |&(_, id): &(u8, Id)| match graph[id].state {
            State::Failed(cost) => Some((&graph.appraisal(id).lemma, cost)),
            _ => None,
        };
        let job = |&id: &Id| {
            let retraction = match &graph[id].state {
                State::Retracted(Branch { color, replies, .. }) => Some(Retraction {
                    color: *color,
                    failures: replies.iter().filter_map(failure).collect(),
                }),
                _ => None,
            };
            Expand { appraisal: graph.appraisal(id), budget: graph[id].budget, caution, retraction }
        };
        let outputs = crew.run(&ids.iter().map(job).collect::<Vec<_>>())?;
        for (&id, output) in ids.iter().zip(outputs) {
            let depth = self.graph[id].depth + 1;
            self.graph[id].steps += 1;
            self.graph[id].state = output.map_or_else(State::Failed, |step| {
                let fill = step.replies.iter().map(|reply| reply.2.fill).fold(step.fill, u16::max);
                let find = |(group, key, reply)| {
                    let reply = self.find(key, depth, reply, crew.tuning);
                    self.graph.link(id, reply);
                    (group, reply)
                };
                let replies = step.replies.into_iter().map(find).collect();
                State::Expanded(Branch { color: step.color, fill, replies })
            });
        }
        self.follow_failures(ids, crew.tuning);
        Ok(())
    }

    /// The node of a lemma that a step relies on. One that failed gets another try, with more budget.
    fn find(&mut self, key: Key, depth: u16, appraisal: Appraisal, tuning: &Tuning) -> Id {
        let fresh = self.graph.len() as Id;
        let add = || self.graph.add(appraisal, depth, PATIENCE * appraisal.cost, true);
        let id = *self.known.entry((key, depth)).or_insert_with(add);
        let node = &mut self.graph[id];
        if let State::Failed(cost) = node.state
            && cost < f32::INFINITY
        {
            (node.state, node.budget) = (State::Open, PATIENCE * cost);
        } else if id != fresh {
            return id;
        }
        self.queue(id, tuning);
        id
    }

    fn prove(&mut self, ids: &[Id], crew: &mut Crew) -> Result<(), Stopped> {
        let job =
            |&id: &Id| Prove { appraisal: self.graph.appraisal(id), budget: self.graph[id].budget };
        let outputs = crew.run(&ids.iter().map(job).collect::<Vec<_>>())?;
        for (&id, attempt) in ids.iter().zip(outputs) {
            self.graph[id].state = match attempt {
                Attempt::Proved(proof) => State::Proved(proof),
                Attempt::Costs(cost) => State::Failed(cost),
            };
        }
        self.follow_failures(ids, crew.tuning);
        Ok(())
    }
}

/// The depth-first search of one lemma.
pub(super) struct Prove<'a> {
    pub appraisal: &'a Appraisal,
    pub budget: f32,
}

impl Job for Prove<'_> {
    type Output = Attempt;
    const SHARED: bool = true;

    #[inline(always)]
    fn run<S: Simd>(&self, search: &mut Search<S>) -> Result<Attempt, Stopped> {
        search.start(self.appraisal, self.budget)
    }
}
