use std::path::{Path, PathBuf};

use clap::Args;
use virants_base::text::printable;
use virants_base::write_atomically;
use virants_contest::FoundGame;
use virants_page::{Single, handout_page};
use virants_virus::Game;

use crate::files::{keep_inputs, read};
use crate::flags::{RandomBoards, RuleFlags};
use crate::outcome::Result;
use crate::screen::explain;

#[derive(Args)]
pub struct PageFlags {
    /// A board, a diagram, a saved game, a record or a journal [default: the rules, and a random board to play]
    #[arg(conflicts_with_all = ["seed", "rows", "cols"])]
    file: Option<PathBuf>,
    /// The page to write
    #[arg(long, value_name = "OUT")]
    html: PathBuf,
    /// Only this game of the file, from 0
    #[arg(long, value_name = "N", requires = "file")]
    game: Option<u64>,
    /// Open it after this many moves [default: the last]
    #[arg(long, value_name = "N", requires = "file")]
    ply: Option<u32>,
    #[command(flatten)]
    random: RandomBoards,
    #[command(flatten)]
    rules: RuleFlags,
}

impl PageFlags {
    pub fn run(self) -> Result {
        let page = match &self.file {
            Some(file) => self.page_of(file)?,
            None => handout_page(&Game::new(self.random.draw()?.0, self.rules.rules()?)),
        };
        write_atomically(&self.html, page.as_bytes())?;
        explain(&format!("Open {} in a browser.", printable(&self.html.to_string_lossy())));
        Ok(())
    }

    fn page_of(&self, path: &Path) -> Result<String> {
        keep_inputs(Some(&self.html), &[path])?;
        read(path, |file| {
            if file.is_journal() && self.game.is_none() && self.ply.is_none() {
                return Ok(file.results()?.page()?);
            }
            let found = file.one_game(self.game)?;
            let game = found.game(|own| self.rules.rules_over(own), path)?;
            let single = match &found {
                FoundGame::Record(record) => Single::of_record(record)?,
                FoundGame::Opening(_) => Single::of_game(&game),
            };
            Ok(match self.ply {
                Some(ply) => single.opening_at(game.at(ply.into())?.moves().len()).page(),
                None => single.page(),
            })
        })
    }
}
