use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use virants_base::Error;

use super::Author;

const FORMAT: &str = "virants-journal";
/// The release that writes the journals.
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// The versions of the journal. One of either is extended in its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// Plain lines.
    One = 1,
    /// Lines with checksums, and notes among the results.
    Two = 2,
}

/// A journal's first line.
#[derive(Debug, Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u32,
    /// What kind of job it is of.
    pub kind: String,
    /// What [`Job::settings`](crate::Job::settings) gave.
    pub settings: Value,
    /// What else is known of the job, such as its `release`, its `tasks` and its `entrants`.
    #[serde(flatten)]
    pub more: Map<String, Value>,
}

impl Header {
    pub(crate) fn new(kind: &str, settings: Value, more: Map<String, Value>) -> Self {
        let version = Version::Two as u32;
        Self { format: FORMAT.into(), version, kind: kind.into(), settings, more }
    }

    /// The error of a header that is not a file's first.
    pub fn second() -> Error {
        Error::invalid("a second journal begins here")
    }

    /// The bots or models that it lists.
    pub fn authors(&self) -> Result<Vec<Author>, String> {
        let listed = self.more.get("entrants").map_or(Ok(Vec::new()), Vec::deserialize);
        listed.map_err(|error| format!("its entrants cannot be read: {error}"))
    }

    /// The header that a line is, if it is one.
    pub(super) fn parse(line: &[u8]) -> Option<Self> {
        serde_json::from_slice(line).ok().filter(|header: &Self| header.format == FORMAT)
    }

    pub(super) fn version(&self) -> Result<Version, String> {
        match self.version {
            1 => Ok(Version::One),
            2 => Ok(Version::Two),
            other => Err(format!("it has version {other}, and this release reads only 1 and 2")),
        }
    }

    pub(crate) fn check_kind(&self, kind: &str) -> Result<(), String> {
        if self.kind != kind {
            return Err(format!("it is the journal of a {}, not of a {kind}", self.kind));
        }
        Ok(())
    }

    pub(crate) fn check_settings(&self, wanted: &Value) -> Result<(), String> {
        // Version 1 has a round robin's entrants among the settings, and those are compared apart.
        let stored = (self.version != Version::One as u32).then_some(&self.settings);
        let all = [wanted].into_iter().chain(stored).flat_map(Value::as_object).flatten();
        let mut names = all.map(|(name, _)| name);
        match names.find(|&name| self.settings[name] != wanted[name]) {
            None => Ok(()),
            Some(name) => {
                let difference = difference(name, &self.settings[name], &wanted[name]);
                Err(format!("it is from other settings: {difference}"))
            }
        }
    }
}

/// Names the innermost value that differs.
fn difference(name: &str, before: &Value, now: &Value) -> String {
    if let (Value::Object(before), Value::Object(now)) = (before, now)
        && let Some((key, value)) = now.iter().find(|&(key, value)| before.get(key) != Some(value))
    {
        return difference(key, before.get(key).unwrap_or(&Value::Null), value);
    }
    format!("{name} was {before}, and is now {now}")
}
