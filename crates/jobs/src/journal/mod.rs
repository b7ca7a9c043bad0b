//! The journal: a header line with the settings, then one line for each finished task.

mod file;
mod header;
mod line;
mod logbook;
mod reader;
mod resume;
mod seal;
mod syncer;
mod witness;
mod writer;

pub use header::{Header, Version};
pub use line::{JournalLine, MAX_LINE};
pub use logbook::Logbook;
pub use reader::{Entry, Extent, read_journal};
pub(crate) use resume::Journal;
pub use resume::seed_for_journal;
pub use witness::Witness;
