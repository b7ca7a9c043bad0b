//! Bots, the contest protocol, the referee, and ratings.
//!
//! ```
//! use virants_arena::{Builtin, Entrant, Kind, play};
//! use virants_jobs::Cancel;
//! use virants_virus::{Board, Game, Rules};
//!
//! let [greedy, random] = [Builtin::Greedy, Builtin::Random].map(|bot| Entrant::new(Kind::Builtin(bot)));
//! let game = Game::new(Board::random(1, 16, 20)?, Rules::default());
//! let record = play([&greedy, &random], game, 0, None, &Cancel::default())?;
//! assert_eq!(record.outcome.winner, Some(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bot;
mod builtin;
mod check;
mod contest;
mod engine_bot;
mod entrant;
mod exclusive;
mod fault;
mod pondering;
mod program;
pub mod protocol;
pub mod ratings;
mod record;
mod referee;
mod report;
mod roster;
mod solve_many;

pub use bot::{Bot, Briefing, Failure, Farewell};
pub use builtin::Builtin;
pub use check::{Checkup, check};
pub use contest::{Boards, Contest, Standings};
pub use engine_bot::EngineBot;
pub use entrant::{Entrant, Foreign, Kind};
pub use fault::{Fault, FaultKind};
pub use program::Program;
pub use record::{Forfeit, Record, Verdict, printable, read_records};
pub use referee::play;
pub use report::{MatchReport, TournamentReport};
pub use roster::read_roster;
pub use solve_many::{SolveMany, Solved};
