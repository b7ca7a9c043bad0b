//! The organizer's own bots.

use std::path::Path;

use hmac_sha256::Hash;
use serde_json::json;
use virants_arena::{BotKind, Entrant};
use virants_base::text::shown_name;
use virants_base::{Cancel, Error};

use crate::lots::hex;
use crate::settings::ContestSettings;
use crate::source::normalized;
use crate::toml_file::FILE;
use crate::{BotParser, Builder};

/// Each of them, with what a journal knows it by.
pub fn enter(
    settings: &ContestSettings,
    folder: &Path,
    builder: &Builder,
    cancel: &Cancel,
) -> Result<Vec<(Entrant, String)>, Error> {
    // In the sandbox a command sees only the files that it names, so no edit can go unnoticed.
    let parser = BotParser { folder: Some(folder), builder, confines_all: true, cancel };
    let enter_one = |(name, bot): (&String, &String)| {
        let mut entrant = parser.parse(bot).map_err(|error| match error {
            Error::Cancelled | Error::Other(_) => error,
            error => Error::file(
                &folder.join(FILE),
                format!("the house bot {}: {error}", shown_name(name)),
            ),
        })?;
        let mut author = entrant.author(cancel)?;
        if let BotKind::Program(program) = &mut entrant.kind {
            // These have paths of this machine, and the contest's terms have all that matters of them.
            author.parts.remove("its environment");
            author.parts.remove("its command line");
            program.command.memory_limit_mb = Some(settings.memory_limit_mb);
            program.start_time_limit = settings.start_time_limit;
            program.takes_turns = true;
        }
        entrant.name = normalized(name.as_bytes()).into();
        Ok((entrant, hex(&Hash::hash(json!([bot, author.parts]).to_string().as_bytes()))))
    };
    settings.house.iter().map(enter_one).collect()
}
