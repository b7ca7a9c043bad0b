//! `match` and `tournament`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use virants_arena::ratings::Sprt;
use virants_arena::{Boards, Entrant, Format, RoundRobin, Schedule};
use virants_base::Cancel;
use virants_contest::{BotParser, Builder, read_roster};
use virants_jobs::{Finished, seed_for_journal};
use virants_process::Sandbox;
use virants_virus::text::load_games;
use virants_virus::{Game, Rules};

use crate::flags::{JournalFlags, ProgramFlags, RandomBoards, RuleFlags, seconds};
use crate::host::Host;
use crate::interrupt;
use crate::outcome::Result;
use crate::screen::{report, run_job};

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
    /// Play only the games of the entrant with this name
    #[arg(long, value_name = "NAME")]
    gauntlet: Option<String>,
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
    #[command(flatten)]
    journal: JournalFlags,
    /// Games at a time [default: one for each core]
    #[arg(long, value_name = "N")]
    workers: Option<usize>,
    /// Play on the boards or positions in these files, or on the proved draws with `fair`
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["rows", "cols"])]
    boards: Vec<PathBuf>,
    /// Keep programs and their builds from the network and from your files
    #[arg(long)]
    sandbox: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    random: RandomBoards,
    #[command(flatten)]
    programs: ProgramFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl MatchFlags {
    pub fn run(self, host: &Host) -> Result {
        let entrants = self.shared.entrants(host, None, &[self.bot, self.opponent])?;
        let sprt =
            self.sprt.map(|elo| Sprt::new(elo[0], elo[1], self.alpha, self.beta)).transpose()?;
        let Finished { tally, fresh, .. } = self.shared.run(Format::Match(sprt), entrants)?;
        report(&tally.standings.figures(Some(fresh)), self.shared.json)
    }
}

impl TournamentFlags {
    pub fn run(self, host: &Host) -> Result {
        let entrants = self.shared.entrants(host, self.roster.as_deref(), &self.bots)?;
        let format = Format::Tournament { gauntlet: self.gauntlet.map(Into::into) };
        let Finished { tally, fresh, .. } = self.shared.run(format, entrants)?;
        report(&tally.standings.figures(Some(fresh)), self.shared.json)
    }
}

impl Shared {
    fn entrants(
        &self,
        host: &Host,
        roster: Option<&Path>,
        bots: &[String],
    ) -> Result<Vec<Entrant>> {
        let mut builder = Builder::new(&host.python);
        builder.sandbox = self.sandbox.then(Sandbox::new).transpose()?;
        let cancel = &Cancel::default();
        let parser = BotParser { folder: None, builder: &builder, confines_all: true, cancel };
        let listed = roster.map(|path| read_roster(path, parser));
        let mut entrants = listed.transpose()?.unwrap_or_default();
        for bot in bots {
            entrants.push(parser.parse(bot)?);
        }
        Ok(entrants)
    }

    /// The boards, and the rules, which saved games may bring.
    fn boards(&self) -> Result<(Boards, Rules)> {
        let is_fair = |path: &PathBuf| path == Path::new("fair") && !path.is_file();
        let boards = match &self.boards[..] {
            [] => Boards::Random { rows: self.random.rows, cols: self.random.cols },
            [path] if is_fair(path) => Boards::Fair,
            paths => {
                let mut games = Vec::new();
                for path in paths {
                    let earlier = games.first().map(Game::rules);
                    let rules = |saved: Option<Rules>| self.rules.rules_over(earlier.or(saved));
                    games.extend(load_games(path, rules, &Cancel::default())?);
                }
                let rules = games[0].rules();
                return Ok((Boards::Given(games), rules));
            }
        };
        Ok((boards, self.rules.rules()?))
    }

    fn run(&self, format: Format, entrants: Vec<Entrant>) -> Result<Finished<RoundRobin>> {
        let (boards, rules) = self.boards()?;
        let schedule = Schedule {
            boards,
            pairs: self.pairs,
            rules,
            seed: seed_for_journal(self.random.seed, self.journal.path()),
            time_limit: Some(self.time_limit),
            is_strict: false,
        };
        let entrants = entrants.into_iter().map(|entrant| self.programs.apply(entrant)).collect();
        let mut games = RoundRobin::new(format, entrants, schedule)?;
        games.keeps_records = false;

        let cancel = interrupt::cancel()?;
        let session = games.open(self.journal.out().as_ref(), &cancel)?;
        run_job(session, "games", |session, bar| {
            RoundRobin::play(session, self.workers, &cancel, bar)
        })
    }
}
