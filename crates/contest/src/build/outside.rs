//! A source that a user gives as a BOT, outside any contest's entries.

use std::path::Path;
use std::sync::Arc;

use virants_arena::{BotKind, Build, Entrant};
use virants_base::text::{printable, shown_name};
use virants_base::{Cancel, Error};
use walkdir::WalkDir;

use super::builder::{Builder, DOES_NOT_BUILD};
use super::disk::scratch_folder;
use crate::migration::entry_digest;
use crate::refusal::by_blame;
use crate::source::{MAX_FILES, Source, is_code, is_zip};

/// A source that a user gave as a BOT cannot play.
#[derive(Debug, thiserror::Error)]
#[error("{bot}: {cause}")]
pub struct BuildFailure {
    bot: String,
    cause: String,
    printed: String,
}

impl BuildFailure {
    /// What the compiler printed from its first error on, made safe to show.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        let error = self.cause.strip_prefix(DOES_NOT_BUILD).filter(|_| !self.printed.is_empty());
        error.into_iter().chain(self.printed.lines())
    }
}

impl Builder {
    /// Whether a path is a zip or a file in a known language, or a folder that holds one.
    pub(crate) fn is_source(&self, path: &Path) -> bool {
        let is_known = |name: &str| is_zip(name) || is_code(name, self.languages());
        let mut found = WalkDir::new(path).into_iter().flatten().take(MAX_FILES);
        found.any(|found| is_known(&found.file_name().to_string_lossy()) && found.path().is_file())
    }

    /// Builds it in a folder that lasts as long as the entrant. `bot` is its name in an error.
    pub(crate) fn build_alone(
        &self,
        bot: &str,
        path: &Path,
        cancel: &Cancel,
    ) -> Result<Entrant, Error> {
        let folder = scratch_folder()?;
        let real_path = path.canonicalize().map_err(Error::io(path))?;
        let built = Source::read(&real_path, self.languages(), cancel).and_then(|source| {
            let master = self.build(&source, folder.path(), cancel)?;
            Ok((self.player(&source, folder.path(), master)?, source))
        });
        let (mut program, source) = by_blame(built)?.map_err(|reason| {
            let mut lines = reason.lines().map(printable);
            let cause = lines.next().unwrap_or_default();
            let printed = lines.collect::<Vec<_>>().join("\n");
            Error::other(BuildFailure { bot: shown_name(bot), cause, printed })
        })?;
        let name = real_path.file_name().unwrap_or_default().to_string_lossy().into();
        let mut build = Build::new(real_path, entry_digest(&source), folder);
        build.hint = source.start_hint();
        build.uses_virants = source.uses_virants();
        program.build = Some(Arc::new(build));
        Ok(Entrant { name, kind: BotKind::Program(program) })
    }
}
