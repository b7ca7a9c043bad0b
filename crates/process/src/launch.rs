//! From a command to what the system is asked to run: its folder, its variables and its limits.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;

use crate::sandbox::{Home, OWN_FOLDER, USER, rustup_home};
use crate::{Command, Workplace, os};

/// All that a program gets of our variables, unless it is trusted. The others may be secret.
const INHERITED: [&str; 4] = ["PATH", "LANG", "LC_ALL", "RUSTUP_TOOLCHAIN"];
/// These name the program's own folder.
const HOMES: [&str; 4] = ["HOME", "TMPDIR", "TEMP", "TMP"];

/// A command that is ready to start, but for its pipes.
pub(crate) struct Launch {
    pub command: std::process::Command,
    /// Its working folder, as it sees it.
    pub folder: PathBuf,
    /// That folder, if it was made for this run.
    pub scratch: Option<TempDir>,
}

impl Launch {
    /// A build runs in the command's own folder, where even in the sandbox it may write.
    pub fn new(command: &Command, is_build: bool) -> io::Result<Self> {
        let mut launch = match command.sandbox {
            Some(_) => Self::confined(command, is_build),
            None => Self::free(command)?,
        };
        if command.sandbox.is_some() || !command.sees_our_variables {
            launch.withhold_variables(command);
        }
        launch.command.envs(command.environment.iter().cloned());
        Ok(launch)
    }

    fn free(command: &Command) -> io::Result<Self> {
        let mut folder = command.folder.clone();
        let mut executable = command.executable().to_owned();
        let mut scratch = None;
        if let Workplace::Copy(master) = &command.workplace {
            let copy = scratch.insert(TempDir::with_prefix("virants-")?);
            master.write_to(copy.path())?;
            folder = copy.path().to_owned();
            executable = moved(command, &folder);
        }
        let mut launch = match stack_limit(command).filter(|_| cfg!(unix)) {
            Some(script) => {
                let mut shell = std::process::Command::new("/bin/sh");
                shell.args(["-c", &format!(r#"{script}; exec "$@""#), "sh"]).arg(executable);
                shell
            }
            None => std::process::Command::new(executable),
        };
        launch.args(&command.words[1..]).current_dir(&folder);
        Ok(Self { command: launch, folder, scratch })
    }

    fn confined(command: &Command, is_build: bool) -> Self {
        let sandbox = command.sandbox.as_ref().expect("it is confined");
        let mut executable = moved(command, Path::new("."));
        let mut arguments = command.words[1..].to_vec();
        let home = match &command.workplace {
            _ if is_build => Home::Writable(&command.folder),
            Workplace::Copy(master) => Home::Copy(&command.folder, master.bytes()),
            Workplace::Folder => {
                executable = command.executable().to_owned();
                Home::Links(&command.folder, link_arguments(command, &mut arguments))
            }
        };
        let mut launch = sandbox.command(home, command.memory_limit_mb, stack_limit(command));
        launch.arg(executable).args(arguments).current_dir("/");
        Self { command: launch, folder: OWN_FOLDER.into(), scratch: None }
    }

    fn withhold_variables(&mut self, command: &Command) {
        let launch = self.command.env_clear();
        let needed = INHERITED.iter().chain(os::SYSTEM_VARIABLES);
        launch.envs(needed.filter_map(|name| Some((name, std::env::var_os(name)?))));
        launch.envs(HOMES.map(|name| (name, &self.folder)));
        launch.envs(["USER", "LOGNAME"].map(|name| (name, USER)));
        // Rust's compiler is usually a stand-in, which would look for the real one in HOME.
        let is_shown = |home: &PathBuf| command.sandbox.as_ref().is_none_or(|it| it.shows(home));
        launch.envs(rustup_home().filter(is_shown).map(|home| ("RUSTUP_HOME", home)));
    }
}

/// Its executable, for when its folder is somewhere else.
fn moved(command: &Command, folder: &Path) -> PathBuf {
    match command.executable().strip_prefix(&command.folder) {
        Ok(own) => folder.join(own),
        Err(_) => command.executable().to_owned(),
    }
}

/// For a shell. As at a judge, a source that was built may use all its memory as a stack.
fn stack_limit(command: &Command) -> Option<String> {
    let is_built = matches!(command.workplace, Workplace::Copy(_));
    let kb = command.memory_limit_mb.filter(|_| is_built)? << 10;
    Some(format!("ulimit -S -s {kb} 2>/dev/null || ulimit -S -s $(ulimit -H -s)"))
}

/// The names in the command's folder that its arguments begin with. An argument stays as it is,
/// since it may be no path at all, unless it climbs out of that folder.
fn link_arguments(command: &Command, arguments: &mut [OsString]) -> Vec<OsString> {
    let mut names = Vec::<OsString>::new();
    for argument in arguments {
        let Some(whole) = command.named_by(argument) else { continue };
        let mut parts = Path::new(argument).components().filter(|part| *part != Component::CurDir);
        match parts.next() {
            Some(Component::Normal(name)) if !parts.any(|part| part == Component::ParentDir) => {
                names.push(OsStr::to_owned(name));
            }
            _ => *argument = whole.into(),
        }
    }
    names.sort();
    names.dedup();
    names
}
