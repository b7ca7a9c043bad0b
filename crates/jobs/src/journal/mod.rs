//! The journal: a header line with the settings, then one line for each finished task.

mod author;
mod file;
mod header;
mod line;
mod logbook;
mod reader;
mod seal;
mod syncer;
mod writer;

pub use author::{Author, Parts};
pub use header::{Header, RELEASE, Version};
pub use line::{JournalLine, MAX_LINE};
pub use logbook::Logbook;
pub use reader::{Entry, Extent, read_journal};
pub(crate) use writer::{Writer, refusal};
