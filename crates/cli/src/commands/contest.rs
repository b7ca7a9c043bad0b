//! `match` and `tournament`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use virants_arena::ratings::Sprt;
use virants_arena::{Boards, Contest, Entrant, Standings, read_roster};
use virants_jobs::{Job, Session, seed_for_journal};

use crate::flags::{RandomBoards, RuleFlags, load_board, seconds};
use crate::screen::{progress_bar, report};
use crate::{Host, Result, interrupt};

#[derive(Args)]
pub struct MatchFlags {
    /// The bot from whose side the result is given
    bot: String,
    /// Its opponent
    #[arg(value_name = "BOT")]
    opponent: String,
    /// Stop once it is clear whether the bot is ELO0 or ELO1 stronger
    #[arg(long, num_args = 2, value_names = ["ELO0", "ELO1"], allow_negative_numbers = true)]
    sprt: Option<Vec<f64>>,
    /// The test's chance of wrongly accepting ELO1
    #[arg(long, default_value_t = 0.05, requires = "sprt")]
    alpha: f64,
    /// The test's chance of wrongly accepting ELO0
    #[arg(long, default_value_t = 0.05, requires = "sprt")]
    beta: f64,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Args)]
pub struct TournamentFlags {
    /// The entrants
    #[arg(value_name = "BOT", required_unless_present = "roster")]
    bots: Vec<String>,
    /// A file with a line for each entrant: `name = BOT`
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Args)]
struct Shared {
    /// Boards for each two bots, each played from both seats [default: 50 in a match, 100000 with
    /// --sprt, 10 in a tournament, or one for each of --boards]
    #[arg(long, value_name = "N")]
    pairs: Option<u64>,
    /// The wall time allowed for a move
    #[arg(long, value_name = "S", default_value = "1", value_parser = seconds)]
    time_limit: Duration,
    /// Write each game to this file, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Games at a time [default: one for each core]
    #[arg(long, value_name = "N")]
    workers: Option<usize>,
    /// Play on these boards, not random ones
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["rows", "cols"])]
    boards: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    random: RandomBoards,
    #[command(flatten)]
    rules: RuleFlags,
}

impl MatchFlags {
    pub fn run(self, host: &Host) -> Result {
        let entrants = vec![host.entrant(&self.bot)?, host.entrant(&self.opponent)?];
        let sprt =
            self.sprt.map(|elo| Sprt::new(elo[0], elo[1], self.alpha, self.beta)).transpose()?;
        let (contest, standings) = self.shared.run(entrants, sprt)?;
        report(&contest.match_report(&standings), self.shared.json)
    }
}

impl TournamentFlags {
    pub fn run(self, host: &Host) -> Result {
        let listed = self.roster.map(|path| read_roster(&path, &host.python)).transpose()?;
        let mut entrants = listed.unwrap_or_default();
        for bot in &self.bots {
            entrants.push(host.entrant(bot)?);
        }
        let shared = Shared {
            pairs: self.shared.pairs.or(self.shared.boards.is_empty().then_some(10)),
            ..self.shared
        };
        let (contest, standings) = shared.run(entrants, None)?;
        report(&contest.tournament_report(&standings), shared.json)
    }
}

impl Shared {
    fn run(&self, entrants: Vec<Entrant>, sprt: Option<Sprt>) -> Result<(Contest, Standings)> {
        let (boards, usual_pairs) = match self.boards.len() as u64 {
            0 => (
                Boards::Random { rows: self.random.rows, cols: self.random.cols },
                if sprt.is_some() { 100_000 } else { 50 },
            ),
            count => (
                Boards::Given(
                    self.boards.iter().map(|path| load_board(path)).collect::<Result<_>>()?,
                ),
                count,
            ),
        };
        let mut contest = Contest::new(entrants, boards, self.pairs.unwrap_or(usual_pairs))?;
        contest.rules = self.rules.rules()?;
        contest.seed = seed_for_journal(self.random.seed, self.out.as_deref());
        (contest.time_limit, contest.sprt, contest.keeps_records) =
            (Some(self.time_limit), sprt, false);
        let (bar, cancel) = (progress_bar(Some(contest.tasks()), "games"), interrupt::cancel()?);
        let mut session = Session::open(contest, self.out.as_deref(), &cancel)?;
        let result = session.run(self.workers, &cancel, &|done| bar.set_position(done));
        bar.finish_and_clear();
        result?;
        Ok(session.finish())
    }
}
