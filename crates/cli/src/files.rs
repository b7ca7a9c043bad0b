//! The files that a command reads, and those that it may write.

use std::path::{Path, PathBuf};

use virants_arena::{BotKind, Entrant};
use virants_base::{Cancel, Error};
use virants_contest::{FoundGame, GameFile};

use crate::outcome::Result;
use crate::screen::warn;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Reads a game's file, and shows any warning about it.
pub fn read<T>(path: &Path, work: impl FnOnce(&mut GameFile) -> Result<T>) -> Result<T> {
    let cancel = Cancel::default();
    let mut file = GameFile::open(path, &cancel)?;
    let found = work(&mut file);
    file.warning.as_deref().into_iter().for_each(warn);
    found
}

/// The game with this number, or else the only one.
pub fn one_game(path: &Path, number: Option<u64>) -> Result<FoundGame> {
    read(path, |file| Ok(file.one_game(number)?))
}

/// The files and folders that a bot consists of.
pub fn files_of(entrant: &Entrant) -> Vec<PathBuf> {
    let BotKind::Program(program) = &entrant.kind else { return Vec::new() };
    let source = program.build.iter().map(|build| build.source.clone());
    program.named_paths().chain([program.command.executable().into()]).chain(source).collect()
}

/// Refuses an output that is one of the command's inputs, or a file in one.
pub fn keep_inputs(output: Option<&Path>, inputs: &[impl AsRef<Path>]) -> Result {
    let real =
        |path: &Path| if is_stdin(path) { Path::new("/dev/stdin") } else { path }.canonicalize();
    let Some(output) = output.filter(|output| output.is_file()) else { return Ok(()) };
    let target = output.canonicalize().map_err(Error::io(output))?;
    if inputs.iter().any(|input| real(input.as_ref()).is_ok_and(|input| target.starts_with(input)))
    {
        let problem = "it is an input of this command, which would be lost: choose another file";
        return Err(Error::file(output, problem).into());
    }
    Ok(())
}
