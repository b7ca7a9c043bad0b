//! The Virus Attack engine: an estimate, an exact solver, and a player that uses both.
//!
//! ```
//! use virants_engine::{SolveOptions, solve, unwatched};
//! use virants_virus::{Game, Rules};
//!
//! let game = Game::new("5340\n1255\n1324\n0221".parse()?, Rules::default());
//! let solution = solve(&game, SolveOptions::default(), &mut unwatched)?;
//! assert_eq!(solution.bounds.result().name(), "first");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aim;
mod analysis;
mod analyst;
mod belief;
mod builtin;
mod clock;
mod each_move;
mod engine;
mod error;
mod estimate;
mod flood;
mod key;
mod limits;
mod lookahead;
mod perfect_game;
mod proof;
mod proof_player;
mod review;
mod reviewed_move;
mod solve;
mod solver;
mod statistics;
mod time;

pub use aim::Aim;
pub use analysis::{Analysis, Bounds, GameResult};
pub use analyst::Analyst;
pub use builtin::Builtin;
pub use clock::{Watcher, unwatched};
pub use each_move::{MoveSolutions, estimate_moves, solve_moves};
pub use engine::Engine;
pub use error::EngineError;
pub use estimate::estimate;
#[cfg(feature = "training")]
pub use estimate::training::train;
pub use limits::{Limit, Resources, duration};
pub use perfect_game::perfect_game;
pub use proof::{Proof, ProofError};
pub use proof_player::{ProofPlayer, Strayed};
pub use review::{ReviewLimit, Reviewer};
pub use reviewed_move::{BLUNDER_CELLS, Defeat, ReviewedMove};
pub use solve::{Solution, SolveOptions, limit_may_bind, solve};
pub use statistics::{Activity, Spent, Statistics};
pub use time::now;
