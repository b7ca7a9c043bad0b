//! Bulk work, once: numbered tasks, their seeds, workers, and a journal to resume from.
//!
//! Results are always tallied and written in the order of their numbers. So a journal is a prefix
//! of the whole job, and a job that stops early stops at the same task under any number of workers.

mod each;
mod job;
mod journal;
mod ledger;
mod outputs;
mod resume;
mod session;
mod stream;
mod workers;

pub use each::for_each;
pub use job::{Job, Task, cores};
pub use journal::{
    Author, Entry, Extent, Header, JournalLine, Logbook, MAX_LINE, Parts, RELEASE, Version,
    read_journal,
};
pub use outputs::run_for_another;
pub use resume::{Out, TASKS, seed_for_journal};
pub use session::{Finished, Session};
pub use stream::{Stream, digest, fresh_seed, running_digests};
