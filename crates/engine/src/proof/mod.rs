//! Exact search. `docs/solver.md` explains the method.
//!
//! A `prover` asks a question, and certifies the answer against the move limit. The `race` seeks
//! both sides' proofs: a small one by the depth-first `search`, a large one as an `outline` of
//! `lemma`s. All searching is done in jobs, by the `crew`.

mod claims;
mod cost;
mod cousins;
mod crew;
mod foresight;
mod graph;
mod lemma;
mod limited;
mod memory;
mod outline;
mod plan;
mod prover;
mod race;
mod search;
mod sketch;
mod split;
mod strategy;
mod table;
mod tuning;

pub(crate) use cost::expected_nodes;
pub(crate) use plan::Plan;
pub(crate) use prover::{Known, Prover};
pub(crate) use race::Question;
