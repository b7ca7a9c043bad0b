mod ants;
mod board;
mod check;
mod contest;
mod ecosystem;
mod new;
mod page;
mod play;
mod replay;
mod report;
mod review;
mod round_robin;
mod solve;
mod verify;

use clap::Parser;

use crate::host::Host;
use crate::outcome::Result;

const BOTS: &str = "A BOT is engine, engine:1000 (nodes) or engine:0.1s; territory, counter, greedy or \
                    random; a source file or a folder of them; file.py:function; or a path or command line that speaks the contest protocol.";

/// Two small worlds: Virus Attack and the anthill.
#[derive(Parser)]
#[command(name = "virants", version, after_help = BOTS)]
pub enum Virants {
    /// Print a random board, or check and tidy a saved one
    Board(board::BoardFlags),
    /// Play against a bot, in the terminal
    #[command(after_help = BOTS)]
    Play(play::PlayFlags),
    /// Write one HTML file in which to play and analyze, with any browser
    Page(page::PageFlags),
    /// Prove who wins a board or a position
    Solve(solve::SolveFlags),
    /// Check a proof, and print what it proves
    Verify(verify::VerifyFlags),
    /// Play two bots against each other
    #[command(after_help = BOTS)]
    Match(round_robin::MatchFlags),
    /// Play a round robin, and rate the bots
    #[command(after_help = BOTS)]
    Tournament(round_robin::TournamentFlags),
    /// Build a folder of entries, play their round robin, and write a report
    Contest(contest::ContestFlags),
    /// Show the result of a journal or a game, and write its page
    Report(report::ReportFlags),
    /// Write a starter bot
    New(new::NewFlags),
    /// Tell whether a program obeys the contest protocol
    #[command(after_help = BOTS)]
    Check(check::CheckFlags),
    /// Show a game, or one of its positions
    Replay(replay::ReplayFlags),
    /// Tell which moves won and lost recorded games
    Review(review::ReviewFlags),
    /// Run an anthill until one ant is left
    Ants(ants::AntsFlags),
    /// Run species that beat each other in a circle, breed and mix
    Ecosystem(ecosystem::EcosystemFlags),
}

impl Virants {
    pub fn run(self, host: &Host) -> Result {
        match self {
            Self::Board(flags) => flags.run(),
            Self::Play(flags) => flags.run(host),
            Self::Page(flags) => flags.run(),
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
