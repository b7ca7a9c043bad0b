//! The order in which an outline's lemmas are joined, expanded and proved.

use std::collections::{BTreeMap, VecDeque};

use super::graph::{Graph, Id};
use super::joins::gather;
use crate::solver::tuning::{MAX_EXPANSIONS, TASK_LEMMAS, Tuning};

/// What an outline has to work with.
#[derive(Clone, Copy)]
pub(super) struct Means<'a> {
    pub tuning: &'a Tuning,
    pub threads: usize,
    /// For how many more lemmas there is memory.
    pub room: usize,
    pub keeps_joins: bool,
}

/// Lemmas to work on together, and their depth.
pub(super) enum Batch {
    Join(u16, Vec<Id>),
    Expand(u16, Vec<Id>),
    Prove(Vec<Id>),
}

/// The open lemmas at one depth.
#[derive(Debug, Default)]
struct Layer {
    /// Those that may be joined, once the layers above can add no more.
    arrivals: Vec<Id>,
    /// The same, sorted into runs of similar ones.
    runs: Vec<Vec<Id>>,
    /// Those that wait for an expansion.
    ready: VecDeque<Id>,
    /// Its batches that threads are working on.
    batches_out: usize,
}

#[derive(Debug, Default)]
pub(super) struct Schedule {
    layers: BTreeMap<u16, Layer>,
    leaves: VecDeque<Id>,
    leaf_batches_out: usize,
}

impl Schedule {
    /// Queues the lemmas that the graph offers.
    pub fn admit(&mut self, graph: &mut Graph) {
        for id in std::mem::take(&mut graph.offers) {
            let layer = self.layers.entry(graph[id].depth).or_default();
            match graph[id].joinable {
                true => layer.arrivals.push(id),
                false => layer.ready.push_back(id),
            }
        }
    }

    pub fn has_only_leaves(&self) -> bool {
        self.layers.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.layers.is_empty() && self.leaves.is_empty() && self.leaf_batches_out == 0
    }

    /// The shallowest work that is ready. Leaves come last, since a failure above can make them
    /// needless; but a thread that would have to wait proves them meanwhile.
    pub fn next(&mut self, graph: &mut Graph, means: Means) -> Option<Batch> {
        let mut is_shallowest = true;
        let mut batch = None;
        for (&depth, layer) in &mut self.layers {
            if is_shallowest {
                layer.gather(graph, means);
            }
            batch = layer.next(depth, &mut self.leaves, graph, means);
            if batch.is_some() {
                layer.batches_out += 1;
                break;
            }
            is_shallowest &= layer.batches_out == 0;
        }
        while let Some(layer) = self.layers.first_entry().filter(|layer| layer.get().is_idle()) {
            layer.remove();
        }
        batch.or_else(|| self.next_leaves(graph, means))
    }

    /// Takes note that a batch of a layer, or else of leaves, has come back.
    pub fn finish(&mut self, depth: Option<u16>) {
        match depth {
            Some(depth) => self.layers.entry(depth).or_default().batches_out -= 1,
            None => self.leaf_batches_out -= 1,
        }
    }

    fn next_leaves(&mut self, graph: &mut Graph, means: Means) -> Option<Batch> {
        let size = batch_size(self.leaves.len(), means);
        let needed = std::iter::from_fn(|| pop_needed(&mut self.leaves, graph));
        let ids: Vec<_> = needed.take(size).collect();
        self.leaf_batches_out += usize::from(!ids.is_empty());
        (!ids.is_empty()).then_some(Batch::Prove(ids))
    }
}

impl Layer {
    fn is_idle(&self) -> bool {
        self.arrivals.is_empty()
            && self.runs.is_empty()
            && self.ready.is_empty()
            && self.batches_out == 0
    }

    /// Sorts the arrivals into runs, but for those that are not worth joining.
    fn gather(&mut self, graph: &mut Graph, means: Means) {
        let mut joinable = Vec::new();
        for id in self.arrivals.drain(..) {
            let is_dear = graph.appraisal(id).cost >= means.tuning.join_cost;
            if !graph[id].is_needed() {
                graph.give_back(id);
            } else if is_dear && joinable.len() < means.room {
                joinable.push(id);
            } else {
                graph[id].joinable = false;
                self.ready.push_back(id);
            }
        }
        let mut lemmas: Vec<_> = joinable.into_iter().map(|id| (id, graph.appraisal(id))).collect();
        let length = gather(&mut lemmas);
        let runs = lemmas.chunks(length).map(|run| run.iter().map(|lemma| lemma.0).collect());
        self.runs.extend(runs);
    }

    fn next(
        &mut self,
        depth: u16,
        leaves: &mut VecDeque<Id>,
        graph: &mut Graph,
        means: Means,
    ) -> Option<Batch> {
        if let Some(run) = self.runs.pop() {
            return Some(Batch::Join(depth, run));
        }
        let size = batch_size(self.ready.len(), means);
        let mut ids = Vec::new();
        while ids.len() < size
            && let Some(id) = pop_needed(&mut self.ready, graph)
        {
            let has_room = means.room >= 5 * (ids.len() + 1);
            match has_room && !is_leaf(id, graph, means.tuning) {
                true => ids.push(id),
                false => leaves.push_back(id),
            }
        }
        (!ids.is_empty()).then_some(Batch::Expand(depth, ids))
    }
}

fn is_leaf(id: Id, graph: &Graph, tuning: &Tuning) -> bool {
    let appraisal = graph.appraisal(id);
    let is_small = appraisal.lemma.cells < tuning.leaf_cells || appraisal.cost < tuning.leaf_cost;
    is_small || graph[id].expansions >= MAX_EXPANSIONS
}

/// Batches shrink toward the end of a queue, so that threads finish it together.
fn batch_size(waiting: usize, means: Means) -> usize {
    waiting.div_ceil(2 * means.threads - 1).min(TASK_LEMMAS)
}

/// Drops those on the way that a failure has made needless.
fn pop_needed(queue: &mut VecDeque<Id>, graph: &mut Graph) -> Option<Id> {
    loop {
        let id = queue.pop_front()?;
        if graph[id].is_needed() {
            return Some(id);
        }
        graph.give_back(id);
    }
}
