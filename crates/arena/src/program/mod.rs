//! Bots that are other programs.

pub(crate) mod bot;
pub mod java;
pub(crate) mod mistakes;
mod python;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use virants_base::Error;
use virants_jobs::digest;
use virants_process::{Command, CommandError};

/// A command that speaks the protocol.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    /// What is run for each game.
    pub command: Command,
    /// The user's word for it in a journal, in place of its arguments and files.
    pub journal_id: Option<String>,
    /// Whether what it prints to standard error is passed on to the referee's.
    pub shows_stderr: bool,
}

impl From<Command> for Program {
    fn from(command: Command) -> Self {
        Self { command, journal_id: None, shows_stderr: false }
    }
}

impl Program {
    /// The time that a program has to start, on top of its first move's.
    pub const START_ALLOWANCE: Duration = Duration::from_secs(2);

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

    /// The values of variables may be secret, so a journal gets only this.
    pub(crate) fn environment_digest(&self) -> String {
        let variables = self.command.environment.iter();
        digest(variables.map(|(key, value)| format!("{key:?}={value:?}").into_bytes()))
    }
}
