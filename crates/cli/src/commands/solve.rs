use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};
use virants_base::{Cancel, Error, write_atomically};
use virants_draw::terminal;
use virants_engine::{Aim, Analyst, Bounds, Limit, MoveSolutions, Solution, limit_may_bind};
use virants_virus::{Color, Game};

use crate::files::keep_inputs;
use crate::flags::{PositionFlags, ResourceFlags, RuleFlags, seconds};
use crate::outcome::Result;
use crate::screen::{explain, progress_bar, show, show_json};
use crate::{interrupt, statistics};

const LIMIT_BINDS: &str = "The move limit may end this game, which is far harder to solve: it can \
                           take for ever. Ctrl-C or --seconds gives the bounds so far.";

#[derive(Args)]
pub struct SolveFlags {
    /// A board, a diagram, a saved game, a record or a journal; - is standard input
    file: PathBuf,
    #[command(flatten)]
    position: PositionFlags,
    /// Find the exact final lead, not just the winner
    #[arg(long)]
    margin: bool,
    /// Solve the position after each color
    #[arg(long, conflicts_with = "proof")]
    each_move: bool,
    /// More moves to play first, as digits
    #[arg(long, default_value = "", value_name = "DIGITS", hide_default_value = true)]
    moves: String,
    /// Give up after this long, with the bounds proved so far
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Write a proof of the result, for `virants verify`
    #[arg(long, value_name = "OUT")]
    proof: Option<PathBuf>,
    /// Also print the nodes and the time of each phase of the search
    #[arg(long)]
    stats: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: ResourceFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl SolveFlags {
    pub fn run(self) -> Result {
        let moves = Color::parse_moves(&self.moves)?;
        let (limit, resources) = (self.seconds.map(Limit::Time), self.resources.resources()?);
        let game = self.position.load(&self.file, &self.rules)?.with_moves(&moves)?;
        keep_inputs(self.proof.as_deref(), &[&self.file])?;
        let bar = progress_bar(None, "positions");
        let aim = Aim::for_margin(self.margin);
        let cancel = interrupt::cancel()?;
        if limit.is_none() && limit_may_bind(&game) {
            explain(LIMIT_BINDS);
        }
        let watcher = &mut |nodes| {
            bar.set_position(nodes);
            cancel.flow()
        };
        if self.each_move {
            let found = Analyst::for_one_call(resources, false)
                .answering_when_interrupted()
                .solve_moves(&game, aim, limit, watcher)?;
            bar.finish_and_clear();
            self.report_moves(&game, &found)?;
            return end(&cancel);
        }
        let mut analyst =
            Analyst::for_one_call(resources, self.proof.is_some()).answering_when_interrupted();
        let solution = analyst.solve(&game, aim, limit, watcher)?;
        bar.finish_and_clear();

        // If one of the two outputs fails, the other is still made.
        let shown = self.report(&game, &solution);
        if let (Some(path), Some(proof)) = (&self.proof, &solution.proof) {
            write_atomically(path, proof.bytes())?;
        }
        shown.and(end(&cancel))
    }

    fn report(&self, game: &Game, solution: &Solution) -> Result {
        match self.json {
            true => show_json(&self.as_json(solution)),
            false => show(as_text(game, solution) + &self.statistics_text(solution)),
        }
    }

    fn as_json(&self, solution: &Solution) -> Value {
        let &Solution { bounds: bounds @ Bounds { low, high }, best, nodes, time, .. } = solution;
        let mut all = json!({
            "result": bounds.result(), "move": best.map(Color::digit), "low": low, "high": high,
            "nodes": nodes, "seconds": time.as_secs_f64(),
        });
        if self.stats {
            all["stats"] = statistics::as_json(&solution.statistics);
        }
        all
    }

    fn statistics_text(&self, solution: &Solution) -> String {
        if self.stats { statistics::as_text(&solution.statistics) } else { String::new() }
    }

    fn report_moves(&self, game: &Game, found: &MoveSolutions) -> Result {
        let &MoveSolutions { after, bounds, best, nodes, time, .. } = found;
        let solution = Solution {
            bounds,
            best: Some(best),
            nodes,
            time,
            proof: None,
            statistics: found.statistics.clone(),
        };
        let rows =
            Color::ALL.map(|color| (color, game.gains()[color.index()], after[color.index()]));
        if self.json {
            let mut all = self.as_json(&solution);
            let row = |(color, gain, bounds): (Color, u16, Bounds)| {
                json!({
                    "color": color.digit(), "gain": gain, "result": bounds.result(),
                    "low": bounds.low, "high": bounds.high,
                })
            };
            all["moves"] = rows.map(row).into_iter().collect();
            return show_json(&all);
        }
        let line = |(color, gain, bounds): (Color, u16, Bounds)| {
            format!("  {} {color:6} takes {gain:3}  {}\n", color.digit(), bounds.verdict())
        };
        show(as_text(game, &solution) + &rows.map(line).concat() + &self.statistics_text(&solution))
    }
}

/// After Ctrl-C the bounds have been shown, and the exit status still tells of it.
fn end(cancel: &Cancel) -> Result {
    if cancel.is_set() { Err(Error::Cancelled.into()) } else { Ok(()) }
}

fn as_text(game: &Game, solution: &Solution) -> String {
    let &Solution { bounds, best, nodes, time, .. } = solution;
    let verdict = bounds.verdict();
    let advice = best.map_or(String::new(), |color| format!(": {} ({color})", color.digit()));
    let mut status = terminal::status(game);
    status[..1].make_ascii_uppercase();
    format!("{verdict}\n{status}{advice}.\n{nodes} positions in {:.3} s.\n", time.as_secs_f64())
}
