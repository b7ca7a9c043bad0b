//! The Virus Attack engine.

mod analysis;
mod clock;
mod engine;
mod key;
mod lookahead;
mod pockets;

pub use analysis::Analysis;
pub use clock::{Watcher, unwatched};
pub use engine::{Engine, EngineError, Limit, duration};
