use std::path::Path;

use virants_arena::{Entrant, MAX_ENTRANTS};
use virants_base::text::quoted;
use virants_base::{Error, Input, decoded, read_up_to};
use virants_virus::text::MAX_BYTES;

use crate::BotParser;

/// Reads a roster: a line for each entrant, as `name = BOT` or just `BOT`. Blank lines and lines
/// that begin with `#` are skipped. Paths count from the roster's folder.
pub fn read_roster(path: &Path, parser: BotParser) -> Result<Vec<Entrant>, Error> {
    let bytes = read_up_to(MAX_BYTES, decoded(Input::open_or_stdin(path, parser.cancel)?), path)?;
    if bytes.len() > MAX_BYTES {
        return Err(Error::file(path, "it is over 1 MiB, far too long for a roster"));
    }
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\u{a0}', " ");
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let parser = BotParser { folder, ..parser };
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
        let (name, bot) = name_and_bot(line);
        let mut entrant = parser.parse(bot).map_err(|error| match error {
            Error::Cancelled | Error::Other(_) => error,
            error => refuse(error.to_string()),
        })?;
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

/// An `=` ends a name if it follows the line's first word, or has a space beside it. So those of
/// `./bot style=greedy` and `./bot --depth=3` do not.
fn name_and_bot(line: &str) -> (&str, &str) {
    let Some((name, bot)) = line.split_once('=') else { return ("", line) };
    let is_spaced = name.ends_with(char::is_whitespace) || bot.starts_with(char::is_whitespace);
    let is_flag = name.split_whitespace().next_back().is_some_and(|word| word.starts_with('-'));
    let is_name = (is_spaced || !name.contains(char::is_whitespace)) && !is_flag;
    if is_name { (name.trim(), bot.trim()) } else { ("", line) }
}
