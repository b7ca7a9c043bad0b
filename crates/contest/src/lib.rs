//! A contest: a folder of entries is built, qualified and played, into a journal and a report.
//!
//! The parser of a BOT is here too, since a BOT may be a source that has to be built. So is the
//! reader of a game's file, which may be a contest's journal.

mod bot_parser;
mod builder;
mod cache;
mod entries;
mod game_file;
mod java;
mod journal;
mod language;
mod results;
mod roster;
mod run;
mod settings;
mod source;
mod starters;

pub use bot_parser::BotParser;
pub use builder::BuildFailure;
pub use game_file::{FoundGame, GameFile};
pub use results::JudgedResults;
pub use roster::read_roster;
pub use run::{Options, Progress, REPORT, run};
pub use settings::Overrides;
pub use starters::{LANGUAGES, write_starter};
