use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use clap::Args;
use virants_base::text::printable;
use virants_contest::{Options, Overrides, Progress};

use crate::flags::seconds;
use crate::host::Host;
use crate::interrupt;
use crate::outcome::Result;
use crate::screen::{progress_bar, report, show};

#[derive(Args)]
#[command(after_help = "The first run writes its settings to FOLDER/contest.toml. \
                        After that, a flag holds for one run alone, except that --sandbox and \
                        --no-sandbox are kept.")]
pub struct ContestFlags {
    /// A folder with the source files, folders or zips in its `entries`
    folder: PathBuf,
    /// Build, check and play this entrant afresh; it may be repeated
    #[arg(long, value_name = "NAME")]
    redo: Vec<String>,
    /// Play and show only this entrant's games, and leave the contest's results as they are
    #[arg(long, value_name = "NAME")]
    gauntlet: Option<String>,
    /// Compare each game with perfect play, for at most this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    review: Option<Duration>,
    /// Keep entries from each other, from your files and from the network [default]
    #[arg(long, conflicts_with = "no_sandbox")]
    sandbox: bool,
    /// Run entries with your rights, since you trust them all
    #[arg(long)]
    no_sandbox: bool,
    /// Boards for each two entrants, each played from both seats
    #[arg(long, value_name = "N")]
    pairs: Option<u64>,
    /// The wall time allowed for a move
    #[arg(long, value_name = "S", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// The memory allowed to an entry, in MiB
    #[arg(long, value_name = "N")]
    memory_limit_mb: Option<u64>,
    /// The seed of all boards and games
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Builds or games at a time [default: one for each core]
    #[arg(long, value_name = "N")]
    workers: Option<usize>,
    /// Whether to show a bar on a terminal
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_value_t = true, default_missing_value = "true", action = clap::ArgAction::Set)]
    progress: bool,
    /// Show what entries print to standard error
    #[arg(long)]
    show_stderr: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl ContestFlags {
    pub fn run(self, host: &Host) -> Result {
        let Self {
            seed, pairs, time_limit, memory_limit_mb, redo, gauntlet, review, workers, ..
        } = self;
        let sandbox = (self.sandbox || self.no_sandbox).then_some(self.sandbox);
        let options = Options {
            overrides: Overrides { seed, pairs, time_limit, memory_limit_mb, sandbox },
            redo,
            gauntlet,
            review,
            workers,
            shows_stderr: self.show_stderr,
            python: host.python.clone(),
        };
        let stage = Mutex::new(None);
        let draw = |Progress { unit, done, total }| {
            let Some(mut stage) = stage.lock().ok().filter(|_| self.progress) else { return };
            stage.take_if(|(shown, _)| *shown != unit);
            stage
                .get_or_insert_with(|| (unit, progress_bar(Some(total), unit)))
                .1
                .set_position(done);
        };
        let finished = virants_contest::run(&self.folder, &options, &interrupt::cancel()?, &draw);
        drop(stage);
        let (judged, played) = finished?;
        report(&judged.results.figures(Some(played)), self.json)?;
        let page = printable(&self.folder.join(options.page()).to_string_lossy());
        show(if self.json { String::new() } else { format!("The report is in {page}\n") })
    }
}
