//! A lemma whose supports are all proved is proved itself, and needs them no more.

use arrayvec::ArrayVec;

use super::graph::{Branch, Graph, Id, ROOT, Status};
use crate::solver::strategy::{Groups, Strategy, StrategyWriter};

/// Gives a strategy to every needed lemma that can have one. It gives `None` if the store is full.
pub(super) fn assemble(graph: &mut Graph, writer: &mut StrategyWriter) -> Option<()> {
    let is_visited = vec![false; graph.len()];
    Assembly { graph, writer, is_visited }.visit(ROOT)
}

struct Assembly<'a, 'w> {
    graph: &'a mut Graph,
    writer: &'a mut StrategyWriter<'w>,
    is_visited: Vec<bool>,
}

impl Assembly<'_, '_> {
    fn visit(&mut self, id: Id) -> Option<()> {
        if std::mem::replace(&mut self.is_visited[id as usize], true) {
            return Some(());
        }
        let supports = self.graph[id].status().supports();
        let mut proved = ArrayVec::<_, 5>::new();
        for &support in &supports {
            self.visit(support)?;
            if let &Status::Proved(strategy) = self.graph[support].status() {
                proved.push(strategy);
            }
        }
        let strategy = match *self.graph[id].status() {
            _ if proved.len() < supports.len() => return Some(()),
            Status::Expanded(ref branch) => of_branch(branch, &proved, self.writer)?,
            Status::Joined(cover, chain) => {
                let strategy = proved[0].filling(self.graph.appraisal(cover).fill);
                chain.map_or(strategy, |chain| self.writer.through(chain, strategy))
            }
            _ => return Some(()),
        };
        self.graph.set(id, Status::Proved(strategy));
        Some(())
    }
}

fn of_branch(
    branch: &Branch,
    answers: &[Strategy],
    writer: &mut StrategyWriter,
) -> Option<Strategy> {
    let mut groups = Groups::default();
    for (number, &(colors, _)) in (1..).zip(&branch.replies) {
        groups = groups.with(colors, number);
    }
    // A branch has no replies when its own move meets the need.
    let strategy = match answers.is_empty() {
        true => Strategy::default(),
        false => writer.answers(groups, answers)?,
    };
    let strategy = strategy.filling(branch.fill);
    Some(branch.color.map_or(strategy, |color| strategy.after(color)))
}
