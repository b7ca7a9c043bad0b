//! A contest: a folder of entries is built, qualified and played, into a journal and a report.
//!
//! The parser of a BOT is here too, since a BOT may be a source that has to be built. So is the
//! reader of a game's file, which may be a contest's journal.

mod alone;
mod bot_parser;
mod build;
mod entries;
mod game_file;
mod house;
mod journal;
mod lineup;
mod lots;
mod migration;
mod qualify;
mod refusal;
mod results;
mod roster;
mod run;
mod settings;
mod source;
mod spreadsheet;
mod starters;
mod toml_file;

pub use bot_parser::BotParser;
pub use build::{BuildFailure, Builder};
pub use game_file::{FoundGame, GameFile};
pub use results::JudgedResults;
pub use roster::read_roster;
pub use run::{Options, Progress, run};
pub use settings::Overrides;
pub use starters::{LANGUAGES, write_starter};
