use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use crate::flags::{RandomBoards, load_board};
use crate::outcome::Result;
use crate::screen::{show, show_json};

#[derive(Args)]
pub struct BoardFlags {
    /// Print this board in the contest's form; - is standard input
    #[arg(conflicts_with_all = ["seed", "rows", "cols"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    random: RandomBoards,
    /// Print the board and its seed as JSON
    #[arg(long)]
    json: bool,
}

impl BoardFlags {
    pub fn run(self) -> Result {
        let (board, seed) = match &self.file {
            Some(path) => (load_board(path)?, None),
            None => self.random.draw().map(|(board, seed)| (board, Some(seed)))?,
        };
        if self.json {
            show_json(&json!({"board": board, "seed": seed}))
        } else {
            show(board.to_string())
        }
    }
}
