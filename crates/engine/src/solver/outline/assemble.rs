//! One strategy from a finished outline.

use arrayvec::ArrayVec;

use super::graph::{Branch, Graph, Id, ROOT, Status};
use crate::solver::strategy::{Groups, Strategy, StrategyWriter};

/// The root's strategy, once no lemma that it needs is open. It gives `None` if the store is full.
pub(super) fn assemble(graph: &Graph, writer: &mut StrategyWriter) -> Option<Strategy> {
    Assembly { graph, writer, strategies: vec![None; graph.len()] }.strategy(ROOT)
}

struct Assembly<'a, 'w> {
    graph: &'a Graph,
    writer: &'a mut StrategyWriter<'w>,
    strategies: Vec<Option<Strategy>>,
}

impl Assembly<'_, '_> {
    fn strategy(&mut self, id: Id) -> Option<Strategy> {
        if let Some(strategy) = self.strategies[id as usize] {
            return Some(strategy);
        }
        let strategy = match *self.graph[id].status() {
            Status::Proved(strategy) => strategy,
            Status::Expanded(ref branch) => self.of_branch(branch)?,
            Status::Joined(cover, chain) => {
                let strategy = self.strategy(cover)?.filling(self.graph.appraisal(cover).fill);
                chain.map_or(strategy, |chain| self.writer.through(chain, strategy))
            }
            _ => unreachable!("a finished outline rests on proved lemmas alone"),
        };
        self.strategies[id as usize] = Some(strategy);
        Some(strategy)
    }

    fn of_branch(&mut self, branch: &Branch) -> Option<Strategy> {
        let mut groups = Groups::default();
        let mut answers = ArrayVec::<_, 5>::new();
        for &(colors, reply) in &branch.replies {
            answers.push(self.strategy(reply)?);
            groups = groups.with(colors, answers.len());
        }
        // A branch has no replies when its own move meets the need.
        let strategy = match answers.is_empty() {
            true => Strategy::default(),
            false => self.writer.answers(groups, &answers)?,
        };
        let strategy = strategy.filling(branch.fill);
        Some(branch.color.map_or(strategy, |color| strategy.after(color)))
    }
}
