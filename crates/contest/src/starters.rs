//! A greedy bot in each language, for a student to begin from.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use virants_base::Error;
use virants_base::text::quoted;

/// The languages that have a starter.
pub const LANGUAGES: [&str; 7] = ["python", "c", "cpp", "csharp", "java", "pascal", "rust"];

const STARTERS: [(&str, &str); 7] = [
    ("bot.py", include_str!("../starters/bot.py")),
    ("bot.c", include_str!("../starters/bot.c")),
    ("bot.cpp", include_str!("../starters/bot.cpp")),
    ("Bot.cs", include_str!("../starters/Bot.cs")),
    ("Bot.java", include_str!("../starters/Bot.java")),
    ("bot.pas", include_str!("../starters/bot.pas")),
    ("bot.rs", include_str!("../starters/bot.rs")),
];

/// Its file's name and its text.
pub(crate) fn starter(language: &str) -> Option<(&'static str, &'static str)> {
    LANGUAGES.iter().position(|&name| name == language).map(|at| STARTERS[at])
}

/// Writes one into a folder, and replaces nothing. Returns its path.
pub fn write_starter(folder: &Path, language: &str) -> Result<PathBuf, Error> {
    let unknown = || Error::invalid(format!("there is no starter in {}", quoted(language)));
    let (name, text) = starter(language).ok_or_else(unknown)?;
    let path = folder.join(name);
    fs::create_dir_all(folder).map_err(Error::io(folder))?;
    fs::File::create_new(&path)
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(Error::io(&path))?;
    Ok(path)
}
