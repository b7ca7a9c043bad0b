use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};
use virants_analysis::review::{ReviewMany, Reviewed, Subject, summary};
use virants_arena::read_records;
use virants_base::text::shown_name;
use virants_base::{Cancel, Error};
use virants_engine::{Limit, ReviewedMove};
use virants_jobs::{Finished, Session};
use virants_virus::text::{Opening, load_opening};

use super::replay::load_record;
use crate::flags::{ResourceFlags, seconds};
use crate::interrupt;
use crate::outcome::Result;
use crate::screen::{run_job, show, show_json, warn};

#[derive(Args)]
pub struct ReviewFlags {
    /// A record, a saved game, or the --out file of a match or tournament; - is standard input
    file: PathBuf,
    /// Only this game of the file, from 0, with each move that lost cells
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// The most time for a move
    #[arg(long, value_name = "S", default_value = "0.5", value_parser = seconds)]
    seconds: Duration,
    /// The most positions for a move, in place of a time
    #[arg(long, value_name = "N", conflicts_with_all = ["seconds", "threads"], value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Write each game's review to this file, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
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
        let limit = self.nodes.map_or(Limit::Time(self.seconds), Limit::Nodes);
        let resources = self.resources.resources()?;
        let job = ReviewMany { subjects: self.subjects()?, limit, resources };
        let cancel = interrupt::cancel()?;
        let session = Session::open(job, self.out.as_deref(), &cancel)?;
        let Finished { job, tally, .. } = run_job(session, self.workers, "games", &cancel)?;
        let games = job.subjects.iter().zip(&tally);
        if self.json {
            let rows = games.flat_map(|(subject, review)| self.json_rows(subject, review));
            return show_json(&json!({"moves": rows.collect::<Vec<_>>()}));
        }
        let is_series = tally.len() > 1;
        show(summary(&job.subjects, &tally))?;
        show(if is_series { String::new() } else { costly_moves(&job.subjects[0], &tally[0]) })
    }

    fn subjects(&self) -> Result<Vec<Subject>> {
        let cancel = &Cancel::default();
        // Only a file can be read twice.
        if self.file.is_file()
            && self.game.unwrap_or(0) == 0
            && let Ok(Opening::Game(game)) = load_opening(&self.file, cancel)
        {
            return Ok(vec![game.into()]);
        } else if let Some(number) = self.game {
            return Ok(vec![Subject::from(&load_record(&self.file, number)?)]);
        }
        let mut subjects = Vec::new();
        let warning = read_records(&self.file, cancel, &mut |record| {
            subjects.push(Subject::from(&record));
            Ok(true)
        })?;
        warning.as_deref().into_iter().for_each(warn);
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
            })
        };
        review.moves.iter().map(row).collect()
    }
}

fn costly_moves(subject: &Subject, review: &Reviewed) -> String {
    let line = |&ReviewedMove { ply, player, played, best, lost, proved, .. }: &ReviewedMove| {
        let name = shown_name(&subject.bots[player.index()]);
        let mark = if proved { "" } else { "~" };
        format!("  ply {ply}: {name} lost {mark}{lost:.0} by playing {played} instead of {best}\n")
    };
    let lines: String = review.moves.iter().filter(|one| one.lost > 0.5).map(line).collect();
    if lines.is_empty() { lines } else { format!("Moves that lost cells:\n{lines}") }
}
