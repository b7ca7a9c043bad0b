use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use virants_base::text::printable;
use virants_contest::{LANGUAGES, write_starter};

use crate::outcome::Result;
use crate::screen::show;

#[derive(Args)]
pub struct NewFlags {
    /// Where to write it
    folder: PathBuf,
    /// Its language
    #[arg(long, default_value = "python", value_parser = PossibleValuesParser::new(LANGUAGES))]
    language: String,
}

impl NewFlags {
    pub fn run(self) -> Result {
        let path = write_starter(&self.folder, &self.language)?;
        let path = printable(&path.to_string_lossy());
        let word = virants_process::quote(&path);
        show(format!(
            "Wrote a greedy bot. Try it:\n  virants check {word}\n  virants match {word} greedy\n"
        ))
    }
}
