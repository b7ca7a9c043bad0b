use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use virants_arena::protocol::{self, TIME_LIMIT};
use virants_arena::{Briefing, Record, variables};
use virants_base::text::{printable, shown_name};
use virants_contest::FoundGame;
use virants_draw::terminal;
use virants_virus::text::game_file;
use virants_virus::{Color, Game, Player};

use crate::files::one_game;
use crate::flags::seconds;
use crate::outcome::Result;
use crate::screen::{Film, explain, paint, show};

#[derive(Args)]
pub struct ReplayFlags {
    /// A board, a diagram, a saved game, a record or a journal; - is standard input
    file: PathBuf,
    /// Which game of the file, from 0
    #[arg(long, default_value_t = 0, value_name = "N")]
    game: u64,
    /// Show only the position after this many moves, and what its program wrote for the last of them
    #[arg(long, value_name = "N")]
    ply: Option<u32>,
    /// The pause between moves, on a terminal
    #[arg(long, value_name = "S", default_value = "0.15", value_parser = seconds)]
    delay: Duration,
    /// Print what a program in this seat was sent, first (0) or second (1): `./bot < input` plays it again
    #[arg(long, value_name = "SEAT", value_parser = seat, conflicts_with = "json")]
    input: Option<Player>,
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
        let end = self.ply.map_or(game.moves().len() as i64, i64::from);
        if let Some(seat) = self.input {
            return show_input(&game.at(end)?, seat, record.map(Box::as_ref));
        }
        let mut film = Film::default();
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
        let of_move = record
            .and_then(|record| record.stderr.as_ref()?.get(self.ply?.checked_sub(1)? as usize));
        let stderr = of_move.or(forfeit.map(|forfeit| &forfeit.stderr));
        let mut lines = stderr.iter().flat_map(|stderr| stderr.lines());
        lines.try_for_each(|line| show(format!("#   stderr | {}\n", printable(line))))
    }
}

fn seat(text: &str) -> std::result::Result<Player, String> {
    let is_meant = |seat: &Player| text == seat.name() || text == seat.index().to_string();
    Player::BOTH.into_iter().find(is_meant).ok_or("a seat is first or second, or 0 or 1".into())
}

fn show_input(game: &Game, seat: Player, record: Option<&Record>) -> Result {
    if !game.at(0)?.is_unplayed() {
        return Err("it began from a position, which the protocol cannot tell a program of".into());
    }
    if let Some(record) = record {
        let variables =
            variables::announce(game.rules(), TIME_LIMIT, Briefing::seed_of(record.seed, seat));
        // A record does not keep the time limit.
        let known = variables.iter().filter(|(name, _)| *name != variables::TIME_LIMIT);
        let settings: Vec<String> = known.map(|(name, value)| format!("{name}={value}")).collect();
        let name = shown_name(&record.bots[seat.index()]);
        explain(&format!("This was sent to {name}, whose variables were: {}", settings.join(" ")));
    }
    show(protocol::input(game, seat))
}
