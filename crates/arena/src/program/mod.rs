//! Bots that are other programs.

#[cfg(unix)]
mod bot;
#[cfg(unix)]
mod echo;
#[cfg(unix)]
mod process;
mod python;
#[cfg(unix)]
mod reaper;
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod watchdog;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use virants_jobs::{JobError, digest};

pub(crate) use watchdog::Watchdog;

use crate::{Bot, Venue};

/// A command that speaks the contest protocol. It is run directly, never through a shell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    /// The executable, as it was given, and its arguments.
    pub command: Vec<OsString>,
    /// Where it runs.
    pub folder: PathBuf,
    /// Variables to set, beside those inherited.
    pub environment: Vec<(OsString, OsString)>,
    /// The user's word for it in a journal, in place of its arguments and files.
    pub journal_id: Option<String>,
    /// Whether what it prints to standard error is passed on to the referee's.
    pub shows_stderr: bool,
    pub(crate) executable: PathBuf,
}

impl Program {
    /// The time that a program has to start, on top of its first move's.
    pub const START_ALLOWANCE: Duration = Duration::from_secs(2);

    /// Finds the executable: on `PATH`, or if the name has a slash, from `folder`.
    pub fn new(
        command: Vec<OsString>,
        folder: Option<PathBuf>,
        environment: Vec<(OsString, OsString)>,
    ) -> Result<Self, JobError> {
        if !cfg!(unix) {
            return Err(JobError::invalid("the referee runs programs only on Unix systems"));
        }
        let name = command.first().ok_or_else(|| JobError::invalid("the command is empty"))?;
        let folder = folder.unwrap_or_else(|| ".".into());
        let folder = std::path::absolute(&folder).ok().filter(|folder| folder.is_dir());
        let folder = folder
            .ok_or_else(|| JobError::invalid(format!("the folder for {name:?} does not exist")))?;
        let own_path =
            environment.iter().find(|(key, _)| key == "PATH").map(|(_, path)| path.clone());
        let found = which::which_in(name, own_path.or_else(|| std::env::var_os("PATH")), &folder);
        let executable = found.map_err(|_| {
            let file = folder.join(name);
            JobError::invalid(match (file.is_file(), Path::new(name).components().count()) {
                (true, 1) => {
                    format!("there is no command {name:?}: for the file here, put ./ before it")
                }
                (true, _) => {
                    format!("{name:?} is not executable: use chmod +x, or name its interpreter")
                }
                (false, _) => format!("there is no command {name:?}"),
            })
        })?;
        Ok(Self { command, folder, environment, journal_id: None, shows_stderr: false, executable })
    }

    /// The command line, without the folders of its files.
    pub fn name(&self) -> String {
        let short = |word: &OsString| {
            Path::new(word).file_name().unwrap_or(word).to_string_lossy().into_owned()
        };
        self.command.iter().map(short).collect::<Vec<_>>().join(" ")
    }

    /// The values of variables may be secret, so a journal gets only this.
    pub(crate) fn environment_digest(&self) -> String {
        digest(
            self.environment.iter().map(|(key, value)| format!("{key:?}={value:?}").into_bytes()),
        )
    }

    /// `inquisitive` spends extra time to find out why a move is missing.
    pub(crate) fn bot(
        &self,
        name: &str,
        inquisitive: bool,
        venue: &mut Venue,
    ) -> Result<Box<dyn Bot>, JobError> {
        let watchdog = venue.watchdog()?;
        #[cfg(unix)]
        return Ok(Box::new(bot::ProgramBot::new(self.clone(), name, inquisitive, watchdog)));
        #[cfg(not(unix))]
        match (name, inquisitive, &*watchdog) {
            (.., &never) => match never {},
        }
    }
}
