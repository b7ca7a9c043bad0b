//! How a language is built and run.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::litter::split;

/// The rows of a table, by their names.
pub type Languages = BTreeMap<String, Language>;

/// The table that a new `contest.toml` has, as text.
pub const STOCK_TABLE: &str = include_str!("../languages.toml");
pub static STOCK: LazyLock<Languages> = LazyLock::new(|| parse_table(STOCK_TABLE));

/// Reads a table of our own.
pub fn parse_table(text: &str) -> Languages {
    let mut tables: BTreeMap<String, Languages> = toml::from_str(text).expect("the table is valid");
    tables.remove("languages").expect("it has the table")
}

/// A row of the table in `contest.toml`, or all of an entry's own `entry.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    #[serde(default)]
    endings: Vec<String>,
    pub build: Option<Recipe>,
    /// The words for `{dialect}`. A build tries each list in turn.
    #[serde(default)]
    pub dialects: Vec<Vec<String>>,
    pub run: Recipe,
}

impl Language {
    /// Whether one of its commands has a placeholder.
    pub fn has(&self, placeholder: &str) -> bool {
        self.build.iter().chain([&self.run]).any(|recipe| recipe.has(placeholder))
    }

    pub fn claims(&self, file: &str) -> bool {
        let is_its = |(_, ending): (&str, &str)| {
            self.endings.iter().any(|own| ending.eq_ignore_ascii_case(own.trim_start_matches('.')))
        };
        split(file).1.rsplit_once('.').is_some_and(is_its)
    }
}

/// Words, which may hold placeholders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Recipe(Vec<String>);

impl TryFrom<Vec<String>> for Recipe {
    type Error = &'static str;
    fn try_from(words: Vec<String>) -> Result<Self, Self::Error> {
        let is_whole =
            words.first().is_some_and(|word| !["", "{sources}", "{dialect}"].contains(&&**word));
        let is_text = !words.iter().any(|word| word.contains('\0'));
        (is_whole && is_text).then_some(Self(words)).ok_or("a command begins with a program's name")
    }
}

/// What the placeholders stand for.
#[derive(Clone, Debug, Default)]
pub struct Placeholders {
    /// Each begins with `./`, so that none can be taken for a flag.
    pub sources: Vec<String>,
    pub main_source: Option<String>,
    pub class: Option<String>,
    /// Another program in it, which is not run.
    pub passed_over: Option<String>,
    /// Whether a folder has the name that the program would have.
    pub has_folder_called_bot: bool,
}

impl Recipe {
    /// Its first word, if that is something of the organizer's, and not of the entry.
    pub fn tool(&self) -> Option<&str> {
        let word = self.0[0].as_str();
        let is_own = word == "{program}" || word == "{source}" || word.starts_with('.');
        (!is_own).then_some(word)
    }

    pub fn has(&self, placeholder: &str) -> bool {
        self.0.iter().any(|word| word.contains(placeholder))
    }

    /// The error is the entrant's.
    pub fn words(
        &self,
        values: &Placeholders,
        dialect: &[String],
        python: &OsStr,
    ) -> Result<Vec<OsString>, String> {
        let name = if values.has_folder_called_bot { "the-bot" } else { "bot" };
        let program = format!("./{name}{}", std::env::consts::EXE_SUFFIX);
        let placeholders = [
            ("{program}", Some(&program), ""),
            ("{class}", values.class.as_ref(), "it has no class with a main method"),
            ("{source}", values.main_source.as_ref(), "none of its source files is a program"),
        ];
        let mut words = Vec::new();
        for word in &self.0 {
            match word.as_str() {
                "{python}" => words.push(python.to_owned()),
                "{dialect}" => words.extend(dialect.iter().map(Into::into)),
                "{sources}" => words.extend(values.sources.iter().map(Into::into)),
                _ => match placeholders.iter().find(|(key, ..)| word.contains(key)) {
                    Some(&(key, value, lack)) => {
                        words.push(word.replace(key, value.ok_or(lack)?).into())
                    }
                    None => words.push(word.into()),
                },
            }
        }
        Ok(words)
    }
}
