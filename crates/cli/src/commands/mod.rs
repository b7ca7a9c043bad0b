mod ants;
mod board;
mod play;
mod solve;

use clap::Parser;

use crate::Result;

/// Two small worlds: Virus Attack and the anthill.
#[derive(Parser)]
#[command(name = "virants", version)]
pub enum Command {
    /// Print a random board, or check and tidy a saved one
    Board(board::Flags),
    /// Play against a bot, in the terminal
    Play(play::Flags),
    /// Prove who wins a board
    Solve(solve::Flags),
    /// Run an anthill until one ant is left
    Ants(ants::Flags),
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            Self::Board(flags) => flags.run(),
            Self::Play(flags) => flags.run(),
            Self::Solve(flags) => flags.run(),
            Self::Ants(flags) => flags.run(),
        }
    }
}
