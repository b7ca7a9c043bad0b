//! The order in which an outline's lemmas are joined, expanded and proved.
//!
//! That is breadth first, for as long as there is memory. A layer may use only a share of the room that
//! is left, and its other lemmas are *parked*. When all below the first part is proved and freed, the
//! latest that were parked go on. So less memory costs only the joins between the parts.

use std::collections::{BTreeMap, VecDeque};

use super::graph::{Graph, Id};
use super::joins::{gather, halve};
use crate::Activity;
use crate::solver::tuning::{
    CELLS_PER_LAYER, MAX_EXPANSIONS, ROOM_PER_EXPANSION, TASK_LEMMAS, Tuning,
};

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
    /// How many more it may expand, from when it begins to.
    quota: Option<usize>,
    /// Those past the quota, since the last look.
    surplus: Vec<Id>,
}

#[derive(Debug, Default)]
pub(super) struct Queues {
    layers: BTreeMap<u16, Layer>,
    /// By depth.
    parked: BTreeMap<u16, Vec<Id>>,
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
        self.layers.is_empty() && !self.has_parked()
    }

    pub fn has_parked(&self) -> bool {
        !self.parked.is_empty()
    }

    pub fn is_at_rest(&self) -> bool {
        self.leaf_tasks_out == 0 && self.layers.values().all(|layer| layer.tasks_out == 0)
    }

    /// Keeps the lemmas for which `keep` is true. It may change their numbers.
    pub fn retain(&mut self, keep: impl Fn(&mut Id) -> bool + Copy) {
        for layer in self.layers.values_mut() {
            layer.arrivals.retain_mut(keep);
            layer.runs.iter_mut().for_each(|run| run.retain_mut(keep));
            layer.runs.retain(|run| !run.is_empty());
            layer.ready.retain_mut(keep);
        }
        self.parked.values_mut().for_each(|ids| ids.retain_mut(keep));
        self.parked.retain(|_, ids| !ids.is_empty());
        self.leaves.retain_mut(keep);
    }

    pub fn is_empty(&self) -> bool {
        self.has_only_leaves() && self.leaves.is_empty() && self.leaf_tasks_out == 0
    }

    /// `room` is for how many more lemmas there is memory.
    pub fn next(
        &mut self,
        graph: &mut Graph,
        means: Means,
        room: usize,
    ) -> Option<(Activity, Vec<Id>)> {
        loop {
            let found = self.next_unparked(graph, means, room);
            if found.is_some() || !self.layers.is_empty() || self.leaf_tasks_out > 0 {
                return found;
            }
            let (depth, ids) = self.parked.pop_last()?;
            self.layers.insert(depth, Layer { ready: ids.into(), ..Layer::default() });
        }
    }

    /// The shallowest work that is ready. Leaves come last, since a failure above can make them
    /// needless; but a thread that would have to wait proves them meanwhile.
    fn next_unparked(
        &mut self,
        graph: &mut Graph,
        means: Means,
        room: usize,
    ) -> Option<(Activity, Vec<Id>)> {
        let mut is_shallowest = true;
        let mut found = None;
        for (&depth, layer) in &mut self.layers {
            if is_shallowest {
                layer.gather(graph, means, room);
            }
            found = layer.next(&mut self.leaves, graph, means, room);
            if !layer.surplus.is_empty() {
                self.parked.entry(depth).or_default().append(&mut layer.surplus);
            }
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

    /// If not all that wait fit in it, some that are alike go first, so that their lines still join.
    fn set_quota(&mut self, graph: &Graph, tuning: &Tuning, room: usize) {
        let cells_above_leaves =
            (graph.appraisal(self.ready[0]).lemma.cells - tuning.leaf_cells).max(0);
        let quota =
            (room / (ROOM_PER_EXPANSION + cells_above_leaves as usize / CELLS_PER_LAYER)).max(1);
        self.quota = Some(quota);
        if self.ready.len() > quota {
            let mut lemmas: Vec<_> =
                self.ready.iter().map(|&id| (id, graph.appraisal(id))).collect();
            halve(&mut lemmas, quota);
            self.ready = lemmas.into_iter().map(|(id, _)| id).collect();
        }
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
        if self.quota.is_none() && !self.ready.is_empty() {
            self.set_quota(graph, means.tuning, room);
        }
        let size = task_size(self.ready.len(), means);
        let mut ids = Vec::new();
        while ids.len() < size
            && let Some(id) = pop_needed(&mut self.ready, graph)
        {
            let has_room = room >= 5 * (ids.len() + 1);
            match &mut self.quota {
                _ if is_leaf(id, graph, means.tuning) || !has_room && ids.is_empty() => {
                    leaves.push_back(id)
                }
                Some(quota @ 1..) if has_room => {
                    *quota -= 1;
                    ids.push(id);
                }
                _ => self.surplus.push(id),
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
