//! Who made a journal's results, and whether that may have changed since.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use virants_base::text::{quoted, shortened};

/// The name of each part, in words that fit a sentence, and its value or a digest of that.
pub type Parts = BTreeMap<String, String>;

/// A bot or a model, as a journal's header describes it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Author {
    /// Its name in the results.
    pub name: Arc<str>,
    /// What sort of thing it is.
    pub kind: String,
    /// The user's word for it, which stands for all its parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub journal_id: Option<String>,
    /// What can be seen of it.
    #[serde(skip_serializing_if = "Parts::is_empty")]
    pub parts: Parts,
    /// Why its parts may not be all that it depends on, in words that follow its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// The parts of the user's code are digests, which each release makes in its own way.
    #[serde(skip)]
    pub is_users: bool,
    /// Whether a part that it had can be missing only because it is gone, as a file can.
    #[serde(skip)]
    pub keeps_its_parts: bool,
}

impl Author {
    /// Its name in a sentence.
    pub(crate) fn shown_name(&self) -> String {
        shortened(&self.name, 80)
    }

    /// How it plainly differs from what a journal stored, if it does.
    pub(crate) fn difference(&self, stored: &Self, is_same_release: bool) -> Option<String> {
        match (&stored.journal_id, &self.journal_id) {
            _ if stored.kind != self.kind => Some("it is another kind of bot".into()),
            (Some(was), Some(is)) => (was != is)
                .then(|| format!("its journal_id was {}, and is now {}", quoted(was), quoted(is))),
            _ if self.is_users && !is_same_release => None,
            (Some(was), None) => Some(format!("it had the journal_id {}", quoted(was))),
            (None, Some(_)) => Some("it had no journal_id".into()),
            (None, None) => self.differing_part(stored),
        }
    }

    fn differing_part(&self, stored: &Self) -> Option<String> {
        let mut shared = stored
            .parts
            .iter()
            .filter_map(|(part, was)| self.parts.get(part).map(|is| (part, was, is)));
        if let Some((part, was, is)) = shared.find(|(_, was, is)| was != is) {
            let values = format!("was {was}, and is now {is}");
            return Some(format!("{part} {}", if self.is_users { "differs" } else { &values }));
        }
        // Where not all is seen, a part that one of them lacks may only be out of sight.
        let gone = stored.parts.keys().find(|&part| !self.parts.contains_key(part));
        if let Some(part) = gone.filter(|_| self.keeps_its_parts) {
            return Some(format!("{part} is gone"));
        }
        let is_all_seen = stored.doubt.is_none() && self.doubt.is_none();
        let mut all = stored.parts.keys().chain(self.parts.keys()).filter(|_| is_all_seen);
        let lone = all.find(|&part| stored.parts.get(part) != self.parts.get(part))?;
        Some(format!("{lone} differs"))
    }
}
