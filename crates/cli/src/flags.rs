//! Flags that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use virants_arena::{BotKind, Entrant, Program, variables};
use virants_base::{Cancel, Error, Input};
use virants_engine::Resources;
use virants_jobs::{Out, fresh_seed};
use virants_virus::text::{read_board, text_error};
use virants_virus::{Board, Capture, Game, Layout, Rules};

use crate::files::{is_stdin, one_game};
use crate::outcome::Result;

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleFlags {
    /// What a move takes: adjacent (one layer) or connected (whole patches) [default: adjacent]
    #[arg(long, env = variables::CAPTURE)]
    capture: Option<Capture>,
    /// Which rows sit half a cell to the right: odd-r or even-r [default: odd-r]
    #[arg(long, env = variables::LAYOUT)]
    layout: Option<Layout>,
    /// How many moves each player has [default: 100]
    #[arg(long, env = variables::MOVE_LIMIT, value_name = "N")]
    move_limit: Option<i64>,
}

impl RuleFlags {
    pub fn rules(&self) -> Result<Rules> {
        Ok(self.rules_over(None)?)
    }

    /// The flags that were given, and for the others, a saved game's rules or the default ones.
    pub fn rules_over(&self, saved: Option<Rules>) -> std::result::Result<Rules, Error> {
        let base = saved.unwrap_or_default();
        let capture = self.capture.unwrap_or(base.capture);
        let layout = self.layout.unwrap_or(base.layout);
        let move_limit = self.move_limit.unwrap_or(base.move_limit().into());
        Rules::new(capture, layout, move_limit).map_err(Error::invalid)
    }
}

/// Which position of a file is meant.
#[derive(Args)]
pub struct PositionFlags {
    /// Which game of the file, from 0, if it has several
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// The position after this many moves [default: the last]
    #[arg(long, value_name = "N")]
    ply: Option<u32>,
}

impl PositionFlags {
    pub fn load(&self, path: &Path, rules: &RuleFlags) -> Result<Game> {
        let game = one_game(path, self.game)?.game(|own| rules.rules_over(own), path)?;
        Ok(game.at(self.ply.map_or(game.moves().len() as i64, i64::from))?)
    }
}

#[derive(Args)]
pub struct JournalFlags {
    /// Write each game's result to this file, and go on from it if it exists
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Go on from --out even if it cannot tell that nothing has changed
    #[arg(long, requires = "out")]
    resume: bool,
}

impl JournalFlags {
    pub fn path(&self) -> Option<&Path> {
        self.out.as_deref()
    }

    pub fn out(&self) -> Option<Out> {
        self.out.clone().map(|path| Out { path, resume: self.resume })
    }
}

#[derive(Args)]
pub struct ProgramFlags {
    /// Show what programs print to standard error
    #[arg(long)]
    show_stderr: bool,
    /// The time that a program has to start, on top of its first move's
    #[arg(long, value_name = "S", default_value = "2", value_parser = start_seconds)]
    start_time_limit: Duration,
}

impl ProgramFlags {
    pub fn apply(&self, mut entrant: Entrant) -> Entrant {
        if self.show_stderr {
            entrant.show_stderr();
        }
        if let BotKind::Program(program) = &mut entrant.kind {
            program.start_time_limit = self.start_time_limit;
        }
        entrant
    }
}

#[derive(Args)]
pub struct ResourceFlags {
    /// Threads that share the search
    #[arg(long, default_value_t = 1, value_name = "N")]
    threads: u64,
    /// The cap on the search's memory, in MiB
    #[arg(long, default_value_t = Resources::DEFAULT_MEMORY_MB, value_name = "N")]
    memory_mb: u64,
}

impl ResourceFlags {
    pub fn resources(&self) -> Result<Resources> {
        Ok(Resources::new(self.threads, self.memory_mb)?)
    }
}

#[derive(Args)]
pub struct RandomBoards {
    /// The seed [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Rows of a random board, 2-16
    #[arg(long, default_value_t = 16)]
    pub rows: usize,
    /// Columns of a random board, 2-32
    #[arg(long, default_value_t = 20)]
    pub cols: usize,
}

impl RandomBoards {
    pub fn draw(&self) -> Result<(Board, u64)> {
        let seed = self.seed.unwrap_or_else(fresh_seed);
        Ok((Board::random(seed, self.rows, self.cols)?, seed))
    }
}

#[derive(Args)]
pub struct BoardChoice {
    /// Start from this board, diagram, saved game, record or journal; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "rows", "cols"])]
    pub board: Option<PathBuf>,
    #[command(flatten)]
    position: PositionFlags,
    #[command(flatten)]
    random: RandomBoards,
}

impl BoardChoice {
    /// The start, and its seed if it is random. A board on standard input is read to the end.
    pub fn get(&self, rules: &RuleFlags) -> Result<(Game, Option<u64>)> {
        if let Some(path) = &self.board {
            return Ok((self.position.load(path, rules)?, None));
        } else if self.position.game.is_some() || self.position.ply.is_some() {
            return Err("--game and --ply choose from a file: give it with --board".into());
        }
        let (board, seed) = self.random.draw()?;
        Ok((Game::new(board, rules.rules()?), Some(seed)))
    }

    /// With a seed, unless one was given.
    pub fn or_seed(mut self, seed: u64) -> Self {
        self.random.seed.get_or_insert(seed);
        self
    }

    pub fn is_stdin(&self) -> bool {
        self.board.as_deref().is_some_and(is_stdin)
    }
}

pub fn load_board(path: &Path) -> Result<Board> {
    let cancel = Cancel::default();
    let input = Input::open_or_stdin(path, &cancel)?;
    Ok(read_board(input).map_err(text_error(path))?)
}

fn start_seconds(text: &str) -> std::result::Result<Duration, String> {
    let seconds = text.trim().parse().map_err(|_| "expected a number of seconds, such as 0.5")?;
    Program::start_time(seconds).map_err(|error| error.to_string())
}

pub fn seconds(text: &str) -> std::result::Result<Duration, String> {
    let seconds = text.trim().parse().map_err(|_| "expected a number of seconds, such as 0.5")?;
    virants_engine::duration(seconds).map_err(|error| error.to_string())
}
