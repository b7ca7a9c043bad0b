//! How a journal knows that a bot is still the one that played its games.
//!
//! A bot is known by content, in named *parts*, such as a file or a constant. A part that is seen
//! to change while the bot plays is the bot's own doing, and is left out of later comparisons.

mod cast;
mod files;
mod imports;
mod profile;

pub(crate) use cast::Cast;
pub use profile::{Content, Parts, differing, engine_release};
