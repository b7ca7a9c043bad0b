use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use virants_base::text::printable;
use virants_contest::FoundGame;
use virants_draw::terminal;
use virants_virus::Color;
use virants_virus::text::game_file;

use crate::files::one_game;
use crate::flags::seconds;
use crate::outcome::Result;
use crate::screen::{Film, paint, show};

#[derive(Args)]
pub struct ReplayFlags {
    /// A board, a diagram, a saved game, a record or a journal; - is standard input
    file: PathBuf,
    /// Which game of the file, from 0
    #[arg(long, default_value_t = 0, value_name = "N")]
    game: u64,
    /// Show only the position after this many moves
    #[arg(long, value_name = "N")]
    ply: Option<u32>,
    /// The pause between moves, on a terminal
    #[arg(long, value_name = "S", default_value = "0.15", value_parser = seconds)]
    delay: Duration,
    /// Print the record or the game as JSON
    #[arg(long, conflicts_with = "ply")]
    json: bool,
}

impl ReplayFlags {
    pub fn run(self) -> Result {
        let found = one_game(&self.file, Some(self.game))?;
        let game = found.subject(&self.file)?.game;
        let record = if let FoundGame::Record(record) = &found { Some(record) } else { None };
        if self.json {
            return show(record.map_or_else(|| game_file(&game), |record| record.to_line()));
        }
        let mut film = Film::default();
        let end = self.ply.map_or(game.moves().len() as i64, i64::from);
        let start = if Film::is_live() && self.ply.is_none() { 0 } else { end };
        // Below a diagram, a line that begins with # is a remark, so other commands can read this.
        for ply in start..=end {
            let position = game.at(ply)?;
            let last_move = position.moves().last().map_or("the start".into(), |&color| {
                format!("after {} played {}", (!position.to_move()).mark(), paint().color(color))
            });
            film.frame(&format!(
                "{}# Ply {ply}, {last_move}\n",
                terminal::game(&position, paint())
            ))?;
            std::thread::sleep(if ply < end { self.delay } else { Duration::ZERO });
        }
        record.map_or(Ok(()), |record| show(format!("# {record}\n")))?;
        show(format!("# Moves: {}\n", Color::moves_text(game.moves())))?;
        let forfeit = record.and_then(|record| record.fault.as_ref());
        let mut stderr = forfeit.iter().flat_map(|forfeit| forfeit.stderr.lines());
        stderr.try_for_each(|line| show(format!("#   stderr | {}\n", printable(line))))
    }
}
