//! How a language is built and run.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use serde::{Deserialize, Serialize};

/// A row of the table in `contest.toml`, or all of an entry's own `entry.toml`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    #[serde(default)]
    endings: Vec<String>,
    pub build: Option<Recipe>,
    pub run: Recipe,
}

impl Language {
    pub fn claims(&self, file: &Path) -> bool {
        let is_its = |ending: &OsStr| {
            self.endings.iter().any(|own| ending.eq_ignore_ascii_case(own.trim_start_matches('.')))
        };
        file.extension().is_some_and(is_its)
    }
}

/// Words, which may hold placeholders.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Recipe(Vec<String>);

impl TryFrom<Vec<String>> for Recipe {
    type Error = &'static str;
    fn try_from(words: Vec<String>) -> Result<Self, Self::Error> {
        let is_whole = words.first().is_some_and(|word| !word.is_empty() && word != "{sources}");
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
}

impl Recipe {
    /// Its first word, if that is something of the organizer's, and not of the entry.
    pub fn tool(&self) -> Option<&str> {
        let word = self.0[0].as_str();
        let is_own = word == "{program}" || word == "{source}" || word.starts_with('.');
        (!is_own).then_some(word)
    }

    /// The error is the entrant's.
    pub fn words(&self, values: &Placeholders, python: &OsStr) -> Result<Vec<OsString>, String> {
        let program = format!("./bot{}", std::env::consts::EXE_SUFFIX);
        let placeholders = [
            ("{program}", Some(&program), ""),
            ("{class}", values.class.as_ref(), "it has no class with a main method"),
            (
                "{source}",
                values.main_source.as_ref(),
                "it has several source files, and none is called main",
            ),
        ];
        let mut words = Vec::new();
        for word in &self.0 {
            match word.as_str() {
                "{python}" => words.push(python.to_owned()),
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
