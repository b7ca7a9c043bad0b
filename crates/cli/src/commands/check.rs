use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use virants_arena::{BotKind, Build, CHECK_SEED, Entrant, check};
use virants_base::text::shown_name;
use virants_base::{Cancel, write_atomically};
use virants_contest::{BotParser, Builder};
use virants_process::Sandbox;

use crate::files::{files_of, keep_inputs};
use crate::flags::{BoardChoice, ProgramFlags, RuleFlags, seconds};
use crate::host::Host;
use crate::interrupt;
use crate::outcome::Result;
use crate::screen::{show, show_json, warn};

const PLAYS_ALONE: &str = "As in a contest, the file was copied alone, under the name main. \
                           If it needs others, give a folder with all of them.\n";

const USES_VIRANTS: &str = "it uses virants, which a jury may not have or allow";

#[derive(Args)]
#[command(mut_arg("seed", |seed| seed.help("The seed [default: 0, as in a contest]")))]
pub struct CheckFlags {
    /// The bot to check
    bot: String,
    /// The wall time allowed for a move
    #[arg(long, value_name = "S", default_value = "1", value_parser = seconds)]
    time_limit: Duration,
    /// Write what the program was sent, in the game that it failed or else the first
    #[arg(long, value_name = "FILE")]
    save_input: Option<PathBuf>,
    /// Check a source with your rights, as a contest with no sandbox would
    #[arg(long)]
    no_sandbox: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardChoice,
    #[command(flatten)]
    programs: ProgramFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl CheckFlags {
    pub fn run(self, host: &Host) -> Result {
        let sandbox = (!self.no_sandbox).then(Sandbox::new).transpose();
        let mut builder = Builder::new(&host.python);
        builder.is_for_contest = true;
        builder.sandbox = sandbox.as_ref().ok().cloned().flatten();
        let cancel = &Cancel::default();
        let parser = BotParser { folder: None, builder: &builder, confines_all: false, cancel };
        let entrant = self.programs.apply(parser.parse(&self.bot)?);
        let build = build_of(&entrant);
        let is_sandboxed = build.is_some() && builder.sandbox.is_some();
        if let (Some(_), Err(error)) = (build, sandbox) {
            warn(&format!("it is checked without the sandbox that a contest has, since {error}"));
        }
        let name = shown_name(&entrant.name);
        let board = self.board.or_seed(CHECK_SEED);
        let (game, seed) = board.get(&self.rules)?;
        let mut inputs = files_of(&entrant);
        inputs.extend(board.board);
        keep_inputs(self.save_input.as_deref(), &inputs)?;
        if !self.json {
            let board = seed.map_or(String::new(), |seed| format!(" on the board of seed {seed}"));
            let place = if is_sandboxed { ", in the sandbox" } else { "" };
            show(format!("Playing {name} from both seats{board}{place}.\n"))?;
        }
        let mut games = check(&entrant, &game, self.time_limit, &interrupt::cancel()?)?;
        let never_moved = games.iter().any(|game| game.fault.is_some() && game.moves == 0);
        let hint = build.and_then(|build| build.hint.as_deref()).filter(|_| never_moved);
        let remark = build.filter(|build| build.uses_virants).map(|_| USES_VIRANTS);
        let last = games.last_mut().expect("it has played");
        last.warnings.extend(hint.into_iter().chain(remark).map(String::from));
        let ok = games.iter().all(|game| game.fault.is_none());
        if self.json {
            show_json(
                &serde_json::json!({"bot": entrant.name, "ok": ok, "seed": seed, "sandbox": is_sandboxed, "games": games}),
            )?;
        } else {
            games.iter().try_for_each(|game| show(game.to_string()))?;
            if ok {
                show("It obeys the protocol.\n")?;
            } else if never_moved && hint.is_none() && build.is_some_and(is_lone_file) {
                show(PLAYS_ALONE)?;
            }
        }
        if let Some(path) = &self.save_input {
            let game = games.iter().find(|game| game.fault.is_some()).unwrap_or(&games[0]);
            write_atomically(path, game.input().as_bytes())?;
        }
        if ok { Ok(()) } else { Err(format!("{name} does not obey the protocol").into()) }
    }
}

fn build_of(entrant: &Entrant) -> Option<&Build> {
    let BotKind::Program(program) = &entrant.kind else { return None };
    program.build.as_deref()
}

fn is_lone_file(build: &Build) -> bool {
    build.source.is_file()
        && !build.source.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"))
}
