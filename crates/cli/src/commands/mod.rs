mod ants;
mod board;
mod check;
mod class;
mod contest;
mod ecosystem;
mod play;
mod replay;
mod report;
mod review;
mod solve;
mod verify;

use clap::Parser;

use crate::{Host, Result};

const BOTS: &str = "A BOT is engine, engine:1000 (nodes) or engine:0.1s; territory, counter, greedy or \
                    random; a source file or a folder of them; file.py:function; or a path or command line that speaks the contest protocol.";

/// Two small worlds: Virus Attack and the anthill.
#[derive(Parser)]
#[command(name = "virants", version, after_help = BOTS)]
pub enum Command {
    /// Print a random board, or check and tidy a saved one
    Board(board::Flags),
    /// Play against a bot, in the terminal
    #[command(after_help = BOTS)]
    Play(play::Flags),
    /// Prove who wins a board or a position
    Solve(solve::Flags),
    /// Check a proof, and print what it proves
    Verify(verify::Flags),
    /// Play two bots against each other
    #[command(after_help = BOTS)]
    Match(contest::MatchFlags),
    /// Play a round robin, and rate the bots
    #[command(after_help = BOTS)]
    Tournament(contest::TournamentFlags),
    /// Build a folder of entries, play their round robin, and write a report
    Contest(class::ContestFlags),
    /// Show the standings of a journal
    Report(report::Flags),
    /// Write a starter bot
    New(class::NewFlags),
    /// Tell whether a program obeys the contest protocol
    #[command(after_help = BOTS)]
    Check(check::Flags),
    /// Show a recorded game
    Replay(replay::Flags),
    /// Tell which moves won and lost recorded games
    Review(review::Flags),
    /// Run an anthill until one ant is left
    Ants(ants::Flags),
    /// Run species that beat each other in a circle, breed and mix
    Ecosystem(ecosystem::Flags),
}

impl Command {
    pub fn run(self, host: &Host) -> Result {
        match self {
            Self::Board(flags) => flags.run(),
            Self::Play(flags) => flags.run(host),
            Self::Solve(flags) => flags.run(),
            Self::Verify(flags) => flags.run(),
            Self::Match(flags) => flags.run(host),
            Self::Tournament(flags) => flags.run(host),
            Self::Contest(flags) => flags.run(host),
            Self::Report(flags) => flags.run(),
            Self::New(flags) => flags.run(),
            Self::Check(flags) => flags.run(host),
            Self::Replay(flags) => flags.run(),
            Self::Review(flags) => flags.run(),
            Self::Ants(flags) => flags.run(),
            Self::Ecosystem(flags) => flags.run(),
        }
    }
}
