use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use virants_arena::{Record, read_records};
use virants_base::text::printable;
use virants_base::{Cancel, Error};
use virants_draw::terminal;

use crate::flags::seconds;
use crate::outcome::Result;
use crate::screen::{Film, paint, show, warn};

#[derive(Args)]
pub struct ReplayFlags {
    /// A record, or the --out file of a match or tournament; - is standard input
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
    /// Print the record as JSON
    #[arg(long, conflicts_with = "ply")]
    json: bool,
}

/// One game of a file.
pub fn load_record(path: &Path, number: u64) -> Result<Record> {
    let mut count = 0;
    let mut last = None;
    let warning = read_records(path, &Cancel::default(), &mut |record| {
        count += 1;
        last = Some(record);
        Ok(count <= number)
    })?;
    warning.as_deref().into_iter().for_each(warn);
    let missing = || Error::file(path, format!("there is no game {number}: it holds {count}"));
    Ok(last.filter(|_| count > number).ok_or_else(missing)?)
}

impl ReplayFlags {
    pub fn run(self) -> Result {
        let record = load_record(&self.file, self.game)?;
        if self.json {
            return show(record.to_line());
        }
        let (game, mut film) = (record.game()?, Film::default());
        let end = self.ply.map_or(game.moves().len() as i64, i64::from);
        let start = if Film::is_live() && self.ply.is_none() { 0 } else { end };
        for ply in start..=end {
            let position = game.at(ply)?;
            let last_move = position.moves().last().map_or("the start".into(), |&color| {
                format!("after {} played {}", (!position.to_move()).mark(), paint().color(color))
            });
            film.frame(&format!("{}Ply {ply}, {last_move}\n", terminal::game(&position, paint())))?;
            std::thread::sleep(if ply < end { self.delay } else { Duration::ZERO });
        }
        show(format!("{record}\nMoves: {}\n", record.moves))?;
        let mut stderr = record.fault.iter().flat_map(|forfeit| forfeit.stderr.lines());
        stderr.try_for_each(|line| show(format!("  stderr | {}\n", printable(line))))
    }
}
