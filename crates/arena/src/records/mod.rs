//! Played games, and the files that hold them.

mod fault;
mod file;
mod gist;
mod record;

pub(crate) use fault::time_allowed;
pub use fault::{Fault, FaultKind, Forfeit};
pub use file::{CONTEST_JOURNAL, Item, ROUND_ROBIN_JOURNAL, read_items};
pub use gist::Gist;
pub(crate) use record::RecordVersion;
pub use record::{Fingerprint, Reason, Record, Verdict};
