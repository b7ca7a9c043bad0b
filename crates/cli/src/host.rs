//! What the commands need of their surroundings.

use std::cell::RefCell;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use virants_arena::{BotKind, Entrant, variables};
use virants_base::Cancel;
use virants_base::text::{printable, shown_name};
use virants_contest::{BuiltSource, parse_bot};

use crate::outcome::Result;
use crate::screen::explain;

pub struct Host {
    pub python: OsString,
    /// Kept until the command ends.
    builds: RefCell<Vec<BuiltSource>>,
}

impl Host {
    pub fn new(python: OsString) -> Self {
        Self { python, builds: RefCell::default() }
    }

    pub fn has_built(&self) -> bool {
        !self.builds.borrow().is_empty()
    }

    /// A BOT of the command line. A source file or a folder is built first.
    pub fn entrant(&self, bot: &str) -> Result<Entrant> {
        let path = Path::new(bot);
        let parsed = parse_bot(bot, None, &self.python);
        // On a memory stick every file is executable, so that alone does not make a program.
        let is_ready = |entrant: &Entrant| {
            !matches!(entrant.kind, BotKind::Program(_)) || path.is_dir() || is_script(path)
        };
        if !BuiltSource::fits(path) || parsed.as_ref().is_ok_and(is_ready) {
            return Ok(parsed?);
        }
        match BuiltSource::new(path, &variables::python(&self.python), &Cancel::default())? {
            Ok(built) => {
                let entrant = built.entrant.clone();
                self.builds.borrow_mut().push(built);
                Ok(entrant)
            }
            Err(reason) => {
                reason.lines().skip(1).for_each(|line| explain(&printable(line)));
                Err(format!("{}: {}", shown_name(bot), reason.lines().next().unwrap_or_default())
                    .into())
            }
        }
    }
}

fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
}
