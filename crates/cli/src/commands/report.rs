use std::path::PathBuf;

use clap::Args;
use virants_arena::results::Results;
use virants_jobs::{Cancel, JobError, write_atomically};
use virants_report::contest_page;

use crate::Result;
use crate::screen::{report, show, warn};

#[derive(Args)]
pub struct Flags {
    /// A contest's games.jsonl, or the --out file of a match or tournament; - is standard input
    journal: PathBuf,
    /// Also write the page, with a replay of every game
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also list every game
    #[arg(long)]
    games: bool,
    /// Print the standings as JSON
    #[arg(long, conflicts_with = "games")]
    json: bool,
}

impl Flags {
    pub fn run(self) -> Result {
        let (results, warning) = Results::load(&self.journal, &Cancel::default())?;
        warning.as_deref().into_iter().for_each(warn);
        if let Some(path) = &self.html {
            if path.canonicalize().is_ok_and(|path| Some(path) == self.journal.canonicalize().ok())
            {
                return Err(JobError::file(path, "the page would replace the journal").into());
            }
            write_atomically(
                path,
                contest_page(&results.particulars, &results.records)?.as_bytes(),
            )?;
        }
        match results.is_match() {
            true => report(&results.standings().match_report(None), self.json)?,
            false => report(&results.tournament_report(None), self.json)?,
        }
        let mut listed = results.records.iter().filter(|_| self.games);
        listed.try_for_each(|record| show(format!("Game {}, {record}\n", record.index)))
    }
}
