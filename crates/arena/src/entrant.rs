use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use virants_engine::{Engine, Limit, Resources};
use virants_jobs::JobError;
use virants_virus::Random;

use crate::builtin::BuiltinBot;
use crate::{Bot, Builtin, EngineBot, Program};

/// A bot that lives in the host language. There is just one of it, however many workers there are.
pub trait Foreign: Send + Sync {
    /// A handle through which to play it.
    fn bot(&self) -> Box<dyn Bot>;
    /// The same for entrants that are one object, which must not play two games at once.
    fn identity(&self) -> usize;
    /// What it is, in words that change when its code does.
    fn description(&self) -> String;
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
            Kind::Foreign(bot) => bot.description(),
        };
        Self { name: name.into(), kind }
    }

    /// Reads a BOT of the command line: `engine`, a built-in's name, `file.py:function`, a path,
    /// or a command line. Paths count from `folder`, where programs also run.
    pub fn parse(text: &str, folder: Option<&Path>, python: &OsStr) -> Result<Self, JobError> {
        if text == "engine" {
            return Ok(Self::new(Kind::Engine(
                Limit::Time(Duration::from_millis(900)),
                Resources::default(),
            )));
        } else if let Some(bot) = Builtin::named(text) {
            return Ok(Self::new(Kind::Builtin(bot)));
        }
        let is_file = |path: &str| folder.unwrap_or(Path::new("")).join(path).is_file();
        let is_function = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let words = match is_file(text)
            || text.rsplit_once(".py:").is_some_and(|(stem, _)| is_file(&format!("{stem}.py")))
        {
            true => vec![text.to_owned()],
            false => shlex::split(text)
                .ok_or_else(|| JobError::invalid(format!("{text:?} has an unclosed quote")))?,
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
                command = vec![python.into()];
                command.extend(
                    ["-P", "-m", "virants.virus._serve_file", file, function].map(OsString::from),
                );
                name = Some(word.rsplit('/').next().unwrap_or(word));
            } else if is_file(word) {
                // A bare name would be looked for on PATH.
                command = vec![Path::new(".").join(word).into()];
            }
        }
        let entrant =
            Self::new(Kind::Program(Program::new(command, folder.map(Into::into), Vec::new())?));
        Ok(Self { name: name.map_or(entrant.name, Into::into), ..entrant })
    }

    /// A player of its own for one worker.
    pub fn bot(&self) -> Box<dyn Bot> {
        match &self.kind {
            Kind::Builtin(bot) => Box::new(BuiltinBot(*bot, Random::new(0))),
            Kind::Engine(limit, resources) => {
                Box::new(EngineBot::new(Engine::new(*limit, *resources), Duration::ZERO))
            }
            Kind::Program(program) => program.bot(false),
            Kind::Foreign(bot) => bot.bot(),
        }
    }

    /// All that decides how it plays, as far as can be told.
    pub(crate) fn description(&self) -> String {
        match &self.kind {
            Kind::Builtin(bot) => bot.name().to_owned(),
            Kind::Engine(limit, resources) => Engine::new(*limit, *resources).to_string(),
            Kind::Program(program) => program.description(),
            Kind::Foreign(bot) => bot.description(),
        }
    }

    /// The time for a move: a program has the contest's second unless another limit is set.
    pub fn time_limit(&self, set: Option<Duration>) -> Option<Duration> {
        set.or(matches!(self.kind, Kind::Program(_)).then_some(Duration::from_secs(1)))
    }
}
