use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use virants_arena::{Boards, HouseScore, Particulars};

/// Who plays, and on what terms.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lineup {
    /// For the report.
    pub title: String,
    /// Of all boards and games.
    pub seed: u64,
    /// The boards, rules and limits. Games on other terms do not count.
    pub terms: Value,
    /// The boards for each two entrants.
    pub pairs: u32,
    /// Each name, with a digest of the entry and of the commands that build and run it.
    pub entrants: BTreeMap<Arc<str>, String>,
    /// How often each name's games have been ordered played again.
    pub redos: BTreeMap<Arc<str>, u32>,
    /// The entries that play nothing, each with the reason.
    pub unqualified: BTreeMap<String, String>,
    /// If only one entrant's games are wanted. Such a lineup is never the contest's result.
    pub gauntlet: Option<Arc<str>>,
    /// How many boards of the contest's file are left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unused_boards: u64,
    /// The entrants that are the organizer's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub house: BTreeSet<Arc<str>>,
    /// Whether the others play only those.
    #[serde(default, skip_serializing_if = "is_default")]
    pub against_house: bool,
    /// The entrant whose Elo is 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub anchor: Option<Arc<str>>,
    /// What the organizer should know of some entries.
    #[serde(default, skip_serializing_if = "is_default")]
    pub remarks: BTreeMap<String, Vec<String>>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Lineup {
    pub fn has_fresh_boards(&self) -> bool {
        self.terms["boards"].as_str().is_some_and(|boards| boards.ends_with("fresh"))
    }

    /// Whether it asks for the games of these two.
    pub fn pairs_off(&self, names: [&Arc<str>; 2]) -> bool {
        let has_house = names.iter().any(|name| self.house.contains(*name));
        let is_in_gauntlet = self.gauntlet.as_ref().is_none_or(|name| names.contains(&name));
        is_in_gauntlet && (has_house || !self.against_house)
    }

    pub fn particulars(self, planned: u64, house_scores: Vec<HouseScore>) -> Particulars {
        Particulars {
            title: Some(self.title),
            is_match: false,
            seed: self.seed,
            names: self.entrants.into_keys().collect(),
            sprt: None,
            unqualified: self.unqualified,
            has_given_boards: Boards::describes_given(&self.terms["boards"]),
            unused_boards: self.unused_boards,
            planned,
            sandbox: self.terms["sandbox"].as_bool(),
            // A gauntlet has none of the games among the house, which would fix its ratings.
            is_against_house: self.against_house && self.gauntlet.is_none(),
            house: self.house.into_iter().collect(),
            anchor: self.anchor,
            remarks: self.remarks,
            house_scores,
        }
    }
}
