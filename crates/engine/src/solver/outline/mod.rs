//! A large proof, laid out a move at a time so that similar lines can share one continuation.
//!
//! A depth-first search merges only the replies in one position. Far more alike are near
//! transpositions, which differ by the order of some moves. So an outline takes all the lemmas at
//! one depth together, joins those that are alike, and expands each that is left. Small lemmas are
//! proved by the depth-first search. When one fails, whatever relied on it is opened again.

mod appraisal;
mod assemble;
mod expand;
mod graph;
mod joins;
mod layout;
mod lemma;
mod pool;
mod queues;
mod rival;
mod scheduler;
mod task;

pub(super) use appraisal::{Appraisal, ProveLemma};
pub(super) use lemma::Draft;
pub(super) use pool::attempt;
pub(super) use rival::Rival;
pub(super) use scheduler::Scheduler;
