//! From an entry's files to a program.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use virants_arena::{BotKind, CHECK_SEED, Entrant, FaultKind, Program, java, variables};
use virants_base::{Cancel, Error};
use virants_process::{Command, Master, Sandbox, Workplace, run_to_the_end};
use virants_virus::{Board, Game, Rules};

use super::disk::{check_room, remove, scratch_folder, size_of_folder};
use super::message::Message;
use super::python::Installation;
use crate::refusal::{Refusal, by_blame};
use crate::settings::{BUILD_TIME_LIMIT, MEMORY_LIMIT_MB};
use crate::source::{Languages, Recipe, STOCK, Source};
use crate::starters::starter;
use crate::toml_file::FILE;

pub(super) const DOES_NOT_BUILD: &str = "it does not build: ";
/// A compiler needs more than a bot does.
const BUILD_MEMORY_MB: u64 = 2048;
const BUILD_DISK_MB: u64 = 1024;
/// What it may leave, which every game gets a copy of.
const LEFT_MB: u64 = 256;
/// The system would refuse a longer one, and that would stop a contest.
const MAX_COMMAND_BYTES: usize = 100_000;
/// How sources are built and run.
pub struct Builder {
    pub(crate) python: OsString,
    installation: OnceLock<Installation>,
    /// `None` is the usual table.
    pub(crate) languages: Option<Languages>,
    pub(crate) build_time_limit: Duration,
    pub(crate) memory_limit_mb: u64,
    /// What no source may read, even in the sandbox.
    pub(crate) secret: Option<PathBuf>,
    /// What every source may read, if they are kept from all else.
    pub sandbox: Option<Sandbox>,
    /// Whether a source runs only on its own turns, and sees none of our variables.
    pub is_for_contest: bool,
}

/// Why one try at a build failed.
struct Failed {
    /// How the compiler ended.
    end: String,
    message: Message,
    was_held_up: bool,
}

impl Builder {
    /// One with a contest's usual limits. `python` runs Python, unless [`variables::PYTHON`] is set.
    pub fn new(python: &OsStr) -> Self {
        Self {
            python: variables::python(python),
            installation: OnceLock::new(),
            languages: None,
            build_time_limit: BUILD_TIME_LIMIT,
            memory_limit_mb: MEMORY_LIMIT_MB,
            secret: None,
            sandbox: None,
            is_for_contest: false,
        }
    }

    pub(crate) fn languages(&self) -> &Languages {
        self.languages.as_ref().unwrap_or_else(|| &STOCK)
    }

    /// Writes the files to an empty folder, and builds them there.
    pub(crate) fn build(
        &self,
        source: &Source,
        folder: &Path,
        cancel: &Cancel,
    ) -> Result<Master, Refusal> {
        let Some(failed) = self.compile(source, folder, cancel)? else {
            return Ok(read_build(folder)?);
        };
        let Failed { end, message, was_held_up } = failed;
        let cause = message.error.unwrap_or(end);
        let hint = source.build_hint(&format!("{cause}\n{}", message.rest));
        let hint = hint.map(|hint| format!(" ({hint})")).unwrap_or_default();
        let reason =
            format!("{DOES_NOT_BUILD}{cause}{hint}\n{}", message.rest).trim_end().to_owned();
        if was_held_up {
            return Err(Refusal::HeldUp(reason));
        }
        // What it wrote itself is no excuse.
        remove(folder)?;
        check_room(folder.parent().expect("a build is in some folder"))?;
        self.build_starter(source, cancel)?;
        Err(reason.into())
    }

    /// The starter in a source's language, if there is one. If that fails, the compiler is what is broken.
    pub(crate) fn build_starter(
        &self,
        like: &Source,
        cancel: &Cancel,
    ) -> Result<Option<(Program, TempDir)>, Error> {
        let Some(name) = &like.language_name else { return Ok(None) };
        let source = starter(name)
            .and_then(|(file, text)| Source::of_one(file, text.into(), self.languages()).ok());
        let Some(source) = source else { return Ok(None) };
        let folder = scratch_folder()?;
        let cause = match by_blame(self.compile(&source, folder.path(), cancel))? {
            Ok(Some(Failed { was_held_up: true, .. })) => return Ok(None),
            Ok(Some(Failed { end, message, .. })) => {
                message.error.unwrap_or(format!("{end} {}", message.rest.replace('\n', " ")))
            }
            Ok(None) => {
                let master = Master::read(folder.path()).map_err(Error::io(folder.path()))?;
                match by_blame(self.player(&source, folder.path(), master))? {
                    Ok(program) => return Ok(Some((program, folder))),
                    Err(cause) => cause,
                }
            }
            Err(cause) => cause,
        };
        Err(Error::invalid(format!(
            "not even the starter in {name} builds, which is the organizer's problem: {cause}"
        )))
    }

