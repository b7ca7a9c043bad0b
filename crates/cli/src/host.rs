//! What the commands need of their surroundings.

use std::ffi::OsString;

use virants_arena::Entrant;
use virants_base::Cancel;
use virants_contest::{BotParser, Builder};

use crate::outcome::Result;

pub struct Host {
    pub python: OsString,
}

impl Host {
    /// A BOT of the command line, with no sandbox.
    pub fn entrant(&self, bot: &str) -> Result<Entrant> {
        let builder = &Builder::new(&self.python);
        let cancel = &Cancel::default();
        Ok(BotParser { folder: None, builder, confines_all: false, cancel }.parse(bot)?)
    }
}
