//! Why games were won and lost.

mod job;
mod judgement;
mod subject;
mod summary;

pub use job::{ReviewMany, ReviewOne, Reviewed};
pub use judgement::{Judgement, Judgements, Loss};
pub use subject::{Phase, Subject};
pub use summary::summary;
