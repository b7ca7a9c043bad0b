//! The lemmas of an outline, how each rests on others, and which of them the root needs.
//!
//! These hold between any two calls, and `Graph::check` tests them:
//!
//! 1. A lemma rests only on deeper ones, or on a cover at its own depth, which is never joined
//!    itself. So there is no cycle.
//! 2. `needed_by` counts the needed lemmas that rest on it, and one more for the root.
//! 3. A lemma that is joined or expanded rests on none that has failed.
//! 4. A needed lemma that is open has been offered, and not yet given back.
//!
//! So if nothing is on offer and the root has not failed, all that it needs is proved.

use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;
use virants_virus::Color;

use super::appraisal::Appraisal;
use crate::solver::strategy::{JoinChain, Strategy};

pub(super) type Id = u32;
pub(super) const ROOT: Id = 0;
const BLOCK: usize = 128;

#[derive(Clone, Debug)]
pub(super) enum Status {
    Open,
    /// Open again, since a lemma of this branch failed.
    Retracted(Branch),
    /// It has a cover, and if the joins are kept, a chain of them to that.
    Joined(Id, Option<JoinChain>),
    Expanded(Branch),
    Proved(Strategy),
    /// The work expected to remain was over its budget.
    Failed(f32),
}

impl Status {
    /// The lemmas that it rests on. A retracted branch keeps its own, since the next is much alike.
    pub fn supports(&self) -> ArrayVec<Id, 5> {
        match self {
            &Self::Joined(cover, _) => ArrayVec::from_iter([cover]),
            Self::Expanded(branch) | Self::Retracted(branch) => {
                branch.replies.iter().map(|reply| reply.1).collect()
            }
            _ => ArrayVec::new(),
        }
    }
}

/// The prover's move, if it has one, and a lemma for each merged reply. Every color is in one.
#[derive(Clone, Debug)]
pub(super) struct Branch {
    pub color: Option<Color>,
    /// Enough moves to fill the pockets that this branch makes.
    pub fill: u16,
    pub replies: ArrayVec<(u8, Id), 5>,
}

#[derive(Debug)]
pub(super) struct LemmaNode {
    status: Status,
    pub depth: u16,
    /// How often it has been expanded.
    pub expansions: u8,
    /// Whether it may yet be joined.
    pub joinable: bool,
    pub budget: f32,
    /// How many needed lemmas rest on it. With none, it is not needed.
    needed_by: u32,
    /// Whether it was offered for work, and has not been given back.
    is_offered: bool,
    /// Its latest entry in [`Graph::uses`].
    last_use: Option<u32>,
}

impl LemmaNode {
    pub fn status(&self) -> &Status {
        &self.status
    }

    fn is_open(&self) -> bool {
        matches!(self.status, Status::Open | Status::Retracted(_))
    }

    pub fn is_needed(&self) -> bool {
        self.needed_by > 0
    }
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    nodes: Vec<LemmaNode>,
    /// Kept apart, since they are large and seldom read. They are in blocks, since one growing
    /// list would leave holes in the heap that take as much memory again.
    appraisals: Vec<Vec<Appraisal>>,
    /// A lemma that has rested on another, and the entry before for that other.
    uses: Vec<(Id, Option<u32>)>,
    /// Open lemmas that have become needed. Whoever takes one must [`Graph::give_back`] it.
    pub offers: Vec<Id>,
}

impl Index<Id> for Graph {
    type Output = LemmaNode;
    fn index(&self, id: Id) -> &LemmaNode {
        &self.nodes[id as usize]
    }
}

impl IndexMut<Id> for Graph {
    fn index_mut(&mut self, id: Id) -> &mut LemmaNode {
        &mut self.nodes[id as usize]
    }
}

