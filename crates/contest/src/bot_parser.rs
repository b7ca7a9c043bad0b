//! A BOT: the text by which a user names a bot.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf, is_separator};

use virants_arena::{BotKind, Builtin, Entrant, Program};
use virants_base::text::quoted;
use virants_base::{Cancel, Error};
use virants_engine::{Limit, Resources, duration};
use virants_process::split;

use crate::Builder;
use crate::source::saved_as_text;

/// Reads a BOT, wherever it is written: `engine`, with or without a limit, a built-in's name,
/// `file.py:function`, a source, an executable, or a command line. A source is built.
#[derive(Clone, Copy)]
pub struct BotParser<'a> {
    /// Paths count from here, and programs run here. `None` is the current folder.
    pub folder: Option<&'a Path>,
    /// Builds a source, and has the Python that runs a function.
    pub builder: &'a Builder,
    /// Whether the builder's sandbox is for every program, and not only for sources.
    pub confines_all: bool,
    /// Stops a build.
    pub cancel: &'a Cancel<'a>,
}

impl BotParser<'_> {
    /// The bot, under its natural name.
    pub fn parse(&self, text: &str) -> Result<Entrant, Error> {
        let engine =
            || (text == "engine").then(|| BotKind::Engine(Limit::DEFAULT, Resources::default()));
        if let Some(kind) = Builtin::named(text).map(BotKind::Builtin).or_else(engine) {
            if self.has_executable(text) || self.builder.is_source(&self.path(text)) {
                return Err(Error::invalid(format!(
                    "{text} is both a built-in bot and one in this folder: write ./{text} for \
                     yours, or rename yours to play the built-in"
                )));
            }
            return Ok(Entrant::new(kind));
        }
        if let Some(limit) = text.strip_prefix("engine:").filter(|_| !self.path(text).exists()) {
            let kind = BotKind::Engine(engine_limit(limit)?, Resources::default());
            return Ok(Entrant { name: text.into(), kind });
        }
        if self.path(text).is_file()
            && let Some(problem) = saved_as_text(text, self.builder.languages())
        {
            return Err(Error::file(Path::new(text), problem));
        }
        let words = self.words(text)?;
        if let [word] = &words[..]
            && let Some((file, function)) = function_in(word)
        {
            return self.function(file, function);
        }
        match &words[..] {
            [first, arguments @ ..] if self.needs_building(first, arguments) => {
                self.source(first, arguments)
            }
            _ => self.program(&words),
        }
    }

    fn path(&self, word: &str) -> PathBuf {
        self.folder.unwrap_or(Path::new("")).join(word)
    }

    /// The name of a file may have spaces, and needs no quotes.
    fn words(&self, text: &str) -> Result<Vec<String>, Error> {
        let file = function_in(text).map_or(text, |(file, _)| file);
        if !text.is_empty() && self.path(file).exists() {
            return Ok(vec![text.to_owned()]);
        }
        split(text).ok_or_else(|| Error::invalid(format!("{} has an unclosed quote", quoted(text))))
    }

    fn command(&self, words: Vec<OsString>) -> Result<Program, Error> {
        Program::new(words, self.folder.map(Into::into), Vec::new())
    }

    fn confined(&self, mut program: Program) -> Program {
        if let Some(sandbox) = self.builder.sandbox.as_ref().filter(|_| self.confines_all) {
            program.command.confine(sandbox.clone());
            if program.python_function().is_some() {
                self.builder.supply_python(&mut program.command);
            }
        }
        program
    }

    fn has_executable(&self, word: &str) -> bool {
        let is_file = |name: &str| self.path(name).is_file();
        let is_here = is_file(word) || is_file(&format!("{word}{EXE_SUFFIX}"));
        is_here && self.command(vec![Path::new(".").join(word).into()]).is_ok()
    }

    fn needs_building(&self, word: &str, arguments: &[String]) -> bool {
        let path = self.path(word);
        if !path.is_dir() {
            // On a memory stick every file is executable, so that alone does not make a program.
            let runs_as_it_is =
                !self.builder.is_for_contest && is_script(&path) && self.has_executable(word);
            return self.builder.is_source(&path) && !runs_as_it_is;
        }
        // `python bot.py` names no folder, even where there is one called python.
        let is_path = word.contains(is_separator);
        let is_command = || self.command(vec![word.into()]).is_ok();
        !word.is_empty()
            && (is_path || !is_command() || arguments.is_empty() && self.builder.is_source(&path))
    }

    fn function(&self, file: &str, function: &str) -> Result<Entrant, Error> {
        if !self.path(file).is_file() {
            return Err(Error::invalid(format!("there is no file {file:?}")));
        }
        let words = Program::python_command(&self.builder.python, file, function);
        let name = format!("{}:{function}", file.rsplit(is_separator).next().unwrap_or(file));
        Ok(Entrant {
            name: name.into(),
            kind: BotKind::Program(self.confined(self.command(words)?)),
        })
    }

    fn source(&self, word: &str, arguments: &[String]) -> Result<Entrant, Error> {
        let mut entrant = self.builder.build_alone(word, &self.path(word), self.cancel)?;
        let BotKind::Program(program) = &mut entrant.kind else { unreachable!("it was built") };
        for argument in arguments {
            // A source runs in a folder of its own, where it needs the whole path of a file here.
            let (flag, value) = Program::flag_and_value(argument);
            let mut word = OsString::from(flag);
            match self.named_by(value) {
                Some(path) => {
                    program.command.sandbox.iter_mut().for_each(|sandbox| sandbox.show(&path));
                    word.push(path);
                }
                None => word.push(value),
            }
            program.command.words.push(word);
            entrant.name = format!("{} {argument}", entrant.name).into();
        }
        Ok(entrant)
    }

    /// The whole path of what an argument names. A bare word is not taken for a folder, since it may
    /// as well be a setting.
    fn named_by(&self, value: &str) -> Option<PathBuf> {
        let is_meant =
            |path: &PathBuf| path.is_file() || path.is_dir() && value.contains(is_separator);
        std::path::absolute(self.path(value)).ok().filter(is_meant)
    }

    fn program(&self, words: &[String]) -> Result<Entrant, Error> {
        let mut command: Vec<OsString> = words.iter().map(OsString::from).collect();
        if let Some(first) = words.first()
            && (self.has_executable(first) || words.len() == 1 && self.path(first).is_file())
        {
            // A bare name would be looked for on PATH.
            command[0] = Path::new(".").join(first).into();
        }
        let is_a_word = matches!(words, [word] if word.chars().all(char::is_alphabetic));
        match self.command(command) {
            Err(error) if is_a_word => {
                let names = Builtin::ALL.map(Builtin::name).join(", ");
                Err(Error::invalid(format!("{error}; the native bots are {names} and engine")))
            }
            program => Ok(Entrant::new(BotKind::Program(self.confined(program?)))),
        }
    }
}

/// The two halves of `file.py:function`.
fn function_in(word: &str) -> Option<(&str, &str)> {
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
    word.rsplit_once(':').filter(|(file, name)| file.ends_with(".py") && is_name(name))
}

fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
}

/// Reads the `1000` of `engine:1000` as nodes, and the `0.1s` of `engine:0.1s` as seconds.
fn engine_limit(text: &str) -> Result<Limit, Error> {
    let limit = match text.strip_suffix('s') {
        Some(seconds) => seconds.parse().ok().and_then(|time| duration(time).ok()).map(Limit::Time),
        None => text.parse().ok().filter(|&nodes| nodes > 0).map(Limit::Nodes),
    };
    limit.ok_or_else(|| {
        let forms = "nodes, as in engine:1000, or seconds, as in engine:0.1s";
        Error::invalid(format!("the engine's limit is {forms}, not {}", quoted(text)))
    })
}
