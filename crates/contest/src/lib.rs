//! A class's contest: a folder of source files is built, qualified and played, into a journal and
//! a report.

mod builder;
mod cache;
mod entries;
mod java;
mod language;
mod run;
mod settings;
mod source;
mod starters;

pub use builder::BuiltSource;
pub use run::{Options, Progress, REPORT, run};
pub use settings::Overrides;
pub use starters::{LANGUAGES, write_starter};
