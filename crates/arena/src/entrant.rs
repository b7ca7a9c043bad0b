use std::env::consts::EXE_SUFFIX;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use virants_engine::{Engine, Limit, Resources, duration};
use virants_jobs::JobError;
use virants_virus::Random;
use virants_virus::text::{printable, quoted, shortened};

use crate::builtin::BuiltinBot;
use crate::program::os;
use crate::protocol::TIME_LIMIT;
use crate::{Bot, Builtin, Content, EngineBot, Program, Seat, Venue, variables};

/// A bot that lives in the host language. There is just one of it, however many workers there are.
pub trait Foreign: Send + Sync {
    /// A handle through which to play it.
    fn bot(&self) -> Box<dyn Bot>;
    /// The same for entrants that are one object, which must not play two games at once.
    fn identity(&self) -> usize;
    /// What a journal knows it by, as it is now.
    fn content(&self) -> Result<Content, JobError>;
    /// What a journal of version 1 knows it by.
    fn description_in_version_1(&self) -> Result<String, JobError>;
}

/// The kinds of bot.
#[derive(Clone)]
#[allow(missing_docs)]
pub enum Kind {
    Builtin(Builtin),
    Engine(Limit, Resources),
    Program(Program),
    Foreign(Arc<dyn Foreign>),
}

/// A named bot, from which each worker makes its own player.
#[derive(Clone)]
pub struct Entrant {
    /// Its name in records and tables.
    pub name: Arc<str>,
    /// What it is.
    pub kind: Kind,
}

impl Entrant {
    /// An entrant under its natural name.
    pub fn new(kind: Kind) -> Self {
        let name = match &kind {
            Kind::Builtin(bot) => bot.name().to_owned(),
            Kind::Engine(..) => "engine".to_owned(),
            Kind::Program(program) => program.name(),
            Kind::Foreign(_) => "bot".to_owned(),
        };
        Self { name: name.into(), kind }
    }

    /// Reads a BOT of the command line: `engine`, with or without a limit, a built-in's name,
    /// `file.py:function`, a path, or a command line. Paths count from `folder`, where programs also run. `python` runs a
    /// function, unless [`variables::PYTHON`] names another interpreter.
    pub fn parse(text: &str, folder: Option<&Path>, python: &OsStr) -> Result<Self, JobError> {
        if text == "engine" {
            return Ok(Self::new(Kind::Engine(Limit::DEFAULT, Resources::default())));
        } else if let Some(bot) = Builtin::named(text) {
            return Ok(Self::new(Kind::Builtin(bot)));
        }
        let is_file = |path: &str| folder.unwrap_or(Path::new("")).join(path).is_file();
        if let Some(limit) = text.strip_prefix("engine:").filter(|_| !is_file(text)) {
            let kind = Kind::Engine(engine_limit(limit)?, Resources::default());
            return Ok(Self { name: text.into(), kind });
        }
        let is_function = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let words = match is_file(text)
            || text.rsplit_once(".py:").is_some_and(|(stem, _)| is_file(&format!("{stem}.py")))
        {
            true => vec![text.to_owned()],
            false => os::split(text).ok_or_else(|| {
                JobError::invalid(format!("{} has an unclosed quote", quoted(text)))
            })?,
        };
        let mut command: Vec<OsString> = words.iter().map(OsString::from).collect();
        let mut name = None;
        if let [word] = &words[..] {
            let function = word
                .rsplit_once(':')
                .filter(|(file, name)| file.ends_with(".py") && is_function(name));
            if let Some((file, function)) = function {
                if !is_file(file) {
                    return Err(JobError::invalid(format!("there is no file {file:?}")));
                }
                command = Program::python_command(&variables::python(python), file, function);
                name = Some(word.rsplit(std::path::is_separator).next().unwrap_or(word));
            } else if is_file(word) || is_file(&format!("{word}{EXE_SUFFIX}")) {
                // A bare name would be looked for on PATH.
                command = vec![Path::new(".").join(word).into()];
            }
        }
        let program = Program::new(command, folder.map(Into::into), Vec::new());
        let program = program.map_err(|error| match text.chars().all(char::is_alphabetic) {
            true => {
                let names = Builtin::ALL.map(Builtin::name).join(", ");
                JobError::invalid(format!("{error}; the native bots are {names} and engine"))
            }
            false => error,
        })?;
        let entrant = Self::new(Kind::Program(program));
        Ok(Self { name: name.map_or(entrant.name, Into::into), ..entrant })
    }

    /// A player of its own, for one game.
    pub fn bot(&self, venue: &mut Venue) -> Result<Box<dyn Bot>, JobError> {
        Ok(match &self.kind {
            Kind::Builtin(bot) => Box::new(BuiltinBot(*bot, Random::new(0))),
            Kind::Engine(limit, resources) => {
                Box::new(EngineBot::new(Engine::new(*limit, *resources), Duration::ZERO))
            }
            Kind::Program(program) => program.bot(&self.name, false, venue)?,
            Kind::Foreign(bot) => bot.bot(),
        })
    }

    /// Its place at a referee's game. A program has the contest's second unless a limit is given.
    pub fn seat(&self, time_limit: Option<Duration>, venue: &mut Venue) -> Result<Seat, JobError> {
        let time_limit = match self.kind {
            // It takes microseconds, so only a stalled machine could make it late.
            Kind::Builtin(_) => None,
            Kind::Program(_) => time_limit.or(Some(TIME_LIMIT)),
            Kind::Engine(..) | Kind::Foreign(_) => time_limit,
        };
        Ok(Seat { name: self.name.clone(), bot: Some(self.bot(venue)?), time_limit })
    }

    /// Refuses a bot that can play only from a board's starts.
    pub fn check_that_it_joins_midway(&self) -> Result<(), JobError> {
        let Kind::Program(_) = self.kind else { return Ok(()) };
        Err(JobError::invalid(format!(
            "{} is a program, and the protocol cannot tell it of a position past the start",
            shown_name(&self.name)
        )))
    }

    /// Passes on what it prints to standard error, if it is a program.
    pub fn show_stderr(&mut self) {
        if let Kind::Program(program) = &mut self.kind {
            program.shows_stderr = true;
        }
    }

    pub(crate) fn is_foreign(&self) -> bool {
        matches!(self.kind, Kind::Foreign(_))
    }
}

/// Reads the `1000` of `engine:1000` as nodes, and the `0.1s` of `engine:0.1s` as seconds.
fn engine_limit(text: &str) -> Result<Limit, JobError> {
    let limit = match text.strip_suffix('s') {
        Some(seconds) => seconds.parse().ok().and_then(|time| duration(time).ok()).map(Limit::Time),
        None => text.parse().ok().filter(|&nodes| nodes > 0).map(Limit::Nodes),
    };
    limit.ok_or_else(|| {
        let forms = "nodes, as in engine:1000, or seconds, as in engine:0.1s";
        JobError::invalid(format!("the engine's limit is {forms}, not {}", quoted(text)))
    })
}

/// A name as it goes into a sentence or a table.
pub fn shown_name(name: &str) -> String {
    printable(&shortened(name, 100))
}