    /// Takes the first dialect that builds and does not crash at once. If all that build crash, it is
    /// the first of those. If none builds, the failure is that of the one that got furthest.
    fn compile(
        &self,
        source: &Source,
        folder: &Path,
        cancel: &Cancel,
    ) -> Result<Option<Failed>, Refusal> {
        source.write_to(folder)?;
        let Some(recipe) = &source.language.build else { return Ok(None) };
        let compile_as = |dialect: &[String]| -> Result<_, Refusal> {
            Ok(self.run_compiler(self.command(source, recipe, dialect, folder)?, source, cancel)?)
        };
        let dialects = &source.language.dialects;
        if dialects.len() < 2 {
            return compile_as(dialects.first().map_or(&[], |only| only));
        }
        let began = Instant::now();
        let mut first_built = None;
        let mut furthest = None::<Failed>;
        for dialect in dialects.iter().take_while(|_| began.elapsed() <= self.build_time_limit) {
            match compile_as(dialect)? {
                None if self.crashes_at_once(source, folder, cancel)? => {
                    first_built.get_or_insert(dialect);
                }
                None => return Ok(None),
                Some(failed) if failed.was_held_up => return Ok(Some(failed)),
                Some(failed) => {
                    furthest.take_if(|other| other.message.line() < failed.message.line());
                    furthest.get_or_insert(failed);
                }
            }
        }
        first_built.map_or(Ok(furthest), |dialect| compile_as(dialect))
    }

    /// As Turbo Pascal's `read(row[j])` does where a string is long, and begins empty.
    fn crashes_at_once(
        &self,
        source: &Source,
        folder: &Path,
        cancel: &Cancel,
    ) -> Result<bool, Refusal> {
        let program = self.player(source, folder, read_build(folder)?)?;
        let (rows, cols) = Board::STANDARD_SIZE;
        let board = Board::random(CHECK_SEED, rows, cols).expect("it is the usual size");
        let game = Game::new(board, Rules::default());
        let forfeit = Entrant::new(BotKind::Program(program)).try_a_move(game, None, cancel)?;
        Ok(forfeit.is_some_and(|forfeit| forfeit.fault.kind == FaultKind::Crash))
    }

    fn run_compiler(
        &self,
        mut compiler: Command,
        source: &Source,
        cancel: &Cancel,
    ) -> Result<Option<Failed>, Error> {
        compiler.memory_limit_mb = Some(BUILD_MEMORY_MB);
        let has_more_than = |limit_mb: u64| size_of_folder(&compiler.folder) > limit_mb << 20;
        let objection =
            || has_more_than(BUILD_DISK_MB).then(|| format!("wrote over {BUILD_DISK_MB} MiB"));
        let variables = Vec::from_iter(java::heap_option(&compiler));
        let tool = Path::new(&compiler.words[0]).file_name().unwrap_or_default().display();
        let Some(mishap) =
            run_to_the_end(&compiler, &variables, self.build_time_limit, &objection, cancel)?
        else {
            let end = format!("{tool} left over {LEFT_MB} MiB");
            return Ok(has_more_than(LEFT_MB).then(|| Failed {
                end,
                message: Message::of(""),
                was_held_up: false,
            }));
        };
        let message =
            Message::of(&source.file_names.restore(java::without_notice(&mishap.printed)));
        Ok(Some(Failed {
            end: format!("{tool} {}", mishap.detail),
            message,
            was_held_up: mishap.was_held_up,
        }))
    }

    /// What plays, once it has been built in a folder.
    pub(crate) fn player(
        &self,
        source: &Source,
        folder: &Path,
        built: Master,
    ) -> Result<Program, Refusal> {
        let mut command = self.command(source, &source.language.run, &[], folder)?;
        command.memory_limit_mb = Some(self.memory_limit_mb);
        command.workplace =
            Workplace::Copy(if self.sandbox.is_some() { built.outline() } else { built });
        Ok(Program {
            file_names: source.file_names.clone(),
            takes_turns: self.is_for_contest,
            ..command.into()
        })
    }

    fn command(
        &self,
        source: &Source,
        recipe: &Recipe,
        dialect: &[String],
        folder: &Path,
    ) -> Result<Command, Refusal> {
        let words = recipe.words(&source.placeholders, dialect, &self.python)?;
        let is_text = !words.iter().any(|word| word.as_encoded_bytes().contains(&0));
        let length: usize = words.iter().map(|word| word.len() + 16).sum();
        if !is_text || length > MAX_COMMAND_BYTES {
            return Err("its command is too long, or is not text".to_owned().into());
        }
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
        command.sees_our_variables = !self.is_for_contest;
        command.sandbox = self.sandbox.clone();
        // By a path of its own choice, an entry could have any folder shown.
        let is_trusted = |tool: &str| source.language_name.is_some() || !tool.contains('/');
        if recipe.tool().is_some_and(is_trusted) {
            let executable = command.executable().to_owned();
            command.sandbox.iter_mut().for_each(|sandbox| sandbox.show_tool(&executable));
        }
        if recipe.has("{python}") {
            self.supply_python(&mut command);
        }
        if let Some((sandbox, secret)) = command.sandbox.as_ref().zip(self.secret.as_ref())
            && sandbox.shows(secret)
        {
            let problem = "entries could read this folder even in the sandbox: move it";
            return Err(Error::file(secret, problem).into());
        }
        Ok(command)
    }

    /// Lets our Python find its libraries, where it is kept from our files or our variables.
    pub(crate) fn supply_python(&self, command: &mut Command) {
        if command.sandbox.is_none() && command.sees_our_variables {
            return;
        }
        let installation = self.installation.get_or_init(|| Installation::of(&self.python));
        command.environment.push(("PYTHONUSERBASE".into(), installation.user_base.clone().into()));
        if let Some(sandbox) = &mut command.sandbox {
            installation.folders.iter().for_each(|folder| sandbox.show(folder));
        }
    }
}

fn read_build(folder: &Path) -> Result<Master, String> {
    Master::read(folder).map_err(|error| format!("what its build left cannot be read: {error}"))
}
