//! A BOT: the text by which a user names a bot.

use std::env::consts::EXE_SUFFIX;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use virants_arena::{BotKind, Builtin, Entrant, Program, variables};
use virants_base::Error;
use virants_base::text::quoted;
use virants_engine::{Limit, Resources, duration};
use virants_process::split;

/// Reads a BOT of the command line: `engine`, with or without a limit, a built-in's name,
/// `file.py:function`, a path, or a command line. Paths count from `folder`, where programs also
/// run. `python` runs a function, unless [`variables::PYTHON`] names another interpreter.
pub fn parse_bot(text: &str, folder: Option<&Path>, python: &OsStr) -> Result<Entrant, Error> {
    if text == "engine" {
        return Ok(Entrant::new(BotKind::Engine(Limit::DEFAULT, Resources::default())));
    } else if let Some(bot) = Builtin::named(text) {
        return Ok(Entrant::new(BotKind::Builtin(bot)));
    }
    let is_file = |path: &str| folder.unwrap_or(Path::new("")).join(path).is_file();
    if let Some(limit) = text.strip_prefix("engine:").filter(|_| !is_file(text)) {
        let kind = BotKind::Engine(engine_limit(limit)?, Resources::default());
        return Ok(Entrant { name: text.into(), kind });
    }
    let is_function = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let words = match is_file(text)
        || text.rsplit_once(".py:").is_some_and(|(stem, _)| is_file(&format!("{stem}.py")))
    {
        true => vec![text.to_owned()],
        false => split(text)
            .ok_or_else(|| Error::invalid(format!("{} has an unclosed quote", quoted(text))))?,
    };
    let mut command: Vec<OsString> = words.iter().map(OsString::from).collect();
    let mut name = None;
    if let [word] = &words[..] {
        let function =
            word.rsplit_once(':').filter(|(file, name)| file.ends_with(".py") && is_function(name));
        if let Some((file, function)) = function {
            if !is_file(file) {
                return Err(Error::invalid(format!("there is no file {file:?}")));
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
            Error::invalid(format!("{error}; the native bots are {names} and engine"))
        }
        false => error,
    })?;
    let entrant = Entrant::new(BotKind::Program(program));
    Ok(Entrant { name: name.map_or(entrant.name, Into::into), ..entrant })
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
