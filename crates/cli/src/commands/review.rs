use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};
use virants_analysis::review::{ReviewMany, Reviewed, Subject, summary};
use virants_base::Error;
use virants_base::text::shown_name;
use virants_contest::FoundGame;
use virants_engine::{Aim, Limit, ReviewedMove};
use virants_jobs::{Finished, Session};

use crate::files::{one_game, read};
use crate::flags::{JournalFlags, ResourceFlags, seconds};
use crate::interrupt;
use crate::outcome::Result;
use crate::screen::{run_job, show, show_json};

#[derive(Args)]
pub struct ReviewFlags {
    /// A board, a diagram, a saved game, a record or a journal; - is standard input
    file: PathBuf,
    /// Only this game of the file, from 0, with each move that lost cells
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// Whether to count the cells that each move lost, or only find those that changed the result
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_value_t = true, default_missing_value = "true", action = clap::ArgAction::Set)]
    margin: bool,
    /// The most time for a move [default: 60 for a whole game]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// The most positions for a move, in place of a time
    #[arg(long, value_name = "N", conflicts_with_all = ["seconds", "threads"], value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    #[command(flatten)]
    journal: JournalFlags,
    /// Games at a time [default: one for each core]
    #[arg(long, value_name = "N")]
    workers: Option<usize>,
    /// Print every move as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: ResourceFlags,
}

impl ReviewFlags {
    pub fn run(self) -> Result {
        let limit = self.nodes.map(Limit::Nodes).or(self.seconds.map(Limit::Time));
        let aim = Aim::for_margin(self.margin);
        let resources = self.resources.resources()?;
        let job = ReviewMany { subjects: self.subjects()?, aim, limit, resources };
        let cancel = interrupt::cancel()?;
        let session = Session::open(job, self.journal.out().as_ref(), &cancel)?;
        let Finished { job, tally, .. } =
            run_job(session, "games", |session, bar| session.run(self.workers, &cancel, bar))?;
        let games = job.subjects.iter().zip(&tally);
        if self.json {
            let rows = games.flat_map(|(subject, review)| self.json_rows(subject, review));
            return show_json(&json!({"moves": rows.collect::<Vec<_>>()}));
        }
        if tally.iter().all(|review| review.moves.is_empty()) && job.subjects[0].story.is_none() {
            return show("No move has been played, so there is none to review.\n");
        }
        let is_series = tally.len() > 1;
        show(summary(&job.subjects, &tally))?;
        show(if is_series { String::new() } else { costly_moves(&job.subjects[0], &tally[0]) })
    }

    fn subjects(&self) -> Result<Vec<Subject>> {
        if self.game.is_some() {
            return Ok(vec![one_game(&self.file, self.game)?.subject(&self.file)?]);
        }
        let mut subjects = Vec::new();
        let mut keep = |game: FoundGame| {
            subjects.push(game.subject(&self.file)?);
            Ok(true)
        };
        read(&self.file, |file| Ok(file.each_game(&mut keep)?))?;
        if subjects.is_empty() {
            return Err(Error::file(&self.file, "it holds no game").into());
        }
        Ok(subjects)
    }

    /// The rows of the Python function's table.
    fn json_rows(&self, subject: &Subject, review: &Reviewed) -> Vec<Value> {
        let row = |one: &ReviewedMove| {
            json!({
                "ply": one.ply, "player": one.player.index(), "played": one.played.digit(),
                "best": one.best.digit(), "lost": one.lost, "lead": one.lead, "proved": one.proved,
                "bot": subject.bots[one.player.index()], "before": one.before, "after": one.after,
                "phase": subject.phase(one).name(), "game": self.game.unwrap_or(review.index),
                "change": one.change().unwrap_or_default(),
            })
        };
        review.moves.iter().map(row).collect()
    }
}

fn costly_moves(subject: &Subject, review: &Reviewed) -> String {
    let line = |&ReviewedMove { ply, player, played, best, lost, proved, .. }: &ReviewedMove| {
        let name = shown_name(&subject.bots[player.index()]);
        let mark = if proved { "" } else { "at least " };
        format!("  ply {ply}: {name} lost {mark}{lost:.0} by playing {played} instead of {best}\n")
    };
    let lines: String = review.moves.iter().filter(|one| one.lost > 0.0).map(line).collect();
    if lines.is_empty() { lines } else { format!("Moves that lost cells:\n{lines}") }
}
