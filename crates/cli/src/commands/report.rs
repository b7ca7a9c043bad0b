use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use virants_arena::Verdict;
use virants_base::write_atomically;
use virants_contest::{FoundGame, JudgedResults};
use virants_draw::terminal;
use virants_page::Single;

use crate::files::{keep_inputs, read};
use crate::outcome::Result;
use crate::screen::{report, show, show_json};

#[derive(Args)]
pub struct ReportFlags {
    /// A journal, or the file of one game; - is standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Only this game of the file, from 0
    #[arg(long, value_name = "N", conflicts_with = "games")]
    game: Option<u64>,
    /// Also write the page, with a replay of every game
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also list every game
    #[arg(long)]
    games: bool,
    /// Print the result as JSON
    #[arg(long, conflicts_with = "games")]
    json: bool,
}

impl ReportFlags {
    pub fn run(self) -> Result {
        keep_inputs(self.html.as_deref(), &[&self.file])?;
        read(&self.file, |file| match file.is_journal() && self.game.is_none() {
            true => self.report_results(&file.results()?),
            false => self.report_game(&file.one_game(self.game)?),
        })
    }

    fn save(&self, page: impl FnOnce() -> Result<String>) -> Result {
        let Some(path) = &self.html else { return Ok(()) };
        Ok(write_atomically(path, page()?.as_bytes())?)
    }

    fn report_results(&self, judged: &JudgedResults) -> Result {
        self.save(|| Ok(judged.page()?))?;
        report(&judged.results.figures(None), self.json)?;
        let mut listed = judged.results.records.iter().filter(|_| self.games);
        listed.try_for_each(|record| show(format!("Game {}, {record}\n", record.index)))
    }

    fn report_game(&self, found: &FoundGame) -> Result {
        let subject = found.subject(&self.file)?;
        let game = &subject.game;
        let (outcome, story) = match found {
            FoundGame::Record(record) => {
                self.save(|| Ok(Single::of_record(record)?.page()))?;
                (Some(record.outcome.clone()), record.to_string())
            }
            FoundGame::Opening(_) => {
                self.save(|| Ok(Single::of_game(game).page()))?;
                let story =
                    format!("After {} moves: {}", game.moves().len(), terminal::status(game));
                (game.outcome().map(Verdict::from), story)
            }
        };
        if self.json {
            return show_json(
                &json!({"bots": subject.bots, "ply": game.moves().len(), "outcome": outcome}),
            );
        }
        show(story + "\n")
    }
}
