//! What to run, where, and within which limits.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use virants_base::Error;

use crate::{Master, Sandbox, os};

/// Where a program runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Workplace {
    /// In its own folder. A sandbox shows of that only what the arguments name.
    #[default]
    Folder,
    /// In a fresh copy of that folder, for each run.
    Copy(Master),
}

/// A program and its arguments. It is run directly, never through a shell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Command {
    /// The executable, as it was given, and its arguments.
    pub words: Vec<OsString>,
    /// Where its paths count from.
    pub folder: PathBuf,
    /// Variables to set, beside those inherited.
    pub environment: Vec<(OsString, OsString)>,
    /// Where it runs.
    pub workplace: Workplace,
    /// What it may see, if it is kept from all else.
    pub sandbox: Option<Sandbox>,
    /// The most memory that it and its descendants may hold.
    pub memory_limit_mb: Option<u64>,
    /// Whether it inherits all our variables. In a sandbox it never does.
    pub sees_our_variables: bool,
    executable: PathBuf,
}

/// Why some words name no program.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum CommandError {
    #[error("the command is empty")]
    Empty,
    #[error("the folder for {0:?} does not exist")]
    NoFolder(OsString),
    #[error("there is no command {0:?}: for the file here, put ./ before it")]
    BareFileName(OsString),
    #[error("{0:?} is not executable: {advice}", advice = os::HOW_TO_RUN)]
    NotExecutable(OsString),
    #[error("there is no command or file {0:?}")]
    Missing(OsString),
}

impl Command {
    /// The largest memory limit.
    pub const MAX_MEMORY_MB: u64 = 1 << 20;

    /// Refuses a memory limit that is out of range.
    pub fn check_memory_limit(limit_mb: u64) -> Result<(), Error> {
        let most = Self::MAX_MEMORY_MB;
        if !(1..=most).contains(&limit_mb) {
            let problem = format!("the memory limit must be from 1 to {most} MiB, not {limit_mb}");
            return Err(Error::Invalid(problem));
        }
        Ok(())
    }

    /// Finds the executable: on `PATH`, or if the name has a slash, from `folder`.
    pub fn new(
        words: Vec<OsString>,
        folder: Option<PathBuf>,
        environment: Vec<(OsString, OsString)>,
    ) -> Result<Self, CommandError> {
        let name = words.first().ok_or(CommandError::Empty)?.clone();
        let folder = std::path::absolute(folder.unwrap_or_else(|| ".".into()));
        let Some(folder) = folder.ok().filter(|folder| folder.is_dir()) else {
            return Err(CommandError::NoFolder(name));
        };
        let own_path = environment.iter().find(|(key, _)| key == "PATH");
        let path = own_path.map(|(_, path)| path.clone()).or_else(|| std::env::var_os("PATH"));
        let found = which::which_in(&name, path, &folder);
        let Some(executable) = found.ok().filter(|file| os::is_program(file)) else {
            let is_bare = Path::new(&name).components().count() == 1;
            return Err(match (folder.join(&name).is_file(), is_bare) {
                (true, true) => CommandError::BareFileName(name),
                (true, false) => CommandError::NotExecutable(name),
                (false, _) => CommandError::Missing(name),
            });
        };
        Ok(Self {
            words,
            folder,
            environment,
            workplace: Workplace::Folder,
            sandbox: None,
            memory_limit_mb: None,
            sees_our_variables: true,
            executable,
        })
    }

    /// Its executable, as it was found.
    pub fn executable(&self) -> &Path {
        &self.executable
    }

    /// Has it run in a sandbox, which also shows its executable, and what its arguments name.
    pub fn confine(&mut self, mut sandbox: Sandbox) {
        sandbox.show_tool(&self.executable);
        let named = self.words[1..].iter().filter_map(|word| self.named_by(word));
        named.for_each(|path| sandbox.show(&path));
        self.sandbox = Some(sandbox);
    }

    /// The command line, without the folders of its files.
    pub fn name(&self) -> String {
        let short = |word: &OsString| {
            Path::new(word).file_name().unwrap_or(word).to_string_lossy().into_owned()
        };
        self.words.iter().map(short).collect::<Vec<_>>().join(" ")
    }

    /// The file or folder that an argument names, if there is one.
    pub(crate) fn named_by(&self, word: &OsString) -> Option<PathBuf> {
        let path = std::path::absolute(self.folder.join(word)).ok()?;
        (!word.is_empty() && path.exists()).then_some(path)
    }
}
