//! What the commands need of their surroundings.

use std::ffi::OsString;

use virants_arena::Entrant;
use virants_base::Cancel;
use virants_contest::BotParser;

use crate::outcome::Result;

pub struct Host {
    pub python: OsString,
}

impl Host {
    /// A BOT of the command line.
    pub fn entrant(&self, bot: &str) -> Result<Entrant> {
        Ok(BotParser { folder: None, python: &self.python, cancel: &Cancel::default() }
            .parse(bot)?)
    }
}
