use std::ffi::OsStr;
use std::path::Path;

use virants_arena::{Entrant, MAX_ENTRANTS};
use virants_base::text::quoted;
use virants_base::{Cancel, Error, Input, decoded, read_up_to};
use virants_virus::text::MAX_BYTES;

use crate::parse_bot;

/// Reads a roster: a line for each entrant, as `name = BOT` or just `BOT`. Blank lines and lines
/// that begin with `#` are skipped. Paths count from the roster's folder.
pub fn read_roster(path: &Path, python: &OsStr, cancel: &Cancel) -> Result<Vec<Entrant>, Error> {
    let bytes = read_up_to(MAX_BYTES, decoded(Input::open_or_stdin(path, cancel)?), path)?;
    if bytes.len() > MAX_BYTES {
        return Err(Error::file(path, "it is over 1 MiB, far too long for a roster"));
    }
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\u{a0}', " ");
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut entrants: Vec<Entrant> = Vec::new();
    for (number, line) in (1..).zip(text.split(['\n', '\r']).map(str::trim)) {
        let refuse = |problem: String| Error::file(path, format!("line {number}: {problem}"));
        if line.is_empty() || line.starts_with('#') {
            continue;
        } else if line.contains(['\u{fffd}', '\0']) {
            return Err(refuse("this is not UTF-8: save the file as UTF-8".into()));
        } else if entrants.len() == MAX_ENTRANTS {
            return Err(refuse(format!("a roster has at most {} bots", MAX_ENTRANTS)));
        }
        // The `=` of a flag such as `--depth=3` does not end a name.
        let is_name =
            |name: &str| !name.rsplit(' ').next().is_some_and(|word| word.starts_with('-'));
        let named = line.split_once('=').filter(|(name, _)| is_name(name.trim_end()));
        let (name, bot) = named.map_or(("", line), |(name, bot)| (name.trim(), bot.trim()));
        let mut entrant =
            parse_bot(bot, folder, python).map_err(|error| refuse(error.to_string()))?;
        if !name.is_empty() {
            entrant.name = name.into();
        }
        if entrants.iter().any(|other| other.name == entrant.name) {
            return Err(refuse(format!(
                "two entrants are called {}: write `name = ...`",
                quoted(&entrant.name)
            )));
        }
        entrants.push(entrant);
    }
    Ok(entrants)
}
