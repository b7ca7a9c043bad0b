//! The lemmas of an outline, and how each rests on others.

use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;
use virants_virus::Color;

use super::appraisal::Appraisal;
use crate::solver::strategy::{Groups, JoinChain, Strategy, StrategyWriter};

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
    pub status: Status,
    pub depth: u16,
    /// How often it has been expanded.
    pub expansions: u8,
    /// Whether it may yet be joined.
    pub joinable: bool,
    pub budget: f32,
    /// Its latest entry in [`Graph::uses`].
    last_use: Option<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    nodes: Vec<LemmaNode>,
    /// Kept apart, since they are large and propagating hardly reads them. They are in blocks,
    /// since one growing list would leave holes in the heap that take as much memory again.
    appraisals: Vec<Vec<Appraisal>>,
    /// A lemma that has relied on another, and the entry before for that other.
    uses: Vec<(Id, Option<u32>)>,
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
            last_use: None,
        });
        self.nodes.len() as Id - 1
    }

    pub fn appraisal(&self, id: Id) -> &Appraisal {
        &self.appraisals[id as usize / BLOCK][id as usize % BLOCK]
    }

    /// Notes that one lemma relies on another.
    pub fn link(&mut self, user: Id, used: Id) {
        let entry = self.uses.len() as u32;
        let before = self[used].last_use.replace(entry);
        self.uses.push((user, before));
    }

    /// Opens again the lemmas that rely on one that has failed, and lists them. Propagating would
    /// find them too, but takes far longer.
    pub fn retract_users(&mut self, failed: Id) -> Vec<Id> {
        let mut entry = self[failed].last_use;
        let mut retracted = Vec::new();
        while let Some(at) = entry {
            let user;
            (user, entry) = self.uses[at as usize];
            self[user].status = match &self[user].status {
                &Status::Joined(cover, _) if cover == failed => Status::Open,
                Status::Expanded(branch)
                    if branch.replies.iter().any(|reply| reply.1 == failed) =>
                {
                    Status::Retracted(branch.clone())
                }
                _ => continue,
            };
            retracted.push(user);
        }
        retracted
    }

    /// Carries proofs and failures up, and lists the open lemmas that the root still needs. It
    /// gives `None` if the store is full.
    pub fn propagate(&mut self, writer: &mut StrategyWriter) -> Option<Vec<Id>> {
        let mut pass =
            Propagation { seen: vec![false; self.len()], open: Vec::new(), graph: self, writer };
        pass.visit(ROOT)?;
        Some(pass.open)
    }
}

struct Propagation<'a, 'w> {
    graph: &'a mut Graph,
    writer: &'a mut StrategyWriter<'w>,
    seen: Vec<bool>,
    open: Vec<Id>,
}

impl Propagation<'_, '_> {
    fn visit(&mut self, id: Id) -> Option<()> {
        if std::mem::replace(&mut self.seen[id as usize], true) {
            return Some(());
        }
        let change = match &self.graph[id].status {
            &Status::Joined(cover, chain) => self.follow_cover(cover, chain)?,
            Status::Expanded(branch) => self.follow_branch(branch.clone())?,
            _ => None,
        };
        if let Some(status) = change {
            self.graph[id].status = status;
        }
        if matches!(self.graph[id].status, Status::Open | Status::Retracted(_)) {
            self.open.push(id);
        }
        Some(())
    }

    /// The new status of a lemma that was joined, if it has one.
    fn follow_cover(&mut self, cover: Id, chain: Option<JoinChain>) -> Option<Option<Status>> {
        self.visit(cover)?;
        Some(match self.graph[cover].status {
            Status::Proved(strategy) => {
                let strategy = chain.map_or(strategy, |chain| self.writer.through(chain, strategy));
                Some(Status::Proved(strategy.filling(self.graph.appraisal(cover).fill)))
            }
            Status::Failed(_) => Some(Status::Open),
            _ => None,
        })
    }

    /// The same for one that was expanded.
    fn follow_branch(&mut self, branch: Branch) -> Option<Option<Status>> {
        let mut groups = Groups::default();
        let mut answers = ArrayVec::<_, 5>::new();
        for &(colors, reply) in &branch.replies {
            self.visit(reply)?;
            match self.graph[reply].status {
                Status::Proved(answer) => {
                    answers.push(answer);
                    groups = groups.with(colors, answers.len());
                }
                Status::Failed(_) => return Some(Some(Status::Retracted(branch))),
                _ => {}
            }
        }
        if answers.len() < branch.replies.len() {
            return Some(None);
        }
        // A branch has no replies when its own move meets the need.
        let strategy = match answers.is_empty() {
            true => Strategy::default(),
            false => self.writer.answers(groups, &answers)?,
        };
        let strategy = strategy.filling(branch.fill);
        Some(Some(Status::Proved(branch.color.map_or(strategy, |color| strategy.after(color)))))
    }
}