impl Graph {
    pub fn new(root: Appraisal) -> Self {
        let mut graph = Self::default();
        graph.add(root, 0, f32::INFINITY, false);
        graph.hold(ROOT);
        graph
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn add(&mut self, appraisal: Appraisal, depth: u16, budget: f32, joinable: bool) -> Id {
        let block = self.len() / BLOCK;
        if block == self.appraisals.len() {
            self.appraisals.push(Vec::with_capacity(BLOCK));
        }
        self.appraisals[block].push(appraisal);
        self.nodes.push(LemmaNode {
            status: Status::Open,
            depth,
            expansions: 0,
            joinable,
            budget,
            needed_by: 0,
            is_offered: false,
            last_use: None,
        });
        self.nodes.len() as Id - 1
    }

    pub fn appraisal(&self, id: Id) -> &Appraisal {
        &self.appraisals[id as usize / BLOCK][id as usize % BLOCK]
    }

    /// Changes a lemma's status. Whatever then rests on a failure is open again.
    pub fn set(&mut self, id: Id, status: Status) {
        let supports = status.supports();
        self.replace(id, status);
        for used in supports {
            self.note_use(id, used);
            if let Status::Failed(_) = self[used].status {
                self.retract(id, used);
            }
        }
        if let Status::Failed(_) = self[id].status {
            let mut entry = self[id].last_use.take();
            while let Some(at) = entry {
                let user;
                (user, entry) = self.uses[at as usize];
                self.retract(user, id);
            }
        }
    }

    /// Ends the work on an offer. If it is still open, it is offered again once it is needed.
    pub fn give_back(&mut self, id: Id) {
        self[id].is_offered = false;
        self.offer(id);
    }

    /// Drops the lemmas that the root does not need, and numbers the others anew, in the same order.
    /// It returns each one's new number. None may be in `offers`.
    pub fn sweep(&mut self) -> Vec<Option<Id>> {
        let mut kept = 0;
        let mut numbers = vec![None; self.len()];
        for (old, number) in (0..).zip(&mut numbers) {
            if self[old].is_needed() {
                self.nodes.swap(kept, old as usize);
                self.appraisals[kept / BLOCK][kept % BLOCK] = *self.appraisal(old);
                *number = Some(kept as Id);
                kept += 1;
            }
        }
        self.nodes.truncate(kept);
        self.nodes.shrink_to(kept + kept / 2);
        self.appraisals.truncate(kept.div_ceil(BLOCK));
        self.appraisals[(kept - 1) / BLOCK].truncate((kept - 1) % BLOCK + 1);

        self.uses = Vec::new();
        self.nodes.iter_mut().for_each(|node| node.last_use = None);
        for id in 0..kept as Id {
            let renumber =
                |used: &mut Id| *used = numbers[*used as usize].expect("it is needed too");
            match &mut self[id].status {
                Status::Joined(cover, _) => renumber(cover),
                Status::Expanded(branch) | Status::Retracted(branch) => {
                    branch.replies.iter_mut().for_each(|reply| renumber(&mut reply.1));
                }
                _ => {}
            }
            self[id].status.supports().into_iter().for_each(|used| self.note_use(id, used));
        }
        numbers
    }

    /// Panics unless the invariants hold.
    pub fn check(&self) {
        let mut needed_by = vec![0; self.len()];
        needed_by[ROOT as usize] = 1;
        for node in &self.nodes {
            for used in node.status.supports() {
                let support = &self[used];
                let is_cover = matches!(node.status, Status::Joined(..));
                assert_eq!(support.depth, node.depth + u16::from(!is_cover));
                assert!(
                    !is_cover || !support.joinable && !matches!(support.status, Status::Joined(..))
                );
                assert!(node.is_open() || !matches!(support.status, Status::Failed(_)));
                needed_by[used as usize] += u32::from(node.is_needed());
            }
            assert!(node.is_offered || !(node.is_open() && node.is_needed()));
        }
        assert!(self.nodes.iter().map(|node| node.needed_by).eq(needed_by));
    }

    fn note_use(&mut self, user: Id, used: Id) {
        let entry = self.uses.len() as u32;
        let before = self[used].last_use.replace(entry);
        self.uses.push((user, before));
    }

    /// Opens a lemma again, if it still rests on one that has failed.
    fn retract(&mut self, user: Id, failed: Id) {
        let status = &self[user].status;
        match status {
            _ if !status.supports().contains(&failed) => {}
            Status::Joined(..) => self.replace(user, Status::Open),
            Status::Expanded(branch) => self.replace(user, Status::Retracted(branch.clone())),
            _ => {}
        }
    }

    fn replace(&mut self, id: Id, status: Status) {
        let before = std::mem::replace(&mut self[id].status, status);
        if self[id].is_needed() {
            // In this order, what both rest on stays needed throughout.
            self[id].status.supports().into_iter().for_each(|used| self.hold(used));
            before.supports().into_iter().for_each(|used| self.release(used));
            self.offer(id);
        }
    }

    fn hold(&mut self, id: Id) {
        self[id].needed_by += 1;
        if self[id].needed_by == 1 {
            self[id].status.supports().into_iter().for_each(|used| self.hold(used));
            self.offer(id);
        }
    }

    fn release(&mut self, id: Id) {
        self[id].needed_by -= 1;
        if self[id].needed_by == 0 {
            self[id].status.supports().into_iter().for_each(|used| self.release(used));
        }
    }

    fn offer(&mut self, id: Id) {
        let node = &mut self[id];
        if node.is_open() && node.is_needed() && !node.is_offered {
            node.is_offered = true;
            self.offers.push(id);
        }
    }
}
