//! Bots, the contest protocol, the referee, and ratings.
//!
//! ```
//! use virants_arena::{Builtin, Entrant, Fixture, Kind, Terms, Venue};
//! use virants_jobs::{Cancel, Task};
//! use virants_virus::{Board, Game, Rules};
//!
//! let [greedy, random] = [Builtin::Greedy, Builtin::Random].map(|bot| Entrant::new(Kind::Builtin(bot)));
//! let start = Game::new(Board::random(1, 16, 20)?, Rules::default());
//! let terms = Terms { index: 0, start, seed: 0, time_limit: None, is_strict: false };
//! let fixture = Fixture { entrants: [&greedy, &random], terms };
//! let record = fixture.run(&mut Venue::default(), &Cancel::default())?;
//! assert_eq!(record.outcome.winner, Some(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boards;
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
mod opening_file;
mod pondering;
mod program;
mod proof_file;
pub mod protocol;
pub mod ratings;
mod record;
mod record_file;
mod referee;
mod report;
pub mod results;
pub mod review;
mod roster;
mod sample;
mod solve_many;
mod standings;
pub mod variables;
mod venue;

pub use boards::Boards;
pub use bot::{Bot, Briefing, Failure, Farewell};
pub use builtin::Builtin;
pub use check::{Checkup, check};
pub use clock::Turn;
pub use contest::{Contest, Format, Schedule, Tally};
pub use engine_bot::EngineBot;
pub use entrant::{Entrant, Foreign, Kind, shown_name};
pub use fault::{Fault, FaultKind, Forfeit};
pub use fixture::{Fixture, Terms};
pub use identity::{Content, Parts, differing};
pub use opening_file::{load_games, load_opening, load_openings, text_error};
pub use program::os::{PYTHON, quote};
pub use program::{BuildFailure, Place, Program, Sandbox};
pub use proof_file::{read_proof, verify_proof};
pub use record::{Fingerprint, Reason, Record, Verdict};
pub use record_file::read_records;
pub use referee::{Referee, Seat};
pub use report::{Forfeits, MatchReport, Placing, TournamentReport};
pub use roster::read_roster;
pub use sample::Sampler;
pub use solve_many::{SolveMany, SolveOne, Solved};
pub use standings::{Standings, pairings};
pub use venue::Venue;
