//! Exact search. `docs/solver.md` explains the method.

mod cost;
mod limited;
mod memory;
mod plan;
mod question;
mod search;
mod split;
mod strategy;
mod table;
mod tuning;

pub(crate) use plan::Plan;
pub(crate) use question::{Known, Prover};
