//! `match` and `tournament`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use virants_arena::ratings::Sprt;
use virants_arena::{Boards, Contest, Entrant, Format, read_roster};
use virants_jobs::{Cancel, Finished, Job, seed_for_journal};

use crate::flags::{RandomBoards, RuleFlags, load_board, seconds};
use crate::screen::{progress_bar, report, warn};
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
    #[arg(long, default_value_t = Sprt::ERROR_RATE, requires = "sprt")]
    alpha: f64,
    /// The test's chance of wrongly accepting ELO0
    #[arg(long, default_value_t = Sprt::ERROR_RATE, requires = "sprt")]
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
        let Finished { job, tally, fresh } = self.shared.run(Format::Match(sprt), entrants)?;
        report(&job.match_report(&tally, fresh), self.shared.json)
    }
}

impl TournamentFlags {
    pub fn run(self, host: &Host) -> Result {
        let listed = self.roster.map(|path| read_roster(&path, &host.python, &Cancel::default()));
        let mut entrants = listed.transpose()?.unwrap_or_default();
        for bot in &self.bots {
            entrants.push(host.entrant(bot)?);
        }
        let Finished { job, tally, fresh } = self.shared.run(Format::Tournament, entrants)?;
        report(&job.tournament_report(&tally, fresh), self.shared.json)
    }
}

impl Shared {
    fn run(&self, format: Format, entrants: Vec<Entrant>) -> Result<Finished<Contest>> {
        let boards = match &self.boards[..] {
            [] => Boards::Random { rows: self.random.rows, cols: self.random.cols },
            paths => {
                Boards::Given(paths.iter().map(|path| load_board(path)).collect::<Result<_>>()?)
            }
        };
        let mut contest = Contest::new(format, entrants, boards, self.pairs)?;
        contest.rules = self.rules.rules()?;
        contest.seed = seed_for_journal(self.random.seed, self.out.as_deref());
        contest.time_limit = Some(self.time_limit);
        contest.keeps_records = false;

        let cancel = interrupt::cancel()?;
        let mut session = contest.open(self.out.as_deref(), &cancel)?;
        session.warnings().iter().for_each(|warning| warn(warning));
        let bar = progress_bar(Some(session.job().tasks()), "games");
        let result = session.run(self.workers, &cancel, &|done| bar.set_position(done));
        bar.finish_and_clear();
        result?;
        Ok(session.finish()?)
    }
}
