//! From an entry's files to a program.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::Arc;

use tempfile::TempDir;
use virants_arena::{BotKind, Build, Entrant, Program, java};
use virants_base::text::{printable, shown_name};
use virants_base::{Cancel, Error};
use virants_process::{Command, Sandbox, Workplace, run_to_the_end};
use walkdir::WalkDir;

use crate::language::Recipe;
use crate::settings::{ContestSettings, FILE};
use crate::source::{MAX_FILES, Refusal, Source, by_blame, is_code};
use crate::starters::starter;

/// A compiler needs more than a bot does.
const BUILD_MEMORY_MB: u64 = 2048;
const BUILD_DISK_MB: u64 = 1024;
/// What each file counts for at least, so that their number is bounded too.
const FILE_COST: u64 = 1 << 16;

pub struct Builder<'a> {
    pub settings: &'a ContestSettings,
    pub python: &'a OsStr,
    /// What every entry may read, if there is a sandbox.
    pub sandbox: Option<Sandbox>,
    /// What none may.
    pub secret: &'a Path,
}

impl Builder<'_> {
    /// Writes the files to an empty folder, and builds them there.
    pub fn build(&self, source: &Source, folder: &Path, cancel: &Cancel) -> Result<(), Refusal> {
        let Some(failure) = self.try_to_build(source, folder, cancel)? else { return Ok(()) };
        if let Some((name, (file, text))) =
            source.language_name.as_ref().and_then(|name| Some((name, starter(name)?)))
        {
            // A compiler that cannot build the starter is what is broken.
            let files = BTreeMap::from([(file.to_owned(), text.into())]);
            let scratch = scratch_folder()?;
            if let Ok(starter) = Source::of(files, &self.settings.languages)
                && let Some(failure) = self.try_to_build(&starter, scratch.path(), cancel)?
            {
                let problem = format!(
                    "not even the starter in {name} builds, which is the organizer's problem"
                );
                return Err(
                    Error::invalid(format!("{problem}: {}", failure.replace('\n', " "))).into()
                );
            }
        }
        Err(format!("it does not build: {failure}").into())
    }

    fn try_to_build(
        &self,
        source: &Source,
        folder: &Path,
        cancel: &Cancel,
    ) -> Result<Option<String>, Refusal> {
        source.write_to(folder)?;
        let Some(recipe) = &source.language.build else { return Ok(None) };
        let mut compiler = self.command(source, recipe, folder)?;
        compiler.memory_limit_mb = Some(BUILD_MEMORY_MB);
        let is_too_big = || {
            let files = WalkDir::new(folder).into_iter().flatten();
            let size: u64 = files
                .map(|file| file.metadata().map_or(0, |about| about.len()).max(FILE_COST))
                .sum();
            (size > BUILD_DISK_MB << 20).then(|| format!("wrote over {BUILD_DISK_MB} MiB"))
        };
        let variables = Vec::from_iter(java::heap_option(&compiler));
        let limit = self.settings.build_time_limit;
        let failure = run_to_the_end(&compiler, &variables, limit, &is_too_big, cancel)?;
        Ok(failure.map(|failure| {
            let tool = Path::new(&compiler.words[0]).file_name().unwrap_or_default().display();
            let printed = without_folder(&java::without_notice(&failure.printed), folder);
            format!("{tool} {}{}\n{printed}", failure.detail, source.encoding_hint())
                .trim_end()
                .to_owned()
        }))
    }

    /// What plays, once it has been built in a folder.
    pub fn player(&self, source: &Source, folder: &Path) -> Result<Program, Refusal> {
        let mut command = self.command(source, &source.language.run, folder)?;
        command.memory_limit_mb = Some(self.settings.memory_limit_mb);
        match &mut command.workplace {
            Workplace::Sandbox(sandbox) => sandbox.show(&command.folder),
            workplace => *workplace = Workplace::EmptyFolder,
        }
        Ok(command.into())
    }

    fn command(&self, source: &Source, recipe: &Recipe, folder: &Path) -> Result<Command, Refusal> {
        let words = recipe.words(&source.placeholders, self.python)?;
        let name = words[0].clone();
        // The teacher's locale must not decide how a compiler reads a source or a file's name.
        let environment =
            vec![("LC_ALL".into(), "C.UTF-8".into()), ("PYTHONUTF8".into(), "1".into())];
        let missing = |_| match (recipe.tool(), &source.language_name) {
            (Some(_), Some(language)) => Refusal::Organizer(Error::invalid(format!(
                "{name:?} is not installed, which is the organizer's problem and not an entrant's: \
                 install it, or change [languages.{language}] in {FILE}"
            ))),
            (Some(_), None) => {
                format!("its command {name:?} is not on the organizer's machine").into()
            }
            (None, _) => format!("there is no {name:?} to run").into(),
        };
        let mut command = Command::new(words, Some(folder.into()), environment).map_err(missing)?;
        let Some(mut sandbox) = self.sandbox.clone() else { return Ok(command) };
        // By a path of its own choice, an entry could have any folder shown.
        let is_trusted = |tool: &str| source.language_name.is_some() || !tool.contains('/');
        if recipe.tool().is_some_and(is_trusted) {
            sandbox.show_tool(command.executable());
        }
        if sandbox.shows(self.secret) {
            let problem = "entries could read this folder even in the sandbox: move it";
            return Err(Error::file(self.secret, problem).into());
        }
        command.workplace = Workplace::Sandbox(sandbox);
        Ok(command)
    }
}

