//! Bots that are other programs.

mod bot;
mod build;
mod echo;
mod launch;
pub(crate) mod mistakes;
pub(crate) mod os;
mod process;
mod python;
mod sandbox;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use virants_jobs::{JobError, digest};

pub use build::BuildFailure;
pub(crate) use os::Watchdog;
pub use sandbox::Sandbox;

use crate::{Bot, Venue};

/// Where a program plays. Away from its folder, an argument that names a file there is given as
/// that file's whole path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Place {
    /// In its own folder.
    #[default]
    Folder,
    /// In an empty one, for each game.
    EmptyFolder,
    /// The same, and kept from all else.
    Sandbox(Sandbox),
}

/// A command that speaks the contest protocol. It is run directly, never through a shell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    /// The executable, as it was given, and its arguments.
    pub command: Vec<OsString>,
    /// Where its paths count from.
    pub folder: PathBuf,
    /// Variables to set, beside those inherited.
    pub environment: Vec<(OsString, OsString)>,
    /// The user's word for it in a journal, in place of its arguments and files.
    pub journal_id: Option<String>,
    /// Whether what it prints to standard error is passed on to the referee's.
    pub shows_stderr: bool,
    /// Where it plays.
    pub place: Place,
    /// The most memory that it and its descendants may hold.
    pub memory_limit_mb: Option<u64>,
    pub(crate) executable: PathBuf,
}

impl Program {
    /// The time that a program has to start, on top of its first move's.
    pub const START_ALLOWANCE: Duration = Duration::from_secs(2);

    /// The largest memory limit.
    pub const MAX_MEMORY_MB: u64 = 1 << 20;

    /// Refuses a memory limit that is out of range.
    pub fn check_memory_limit(limit_mb: u64) -> Result<(), JobError> {
        let most = Self::MAX_MEMORY_MB;
        let problem = format!("the memory limit must be from 1 to {most} MiB, not {limit_mb}");
        (1..=most).contains(&limit_mb).then_some(()).ok_or(JobError::Invalid(problem))
    }

    /// Finds the executable: on `PATH`, or if the name has a slash, from `folder`.
    pub fn new(
        command: Vec<OsString>,
        folder: Option<PathBuf>,
        environment: Vec<(OsString, OsString)>,
    ) -> Result<Self, JobError> {
        let name = command.first().ok_or_else(|| JobError::invalid("the command is empty"))?;
        let folder = folder.unwrap_or_else(|| ".".into());
        let folder = std::path::absolute(&folder).ok().filter(|folder| folder.is_dir());
        let folder = folder
            .ok_or_else(|| JobError::invalid(format!("the folder for {name:?} does not exist")))?;
        let own_path =
            environment.iter().find(|(key, _)| key == "PATH").map(|(_, path)| path.clone());
        let found = which::which_in(name, own_path.or_else(|| std::env::var_os("PATH")), &folder);
        let executable = found.ok().filter(|file| os::is_program(file)).ok_or_else(|| {
            let file = folder.join(name);
            JobError::invalid(match (file.is_file(), Path::new(name).components().count()) {
                (true, 1) => {
                    format!("there is no command {name:?}: for the file here, put ./ before it")
                }
                (true, _) if file.extension().is_some_and(|ending| ending == "py") => format!(
                    "{name:?} is not executable: name its interpreter, as in \"python bot.py\", \
                     or its function, as in \"bot.py:move\""
                ),
                (true, _) => {
                    format!("{name:?} is not executable: {}", os::HOW_TO_RUN)
                }
                (false, _) => format!("there is no command or file {name:?}"),
            })
        })?;
        Ok(Self {
            command,
            folder,
            environment,
            journal_id: None,
            shows_stderr: false,
            place: Place::Folder,
            memory_limit_mb: None,
            executable,
        })
    }

    /// Its executable, as it was found.
    pub fn executable(&self) -> &Path {
        &self.executable
    }

    /// Has it play in a sandbox that shows its executable, and what its arguments name.
    pub fn confine(&mut self) -> Result<(), JobError> {
        let mut sandbox = Sandbox::new()?;
        sandbox.show_tool(&self.executable);
        let named = self.command[1..].iter().filter_map(|word| self.named_by(word));
        named.for_each(|path| sandbox.show(&path));
        self.place = Place::Sandbox(sandbox);
        Ok(())
    }

    /// Its sandbox, if it has one.
    pub fn sandbox(&self) -> Option<&Sandbox> {
        if let Place::Sandbox(sandbox) = &self.place { Some(sandbox) } else { None }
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
        Ok(Box::new(bot::ProgramBot::new(self.clone(), name, inquisitive, venue.watchdog()?)))
    }
}
