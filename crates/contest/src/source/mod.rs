//! What a pupil hands in, made into the files and the commands of one program.

mod archive;
mod entry;
mod files;
mod hints;
mod java;
mod language;
mod litter;
mod main_file;
mod tokens;

pub use entry::{Source, is_code, saved_as_text};
pub use files::{MAX_FILES, is_zip};
pub use java::main_classes;
pub use language::{Languages, Recipe, STOCK, STOCK_TABLE, parse_table};
pub use litter::{is_litter, normalized};
