//! Exact search. `docs/solver.md` explains the method.

pub(crate) mod cost;
mod limited;
mod memory;
mod plan;
mod question;
mod search;
pub(crate) mod split;
mod strategy;
mod table;
pub(crate) mod tuning;

pub(crate) use plan::Plan;
pub(crate) use question::{Known, Prover};
