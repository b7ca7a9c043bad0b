//! What to run, where, and within which limits.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use virants_base::Error;

use crate::{Sandbox, os};

/// Where a program runs. Away from its folder, an argument that names a file there is given as
/// that file's whole path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Workplace {
    /// In its own folder.
    #[default]
    Folder,
    /// In an empty one, for each run.
    EmptyFolder,
    /// The same, and kept from all else.
    Sandbox(Sandbox),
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
    /// The most memory that it and its descendants may hold.
    pub memory_limit_mb: Option<u64>,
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
        let workplace = Workplace::Folder;
        Ok(Self { words, folder, environment, workplace, memory_limit_mb: None, executable })
    }

    /// Its executable, as it was found.
    pub fn executable(&self) -> &Path {
        &self.executable
    }

    /// Has it run in a sandbox that shows its executable, and what its arguments name.
    pub fn confine(&mut self) -> Result<(), Error> {
        let mut sandbox = Sandbox::new()?;
        sandbox.show_tool(&self.executable);
        let named = self.words[1..].iter().filter_map(|word| self.named_by(word));
        named.for_each(|path| sandbox.show(&path));
        self.workplace = Workplace::Sandbox(sandbox);
        Ok(())
    }

    /// Its sandbox, if it has one.
    pub fn sandbox(&self) -> Option<&Sandbox> {
        if let Workplace::Sandbox(sandbox) = &self.workplace { Some(sandbox) } else { None }
    }

    /// The command line, without the folders of its files.
    pub fn name(&self) -> String {
        let short = |word: &OsString| {
            Path::new(word).file_name().unwrap_or(word).to_string_lossy().into_owned()
        };
        self.words.iter().map(short).collect::<Vec<_>>().join(" ")
    }

    /// The file or folder that an argument names, if there is one.
    fn named_by(&self, word: &OsString) -> Option<PathBuf> {
        let path = std::path::absolute(self.folder.join(word)).ok()?;
        (!word.is_empty() && path.exists()).then_some(path)
    }

    /// The same for the system, with no variables yet. If it `stays`, it may write in its own folder.
    pub(crate) fn for_system(&self, stays: bool) -> std::process::Command {
        let mut command = match self.sandbox() {
            None => std::process::Command::new(&self.executable),
            Some(sandbox) if stays => {
                // Inside, the folder has another path.
                let own = self.executable.strip_prefix(&self.folder);
                let own = own.map(|name| Path::new(".").join(name));
                sandbox.command(&own.unwrap_or(self.executable.clone()), Some(&self.folder))
            }
            Some(sandbox) => sandbox.command(&self.executable, None),
        };
        for word in &self.words[1..] {
            command.arg(self.named_by(word).filter(|_| !stays).map_or(word.clone(), Into::into));
        }
        command
    }
}
