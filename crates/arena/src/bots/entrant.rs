use std::sync::Arc;
use std::time::Duration;

use virants_base::Error;
use virants_base::text::shown_name;
use virants_engine::{Engine, Limit, Resources};
use virants_jobs::Author;
use virants_virus::Random;

use super::builtin::BuiltinBot;
use crate::program::bot::ProgramBot;
use crate::protocol::TIME_LIMIT;
use crate::{Bot, Builtin, EngineBot, Program, Seat, Venue};

/// The most that can meet in one round robin.
pub const MAX_ENTRANTS: usize = 500;

/// A bot that lives in the host language. There is just one of it, however many workers there are.
pub trait Foreign: Send + Sync {
    /// A handle through which to play it.
    fn bot(&self) -> Box<dyn Bot>;
    /// The same for entrants that are one object, which must not play two games at once.
    fn identity(&self) -> usize;
    /// Whether it was entered by a bot that is itself in the middle of a move.
    fn is_nested(&self) -> bool;
    /// What a journal can see of it.
    fn author(&self) -> Result<Author, Error>;
}

/// The kinds of bot.
#[derive(Clone)]
#[allow(missing_docs)]
#[allow(clippy::large_enum_variant, reason = "there are few, and games borrow them")]
pub enum BotKind {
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
    pub kind: BotKind,
}

impl Entrant {
    /// An entrant under its natural name.
    pub fn new(kind: BotKind) -> Self {
        let name = match &kind {
            BotKind::Builtin(bot) => bot.name().to_owned(),
            BotKind::Engine(..) => "engine".to_owned(),
            BotKind::Program(program) => program.command.name(),
            BotKind::Foreign(_) => "bot".to_owned(),
        };
        Self { name: name.into(), kind }
    }

    /// A player of its own, for one game.
    pub fn bot(&self, venue: &mut Venue) -> Result<Box<dyn Bot>, Error> {
        Ok(match &self.kind {
            BotKind::Builtin(bot) => Box::new(BuiltinBot(*bot, Random::new(0))),
            BotKind::Engine(limit, resources) => {
                Box::new(EngineBot::new(Engine::new(*limit, *resources), Duration::ZERO))
            }
            BotKind::Program(program) => {
                Box::new(ProgramBot::new(program.clone(), &self.name, false, venue.watchdog()?))
            }
            BotKind::Foreign(bot) => bot.bot(),
        })
    }

    /// Its place at a referee's game. A program has the usual second unless a limit is given.
    pub fn seat(&self, time_limit: Option<Duration>, venue: &mut Venue) -> Result<Seat, Error> {
        let time_limit = match self.kind {
            // It takes microseconds, so only a stalled machine could make it late.
            BotKind::Builtin(_) => None,
            BotKind::Program(_) => time_limit.or(Some(TIME_LIMIT)),
            BotKind::Engine(..) | BotKind::Foreign(_) => time_limit,
        };
        Ok(Seat { name: self.name.clone(), bot: Some(self.bot(venue)?), time_limit })
    }

    /// Refuses a bot that can play only from a board's starts.
    pub fn check_that_it_joins_midway(&self) -> Result<(), Error> {
        let BotKind::Program(_) = self.kind else { return Ok(()) };
        Err(Error::invalid(format!(
            "{} is a program, and the protocol cannot tell it of a position past the start",
            shown_name(&self.name)
        )))
    }

    /// Passes on what it prints to standard error, if it is a program.
    pub fn show_stderr(&mut self) {
        if let BotKind::Program(program) = &mut self.kind {
            program.shows_stderr = true;
        }
    }

    pub(crate) fn is_foreign(&self) -> bool {
        matches!(self.kind, BotKind::Foreign(_))
    }
}
