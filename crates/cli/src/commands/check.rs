use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use virants_arena::{BotKind, Entrant, check};
use virants_base::text::shown_name;
use virants_base::write_atomically;

use crate::files::{files_of, keep_inputs};
use crate::flags::{BoardChoice, ProgramFlags, RuleFlags, seconds};
use crate::host::Host;
use crate::interrupt;
use crate::outcome::Result;
use crate::screen::{show, show_json};

const PLAYS_ALONE: &str = "As in a contest, the file was copied alone, under the name main. \
                           If it needs others, give a folder with all of them.\n";

#[derive(Args)]
pub struct CheckFlags {
    /// The bot to check
    bot: String,
    /// The wall time allowed for a move
    #[arg(long, value_name = "S", default_value = "1", value_parser = seconds)]
    time_limit: Duration,
    /// Write what the program was sent, in the game that it failed or else the first
    #[arg(long, value_name = "FILE")]
    save_input: Option<PathBuf>,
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
        let entrant = self.programs.apply(host.entrant(&self.bot)?);
        let name = shown_name(&entrant.name);
        let (game, seed) = self.board.get(&self.rules)?;
        let mut inputs = files_of(&entrant);
        inputs.extend(self.board.board.clone());
        keep_inputs(self.save_input.as_deref(), &inputs)?;
        if !self.json {
            let board = seed.map_or(String::new(), |seed| format!(" on the board of seed {seed}"));
            show(format!("Playing {name} from both seats{board}.\n"))?;
        }
        let games = check(&entrant, &game, self.time_limit, &interrupt::cancel()?)?;
        let ok = games.iter().all(|game| game.fault.is_none());
        if self.json {
            show_json(
                &serde_json::json!({"bot": entrant.name, "ok": ok, "seed": seed, "games": games}),
            )?;
        } else {
            games.iter().try_for_each(|game| show(game.to_string()))?;
            if ok {
                show("It obeys the protocol.\n")?;
            } else if is_lone_source(&entrant) {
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

fn is_lone_source(entrant: &Entrant) -> bool {
    let BotKind::Program(program) = &entrant.kind else { return false };
    program.build.as_ref().is_some_and(|build| build.source.is_file())
}
