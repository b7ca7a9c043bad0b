//! Bots, the protocol, the referee, records, round robins, and their results.
//!
//! ```
//! use virants_arena::{BotKind, Builtin, Entrant, Fixture, Terms, Venue};
//! use virants_base::Cancel;
//! use virants_jobs::Task;
//! use virants_virus::{Board, Game, Rules};
//!
//! let [greedy, random] = [Builtin::Greedy, Builtin::Random].map(|bot| Entrant::new(BotKind::Builtin(bot)));
//! let start = Game::new(Board::random(1, 16, 20)?, Rules::default());
//! let terms = Terms { index: 0, start, seed: 0, time_limit: None, is_strict: false };
//! let fixture = Fixture { entrants: [&greedy, &random], terms };
//! let record = fixture.run(&mut Venue::default(), &Cancel::default())?;
//! assert_eq!(record.outcome.winner, Some(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boards;
mod bots;
mod check;
mod fixture;
mod identity;
mod loading;
mod program;
pub mod protocol;
pub mod ratings;
mod records;
mod referee;
mod results;
mod round_robin;
pub mod variables;
mod venue;

pub use boards::Boards;
pub use bots::{
    Bot, BotKind, Briefing, Builtin, EngineBot, Entrant, Failure, Farewell, Foreign, MAX_ENTRANTS,
    Seat, Turn, is_in_a_game, is_playing,
};
pub use check::{CHECK_SEED, Checkup, check};
pub use fixture::{Fixture, Terms};
pub use program::{Build, FileNames, Program, java};
pub use records::{
    CONTEST_JOURNAL, Fault, FaultKind, Fingerprint, Forfeit, Gist, Item, ROUND_ROBIN_JOURNAL,
    Reason, Record, Verdict, read_items,
};
pub use referee::{Forfeited, Referee};
pub use results::{
    Figures, Forfeits, HouseScore, MatchReport, Particulars, Placing, Results, Standings,
    TournamentReport, listed, pairings,
};
pub use round_robin::{Format, RoundRobin, Schedule, Tally};
pub use venue::Venue;
