//! Bots, and the contest protocol that they speak.

mod bot;
mod engine_bot;
mod fault;
pub mod protocol;
mod solve_many;

pub use bot::{Bot, Briefing, Failure};
pub use engine_bot::EngineBot;
pub use fault::{Fault, FaultKind};
pub use solve_many::{SolveMany, Solved};
