//! What knows neither world: errors, cancelling, input, atomic saves, safe text and forks.

mod cancel;
mod error;
pub mod fork;
#[cfg(not(target_family = "wasm"))]
mod input;
pub mod memory;
#[cfg(not(target_family = "wasm"))]
mod output;
pub mod text;

pub use cancel::{Cancel, POLL_EVERY, STACK_BYTES};
pub use error::Error;
#[cfg(not(target_family = "wasm"))]
pub use input::{Input, read_up_to};
#[cfg(not(target_family = "wasm"))]
pub use output::{JOURNAL_OPENING, or_plain_sync, write_atomically};
pub use text::decoded;
