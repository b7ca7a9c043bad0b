//! What knows neither world: errors, cancelling, input, atomic saves, safe text and forks.

mod cancel;
mod error;
pub mod fork;
mod input;
pub mod memory;
mod output;
pub mod text;

pub use cancel::{Cancel, POLL_EVERY, STACK_BYTES};
pub use error::Error;
pub use input::{Input, decoded, read_up_to};
pub use output::{JOURNAL_OPENING, or_plain_sync, write_atomically};
