use std::path::PathBuf;

use clap::Args;
use virants_base::{Cancel, Error, write_atomically};
use virants_contest::load_results;

use crate::outcome::Result;
use crate::screen::{report, show, warn};

#[derive(Args)]
pub struct ReportFlags {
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

impl ReportFlags {
    pub fn run(self) -> Result {
        let (judged, warning) = load_results(&self.journal, &Cancel::default())?;
        warning.as_deref().into_iter().for_each(warn);
        if let Some(path) = &self.html {
            if path.canonicalize().is_ok_and(|path| Some(path) == self.journal.canonicalize().ok())
            {
                return Err(Error::file(path, "the page would replace the journal").into());
            }
            write_atomically(path, judged.page()?.as_bytes())?;
        }
        let results = judged.results;
        match results.is_match() {
            true => report(&results.standings().match_report(None), self.json)?,
            false => report(&results.tournament_report(None), self.json)?,
        }
        let mut listed = results.records.iter().filter(|_| self.games);
        listed.try_for_each(|record| show(format!("Game {}, {record}\n", record.index)))
    }
}
