//! A bot as a journal describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use virants_base::text::quoted;
use virants_jobs::digest;

/// The name of each part, in words that fit a sentence, and its value or a digest of that.
pub type Parts = BTreeMap<String, String>;

/// What a bot is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    /// The user's word for it, which stands for all its parts.
    JournalId(String),
    /// All that decides how it plays, as far as can be told.
    Parts(Parts),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Nature {
    Native,
    Engine,
    Program,
    Python,
}

/// An entrant as a journal describes it: in the header, or from there on, in a note.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Profile {
    pub name: Arc<str>,
    pub kind: Nature,
    #[serde(flatten)]
    pub content: Content,
    /// For an engine, its [`engine_release`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub release: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub changed_by_play: BTreeSet<String>,
    /// For a Python bot, those parts as its last run left them.
    #[serde(default, skip_serializing_if = "Parts::is_empty")]
    pub after_play: Parts,
}

/// Differs between any two engines that may play differently.
pub fn engine_release() -> String {
    let counts = virants_engine::NODE_SIGNATURE.map(|count| count.to_le_bytes().to_vec());
    format!("{}+{}", env!("CARGO_PKG_VERSION"), &digest(counts)[..8])
}

impl Profile {
    /// Whether playing has changed this part, or the object of which it is an attribute.
    pub fn is_changed_by_play(&self, part: &str) -> bool {
        self.changed_by_play.iter().any(|changed| match self.kind {
            Nature::Python => {
                let rest = subject(part).strip_prefix(subject(changed));
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            }
            _ => changed == part,
        })
    }

    /// A part that playing changes, and that is now as it was neither before the games nor after.
    /// More play may have done that, or an edit.
    pub fn unexplained<'a>(&'a self, now: &'a Self) -> Option<&'a String> {
        let (Content::Parts(before), Content::Parts(parts)) = (&self.content, &now.content) else {
            return None;
        };
        let is_unexplained = |part: &&String| self.after_play.get(*part) != parts.get(*part);
        differing(before, parts).filter(|_| self.kind == Nature::Python).find(is_unexplained)
    }

    /// What the user has changed since the journal had this, in a few words.
    pub fn difference(&self, now: &Self) -> Option<String> {
        let (before, parts) = match (&self.content, &now.content) {
            (Content::JournalId(before), Content::JournalId(id)) => {
                let (was, is) = (quoted(before), quoted(id));
                return (before != id)
                    .then(|| format!("its journal_id was {was}, and is now {is}"));
            }
            (Content::JournalId(id), _) => return Some(format!("it had the journal_id {id:?}")),
            (_, Content::JournalId(_)) => return Some("it had no journal_id".into()),
            _ if self.kind != now.kind => return Some("it is another kind of bot".into()),
            (Content::Parts(before), Content::Parts(parts)) => (before, parts),
        };
        let differing = differing(before, parts).filter(|part| !self.is_changed_by_play(part));
        // A part that only one of them has is usually the effect of a change to another.
        let part = differing.min_by_key(|&part| !before.contains_key(part))?;
        Some(match (self.kind, before.get(part), parts.get(part)) {
            (Nature::Engine, Some(was), Some(is)) => format!("{part} was {was}, and is now {is}"),
            (_, _, None) => format!("{part} is gone"),
            _ => format!("{part} differs"),
        })
    }
}

/// The names of the parts that are not the same in both.
pub fn differing<'a>(one: &'a Parts, other: &'a Parts) -> impl Iterator<Item = &'a String> {
    let added = other.keys().filter(|&part| !one.contains_key(part));
    one.keys().filter(|&part| one.get(part) != other.get(part)).chain(added)
}

/// Of "the value of self.depth", `self.depth`.
fn subject(part: &str) -> &str {
    part.split_once(" of ").map_or(part, |(_, subject)| subject)
}
