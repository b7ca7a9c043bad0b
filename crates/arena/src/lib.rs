//! Bots, the contest protocol, the referee, and ratings.
//!
//! ```
//! use virants_arena::{Builtin, Entrant, Fixture, Kind, Terms, Venue};
//! use virants_jobs::{Cancel, Task};
//! use virants_virus::{Board, Rules};
//!
//! let [greedy, random] = [Builtin::Greedy, Builtin::Random].map(|bot| Entrant::new(Kind::Builtin(bot)));
//! let board = Board::random(1, 16, 20)?;
//! let terms = Terms { index: 0, board, rules: Rules::default(), seed: 0, time_limit: None };
//! let fixture = Fixture { entrants: [&greedy, &random], terms };
//! let record = fixture.run(&mut Venue::default(), &Cancel::default())?;
//! assert_eq!(record.outcome.winner, Some(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bot;
mod builtin;
mod check;
mod clock;
mod contest;
mod engine_bot;
mod entrant;
mod exclusive;
mod fault;
mod fixture;
mod identity;
mod pondering;
mod program;
mod proof_file;
pub mod protocol;
pub mod ratings;
mod record;
mod record_file;
mod referee;
mod report;
mod roster;
mod solve_many;
pub mod variables;
mod venue;

pub use bot::{Bot, Briefing, Failure, Farewell};
pub use builtin::Builtin;
pub use check::{Checkup, check};
pub use clock::Turn;
pub use contest::{Boards, Contest, Format, Standings};
pub use engine_bot::EngineBot;
pub use entrant::{Entrant, Foreign, Kind, shown_name};
pub use fault::{Fault, FaultKind, Forfeit};
pub use fixture::{Fixture, Terms};
pub use identity::{Content, Parts};
pub use program::Program;
pub use proof_file::{read_proof, verify_proof};
pub use record::{Fingerprint, Reason, Record, Verdict};
pub use record_file::read_records;
pub use referee::{Referee, Seat};
pub use report::{Forfeits, MatchReport, Placing, TournamentReport};
pub use roster::read_roster;
pub use solve_many::{SolveMany, SolveOne, Solved};
pub use venue::Venue;
