//! The lemmas of an outline, and how each rests on others.

use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;
use virants_virus::Color;

use super::sketch::Appraisal;
use super::strategy::{Answers, Proof, Writer};

pub(super) type Id = u32;
pub(super) const ROOT: Id = 0;

#[derive(Clone, Debug)]
pub(super) enum State {
    Open,
    /// Open again, since a lemma of this step failed.
    Retracted(Branch),
    /// Covered by another lemma.
    Joined(Id),
    Expanded(Branch),
    Proved(Proof),
    /// The work expected to remain was over its budget.
    Failed(f32),
}

/// The prover's move, if it has one, and a lemma for each merged reply. Every color is in one.
#[derive(Clone, Debug)]
pub(super) struct Branch {
    pub color: Option<Color>,
    /// Enough moves to fill the pockets that this step makes.
    pub fill: u16,
    pub replies: ArrayVec<(u8, Id), 5>,
}

#[derive(Debug)]
pub(super) struct Node {
    pub state: State,
    pub depth: u16,
    /// How many steps have been sought for it.
    pub steps: u8,
    /// Whether it may yet be joined.
    pub joinable: bool,
    pub budget: f32,
    /// Its latest entry in [`Graph::uses`].
    last_use: Option<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    /// Kept apart, since they are large and a review hardly reads them.
    appraisals: Vec<Appraisal>,
    /// A lemma that has relied on another, and the entry before for that other.
    uses: Vec<(Id, Option<u32>)>,
}

impl Index<Id> for Graph {
    type Output = Node;
    fn index(&self, id: Id) -> &Node {
        &self.nodes[id as usize]
    }
}

impl IndexMut<Id> for Graph {
    fn index_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id as usize]
    }
}

impl Graph {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn add(&mut self, appraisal: Appraisal, depth: u16, budget: f32, joinable: bool) -> Id {
        self.appraisals.push(appraisal);
        self.nodes.push(Node {
            state: State::Open,
            depth,
            steps: 0,
            joinable,
            budget,
            last_use: None,
        });
        self.nodes.len() as Id - 1
    }

    pub fn appraisal(&self, id: Id) -> &Appraisal {
        &self.appraisals[id as usize]
    }

    /// Notes that one lemma relies on another.
    pub fn link(&mut self, user: Id, used: Id) {
        let entry = self.uses.len() as u32;
        let before = self[used].last_use.replace(entry);
        self.uses.push((user, before));
    }

    /// Opens again the lemmas that rely on one that has failed, and lists them. A review would
    /// find them too, but takes far longer.
    pub fn reopen_users(&mut self, failed: Id) -> Vec<Id> {
        let (mut entry, mut reopened) = (self[failed].last_use, Vec::new());
        while let Some(at) = entry {
            let user;
            (user, entry) = self.uses[at as usize];
            self[user].state = match &self[user].state {
                &State::Joined(cover) if cover == failed => State::Open,
                State::Expanded(branch) if branch.replies.iter().any(|reply| reply.1 == failed) => {
                    State::Retracted(branch.clone())
                }
                _ => continue,
            };
            reopened.push(user);
        }
        reopened
    }

    /// Carries proofs and failures up, and lists the open lemmas that the root still needs. It
    /// gives `None` if the library is full.
    pub fn review(&mut self, writer: &mut Writer) -> Option<Vec<Id>> {
        let mut review =
            Review { seen: vec![false; self.len()], open: Vec::new(), graph: self, writer };
        review.visit(ROOT)?;
        Some(review.open)
    }
}

struct Review<'a, 'w> {
    graph: &'a mut Graph,
    writer: &'a mut Writer<'w>,
    seen: Vec<bool>,
    open: Vec<Id>,
}

impl Review<'_, '_> {
    fn visit(&mut self, id: Id) -> Option<()> {
        if std::mem::replace(&mut self.seen[id as usize], true) {
            return Some(());
        }
        let change = match &self.graph[id].state {
            &State::Joined(cover) => self.follow_cover(cover)?,
            State::Expanded(branch) => self.follow_branch(branch.clone())?,
            _ => None,
        };
        if let Some(state) = change {
            self.graph[id].state = state;
        }
        if matches!(self.graph[id].state, State::Open | State::Retracted(_)) {
            self.open.push(id);
        }
        Some(())
    }

    fn follow_cover(&mut self, cover: Id) -> Option<Option<State>> {
        self.visit(cover)?;
        Some(match self.graph[cover].state {
            State::Proved(proof) => {
                Some(State::Proved(proof.filling(self.graph.appraisal(cover).fill)))
            }
            State::Failed(_) => Some(State::Open),
            _ => None,
        })
    }

    fn follow_branch(&mut self, branch: Branch) -> Option<Option<State>> {
        let mut answers = Answers::default();
        for &(group, reply) in &branch.replies {
            self.visit(reply)?;
            match self.graph[reply].state {
                State::Proved(proof) => answers.add(group, proof),
                State::Failed(_) => return Some(Some(State::Retracted(branch))),
                _ => {}
            }
        }
        if answers.count() < branch.replies.len() {
            return Some(None);
        }
        // A step has no replies when its own move meets the need.
        let proof = if branch.replies.is_empty() {
            Proof::default()
        } else {
            self.writer.record(&answers)?
        };
        let proof = proof.filling(branch.fill);
        Some(Some(State::Proved(branch.color.map_or(proof, |color| proof.after(color)))))
    }
}
