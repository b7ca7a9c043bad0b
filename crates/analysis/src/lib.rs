//! What the engine says of many positions: reviews of games, solves in bulk, and samples to try.

mod listed;
mod proof_file;
pub mod review;
mod sample;
mod solve_many;

pub use proof_file::{Unproved, read_proof, verify_proof};
pub use sample::Sampler;
pub use solve_many::{SolveMany, SolveOne, Solved, load_solved};
