//! Bulk work, once: numbered tasks, their seeds, workers, cancelling, and a journal to resume from.
//!
//! Results are always tallied and written in the order of their numbers. So a journal is a prefix
//! of the whole job, and a job that stops early stops at the same task under any number of workers.

mod batch;
mod cancel;
mod each;
mod error;
pub mod fork;
mod input;
mod job;
mod journal;
mod ledger;
mod lines;
pub mod memory;
mod output;
mod session;
mod stream;
mod workers;

pub use batch::run_for_another;
pub use cancel::{Cancel, POLL_EVERY};
pub use each::for_each;
pub use error::JobError;
pub use input::Input;
pub use job::{Job, Task, cores};
pub use journal::{Entries, Entry, Header, Logbook, Version, Witness, seed_for_journal};
pub use lines::{JsonLines, MAX_LINE};
pub use output::write_atomically;
pub use session::{Finished, Session};
pub use stream::{Stream, digest, fresh_seed};
