//! The order in which an outline's lemmas are joined, expanded and proved.

use std::collections::{BTreeMap, VecDeque};

use super::graph::{Graph, Id};
use super::joins::gather;
use crate::Activity;
use crate::solver::tuning::{MAX_EXPANSIONS, TASK_LEMMAS, Tuning};

/// What an outline has to work with.
#[derive(Clone, Copy)]
pub(super) struct Means<'a> {
    pub tuning: &'a Tuning,
    pub threads: usize,
    pub keeps_joins: bool,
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
    /// Its tasks that threads are working on.
    tasks_out: usize,
}

#[derive(Debug, Default)]
pub(super) struct Queues {
    layers: BTreeMap<u16, Layer>,
    leaves: VecDeque<Id>,
    leaf_tasks_out: usize,
}

impl Queues {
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
        self.layers.is_empty() && self.leaves.is_empty() && self.leaf_tasks_out == 0
    }

    /// The shallowest work that is ready. Leaves come last, since a failure above can make them
    /// needless; but a thread that would have to wait proves them meanwhile.
    /// `room` is for how many more lemmas there is memory.
    pub fn next(
        &mut self,
        graph: &mut Graph,
        means: Means,
        room: usize,
    ) -> Option<(Activity, Vec<Id>)> {
        let mut is_shallowest = true;
        let mut found = None;
        for layer in self.layers.values_mut() {
            if is_shallowest {
                layer.gather(graph, means, room);
            }
            found = layer.next(&mut self.leaves, graph, means, room);
            if found.is_some() {
                layer.tasks_out += 1;
                break;
            }
            is_shallowest &= layer.tasks_out == 0;
        }
        while let Some(layer) = self.layers.first_entry().filter(|layer| layer.get().is_idle()) {
            layer.remove();
        }
        found.or_else(|| self.next_leaves(graph, means))
    }

    /// Takes note that a task of a layer, or else of leaves, has come back.
    pub fn finish(&mut self, depth: Option<u16>) {
        match depth {
            Some(depth) => self.layers.entry(depth).or_default().tasks_out -= 1,
            None => self.leaf_tasks_out -= 1,
        }
    }

    fn next_leaves(&mut self, graph: &mut Graph, means: Means) -> Option<(Activity, Vec<Id>)> {
        let size = task_size(self.leaves.len(), means);
        let needed = std::iter::from_fn(|| pop_needed(&mut self.leaves, graph));
        let ids: Vec<_> = needed.take(size).collect();
        self.leaf_tasks_out += usize::from(!ids.is_empty());
        (!ids.is_empty()).then_some((Activity::Leaves, ids))
    }
}

impl Layer {
    fn is_idle(&self) -> bool {
        self.arrivals.is_empty()
            && self.runs.is_empty()
            && self.ready.is_empty()
            && self.tasks_out == 0
    }

    /// Sorts the arrivals into runs, but for those that are not worth joining.
    fn gather(&mut self, graph: &mut Graph, means: Means, room: usize) {
        let mut joinable = Vec::new();
        for id in self.arrivals.drain(..) {
            let is_dear = graph.appraisal(id).cost >= means.tuning.join_cost;
            if !graph[id].is_needed() {
                graph.give_back(id);
            } else if is_dear && joinable.len() < room {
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
        leaves: &mut VecDeque<Id>,
        graph: &mut Graph,
        means: Means,
        room: usize,
    ) -> Option<(Activity, Vec<Id>)> {
        if let Some(run) = self.runs.pop() {
            return Some((Activity::Join, run));
        }
        let size = task_size(self.ready.len(), means);
        let mut ids = Vec::new();
        while ids.len() < size
            && let Some(id) = pop_needed(&mut self.ready, graph)
        {
            let has_room = room >= 5 * (ids.len() + 1);
            match has_room && !is_leaf(id, graph, means.tuning) {
                true => ids.push(id),
                false => leaves.push_back(id),
            }
        }
        (!ids.is_empty()).then_some((Activity::Expand, ids))
    }
}

fn is_leaf(id: Id, graph: &Graph, tuning: &Tuning) -> bool {
    let appraisal = graph.appraisal(id);
    let is_small = appraisal.lemma.cells < tuning.leaf_cells || appraisal.cost < tuning.leaf_cost;
    is_small || graph[id].expansions >= MAX_EXPANSIONS
}

/// Tasks shrink toward the end of a queue, so that threads finish it together.
fn task_size(waiting: usize, means: Means) -> usize {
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
