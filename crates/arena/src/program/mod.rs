//! Bots that are other programs.

pub(crate) mod bot;
mod build;
mod file_names;
pub mod java;
pub(crate) mod mistakes;
mod python;
mod running;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use virants_base::Error;
use virants_process::{Command, CommandError};

pub use self::build::Build;
pub use self::file_names::FileNames;

/// A command that speaks the protocol.
#[derive(Clone, Debug)]
pub struct Program {
    /// What is run for each game.
    pub command: Command,
    /// The user's word for it in a journal, in place of its arguments and files.
    pub journal_id: Option<String>,
    /// Whether what it prints to standard error is passed on to the referee's.
    pub shows_stderr: bool,
    /// What it was built from, if it was given as a source.
    pub build: Option<Arc<Build>>,
    /// For its messages.
    pub file_names: FileNames,
    /// The time that it has to start, on top of its first move's.
    pub start_time_limit: Duration,
    /// Whether it runs only on its own turns. That takes a memory limit or a sandbox.
    pub takes_turns: bool,
}

impl From<Command> for Program {
    fn from(command: Command) -> Self {
        Self {
            command,
            journal_id: None,
            shows_stderr: false,
            build: None,
            file_names: FileNames::default(),
            start_time_limit: Self::START_TIME_LIMIT,
            takes_turns: false,
        }
    }
}

impl Program {
    /// The usual time to start.
    pub const START_TIME_LIMIT: Duration = Duration::from_secs(2);

    /// Reads a time to start. Unlike other limits, it may be 0.
    pub fn start_time(seconds: f64) -> Result<Duration, Error> {
        match seconds == 0.0 {
            true => Ok(Duration::ZERO),
            false => virants_engine::duration(seconds).map_err(Error::invalid),
        }
    }

    /// As [`Command::new`], with advice that fits a bot.
    pub fn new(
        words: Vec<OsString>,
        folder: Option<PathBuf>,
        environment: Vec<(OsString, OsString)>,
    ) -> Result<Self, Error> {
        let is_python = |name| Path::new(name).extension().is_some_and(|ending| ending == "py");
        match Command::new(words, folder, environment) {
            Ok(command) => Ok(command.into()),
            Err(CommandError::NotExecutable(ref name)) if is_python(name) => {
                Err(Error::invalid(format!(
                    "{name:?} is not executable: name its interpreter, as in \"python bot.py\", \
                 or its function, as in \"bot.py:move\""
                )))
            }
            Err(error) => Err(Error::invalid(error)),
        }
    }

    /// Splits `--book=FILE` after its `=`. Any other argument is all value.
    pub fn flag_and_value(argument: &str) -> (&str, &str) {
        let equals = argument.find('=').filter(|_| argument.starts_with('-'));
        argument.split_at(equals.map_or(0, |at| at + 1))
    }

    /// The files and folders that its arguments name, also as in `--book=FILE`. Its own folder is
    /// left out, since that holds all sorts of things, such as a journal.
    pub fn named_paths(&self) -> impl Iterator<Item = PathBuf> {
        let own = self.command.folder.canonicalize().unwrap_or_default();
        self.command.words[1..].iter().filter_map(move |word| {
            let value = word.to_str().map(|word| OsStr::new(Self::flag_and_value(word).1));
            let path = self.command.folder.join(value.unwrap_or(word));
            path.canonicalize().is_ok_and(|real| !own.starts_with(real)).then_some(path)
        })
    }
}
