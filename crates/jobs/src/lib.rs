//! Bulk work, once: numbered tasks, their seeds, workers, cancelling, and a journal to resume from.
//!
//! Results are always tallied and written in the order of their numbers. So a journal is a prefix
//! of the whole job, and a job that stops early stops at the same task under any number of workers.

mod cancel;
mod job;
mod journal;
mod lines;
mod session;
mod stream;
mod workers;

pub use cancel::{Cancel, POLL_EVERY};
pub use job::{Job, JobError, cores};
pub use journal::{Header, seed_for_journal};
pub use lines::{JsonLines, open_text};
pub use session::Session;
pub use stream::{Stream, digest, fresh_seed};
