//! What bulk work shares.

mod cancel;
mod stream;

pub use cancel::{Cancel, POLL_EVERY};
pub use stream::{Stream, fresh_seed};
