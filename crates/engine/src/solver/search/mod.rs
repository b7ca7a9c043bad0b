//! The depth-first searches, and what one thread needs for them.

mod and_or;
mod cost;
mod entry;
mod line;
mod literal;
mod mode;
mod partition;
mod searcher;
mod shallow;
mod sketch;
mod table;
mod two_sided;

pub(super) use and_or::{Advice, AndOr};
pub(super) use cost::{MoveCosts, Target, exp2, need, singles};
pub(crate) use cost::{expected_nodes, opposing_goal};
pub(super) use entry::Attempt;
pub(crate) use line::Line;
pub(super) use literal::decide;
pub(super) use mode::Exact;
pub(super) use searcher::{Searcher, Tables};
pub(crate) use sketch::Caution;
pub(super) use sketch::{Sketch, Suggestion};
pub(super) use table::TranspositionTable;
pub(super) use two_sided::TwoSided;
