//! Flags that several commands share.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use virants_arena::variables;
use virants_engine::Resources;
use virants_jobs::fresh_seed;
use virants_virus::text::read_board;
use virants_virus::{Board, Capture, Layout, Rules};

use crate::Result;

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleFlags {
    /// What a move takes: adjacent (one layer) or connected (whole patches)
    #[arg(long, env = variables::CAPTURE, default_value_t)]
    capture: Capture,
    /// Which rows sit half a cell to the right: odd-r or even-r
    #[arg(long, env = variables::LAYOUT, default_value_t)]
    layout: Layout,
    /// How many moves each player has
    #[arg(long, env = variables::MOVE_LIMIT, default_value_t = Rules::default().move_limit().into(), value_name = "N")]
    move_limit: i64,
}

impl RuleFlags {
    pub fn rules(&self) -> Result<Rules> {
        Ok(Rules::new(self.capture, self.layout, self.move_limit)?)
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
    /// Use this board, not a random one; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "rows", "cols"])]
    board: Option<PathBuf>,
    #[command(flatten)]
    random: RandomBoards,
}

impl BoardChoice {
    /// The board, and its seed if it is random. A board on standard input is read to the end.
    pub fn get(&self) -> Result<(Board, Option<u64>)> {
        match &self.board {
            Some(path) => Ok((load_board(path)?, None)),
            None => self.random.draw().map(|(board, seed)| (board, Some(seed))),
        }
    }

    pub fn is_stdin(&self) -> bool {
        self.board.as_deref().is_some_and(is_stdin)
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn load_board(path: &Path) -> Result<Board> {
    if is_stdin(path) {
        return Ok(read_board(io::stdin().lock()).map_err(|e| format!("standard input: {e}"))?);
    }
    let board = File::open(path).map_err(Into::into).and_then(|f| read_board(BufReader::new(f)));
    Ok(board.map_err(|error| format!("{}: {error}", path.display()))?)
}

pub fn seconds(text: &str) -> std::result::Result<Duration, String> {
    let seconds = text.trim().parse().map_err(|_| "expected a number of seconds, such as 0.5")?;
    virants_engine::duration(seconds).map_err(|error| error.to_string())
}