/// A message with no mention of where a build is.
pub fn without_folder(text: &str, folder: &Path) -> String {
    text.replace(&format!("{}{MAIN_SEPARATOR}", folder.display()), "")
}

fn scratch_folder() -> Result<TempDir, Error> {
    TempDir::with_prefix("virants-").map_err(Error::system("no folder could be made for a build"))
}

/// A source that a user gave as a BOT cannot play.
#[derive(Debug, thiserror::Error)]
#[error("{bot}: {cause}")]
pub struct BuildFailure {
    bot: String,
    cause: String,
    /// What the compiler printed, made safe to show.
    pub printed: String,
}

/// Whether a path is a file in a known language, or a folder that holds one.
pub fn is_source(path: &Path) -> bool {
    if !path.exists() {
        return false;
    }
    let languages = ContestSettings::default().languages;
    let mut found = WalkDir::new(path).into_iter().flatten().take(MAX_FILES);
    found.any(|found| is_code(found.path(), &languages) && found.path().is_file())
}

/// Builds a source outside any contest, as one with the usual settings would. `bot` is its name.
pub fn build_alone(
    bot: &str,
    path: &Path,
    python: &OsStr,
    cancel: &Cancel,
) -> Result<Entrant, Error> {
    let settings = ContestSettings::default();
    let builder = Builder { settings: &settings, python, sandbox: None, secret: path };
    let folder = scratch_folder()?;
    let real_path = path.canonicalize().map_err(Error::io(path))?;
    let built = Source::read(&real_path, &settings.languages, cancel).and_then(|source| {
        builder.build(&source, folder.path(), cancel)?;
        Ok((builder.player(&source, folder.path())?, source.digest()))
    });
    let (mut program, digest) = by_blame(built)?.map_err(|reason| {
        let mut lines = reason.lines().map(printable);
        let cause = lines.next().unwrap_or_default();
        let printed = lines.collect::<Vec<_>>().join("\n");
        Error::other(BuildFailure { bot: shown_name(bot), cause, printed })
    })?;
    let name = real_path.file_name().unwrap_or_default().to_string_lossy().into();
    program.build = Some(Arc::new(Build::new(real_path, digest, folder)));
    Ok(Entrant { name, kind: BotKind::Program(program) })
}
