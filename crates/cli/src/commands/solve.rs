use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::json;
use virants_draw::terminal;
use virants_engine::{Aim, Bounds, Limit, Solution, SolveOptions, solve};
use virants_jobs::write_atomically;
use virants_virus::{Color, Game};

use crate::Result;
use crate::flags::{ResourceFlags, RuleFlags, load_board, seconds};
use crate::screen::{progress_bar, show, show_json};

#[derive(Args)]
pub struct Flags {
    /// The board; - is standard input
    file: PathBuf,
    /// Find the exact final lead, not just the winner
    #[arg(long)]
    margin: bool,
    /// Moves already played, as digits
    #[arg(long, default_value = "", value_name = "DIGITS", hide_default_value = true)]
    moves: String,
    /// Give up after this long, with the bounds proved so far
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Write a proof of the result, for `virants verify`
    #[arg(long, value_name = "OUT")]
    proof: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: ResourceFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Flags {
    pub fn run(self) -> Result {
        let (rules, moves) = (self.rules.rules()?, Color::parse_moves(&self.moves)?);
        let (limit, resources) = (self.seconds.map(Limit::Time), self.resources.resources()?);
        let game = Game::new(load_board(&self.file)?, rules).with_moves(&moves)?;
        let real = |path: &PathBuf| path.canonicalize().ok();
        if self.proof.as_ref().and_then(real).is_some_and(|out| Some(out) == real(&self.file)) {
            return Err("the proof would replace the board: give --proof another file".into());
        }
        let bar = progress_bar(None, "positions");
        let aim = Aim::for_margin(self.margin);
        let options = SolveOptions { aim, limit, resources, proof: self.proof.is_some() };
        let solution = solve(&game, options, &mut |nodes| {
            bar.set_position(nodes);
            ControlFlow::Continue(())
        })?;
        bar.finish_and_clear();

        // If one of the two outputs fails, the other is still made.
        let shown = self.report(&game, &solution);
        if let (Some(path), Some(proof)) = (&self.proof, &solution.proof) {
            write_atomically(path, proof.bytes())?;
        }
        shown
    }

    fn report(&self, game: &Game, solution: &Solution) -> Result {
        let &Solution { bounds: bounds @ Bounds { low, high }, best, nodes, time, .. } = solution;
        if self.json {
            return show_json(&json!({
                "result": bounds.result(), "move": best.map(Color::digit), "low": low, "high": high,
                "nodes": nodes, "seconds": time.as_secs_f64(),
            }));
        }
        let verdict = bounds.verdict();
        let advice = best.map_or(String::new(), |color| format!(": {} ({color})", color.digit()));
        let mut status = terminal::status(game);
        status[..1].make_ascii_uppercase();
        show(format!(
            "{verdict}\n{status}{advice}.\n{nodes} positions in {:.3} s.\n",
            time.as_secs_f64()
        ))
    }
}
