//! A proof kept as a strategy: for each color of the opponent's, the color to answer with.
//!
//! The transposition table cannot serve for this. It forgets, and a merged reply leaves nothing in
//! it for the position that really arises. A strategy names only colors, so it plays the real
//! position as it would the worse one that the search saw.

mod export;
mod groups;
mod plan;
mod store;

pub(super) use export::export;
pub(super) use groups::Groups;
pub(crate) use plan::Plan;
pub(super) use store::{Handle, JoinChain, Strategy, StrategyStore, StrategyWriter};
