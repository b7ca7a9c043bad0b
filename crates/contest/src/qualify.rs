//! From a folder of entries to those that play.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use hmac_sha256::Hash;
use serde_json::json;
use virants_arena::{Program, listed};
use virants_base::{Cancel, Error};

use crate::alone::each_then_alone;
use crate::build::Cache;
use crate::lots::hex;
use crate::migration::entry_digest;
use crate::refusal::{Refusal, by_blame};
use crate::source::Source;

/// An entry that plays.
pub struct Qualified {
    pub program: Program,
    /// What a journal knows it by.
    pub digest: String,
    key: String,
    fingerprint: String,
    uses_virants: bool,
}

/// By name: each entry, or why it does not play.
pub type Verdicts = BTreeMap<String, Result<Qualified, String>>;

pub struct Jury<'a> {
    pub cache: Cache<'a>,
    pub redos: &'a BTreeMap<Arc<str>, u32>,
    pub has_fresh_boards: bool,
}

impl Jury<'_> {
    pub fn examine_all(
        &self,
        entries: BTreeMap<String, Result<PathBuf, String>>,
        workers: Option<usize>,
        cancel: &Cancel,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Verdicts, Error> {
        let entries: Vec<_> = entries.into_iter().collect();
        let verdicts: Vec<_> = entries.iter().map(|_| OnceLock::new()).collect();
        let examine = |at: usize, is_last_try: bool, _: &mut (), cancel: &Cancel| {
            let (name, path) = &entries[at];
            let verdict = match self.examine(name, path, cancel) {
                Err(Refusal::HeldUp(_)) if !is_last_try => return Ok(None),
                verdict => by_blame(verdict)?,
            };
            verdicts[at].get_or_init(|| verdict);
            Ok(Some(()))
        };
        each_then_alone(entries.len(), workers, cancel, progress, examine, Ok)?;
        let names = entries.into_iter().map(|(name, _)| name);
        let verdicts: Verdicts =
            names.zip(verdicts.into_iter().filter_map(OnceLock::into_inner)).collect();
        self.cache.keep_only(&verdicts.values().flatten().map(|entry| &*entry.key).collect());
        Ok(verdicts)
    }

    fn examine(
        &self,
        name: &str,
        path: &Result<PathBuf, String>,
        cancel: &Cancel,
    ) -> Result<Qualified, Refusal> {
        let source = Source::read(&path.clone()?, self.cache.builder.languages(), cancel)?;
        let key = self.cache.key(name, &source, self.redos.get(name).copied().unwrap_or(0));
        let program = self.cache.qualify(&key, &source, cancel)?;
        let digest = match self.has_fresh_boards {
            // The boards come from it, so an edit must not be able to keep it.
            true => {
                hex(&Hash::hash(json!([source.hash(), source.language]).to_string().as_bytes()))
            }
            false => entry_digest(&source),
        };
        Ok(Qualified {
            program,
            digest,
            key,
            fingerprint: source.fingerprint(),
            uses_virants: source.uses_virants(),
        })
    }
}

/// What the organizer should know of the entries that play.
pub fn remarks(verdicts: &Verdicts) -> BTreeMap<String, Vec<String>> {
    let playing =
        || verdicts.iter().filter_map(|(name, verdict)| Some((name, verdict.as_ref().ok()?)));
    let of_one = |(name, entry): (&String, &Qualified)| {
        let copies =
            playing().filter(|&(other, its)| other != name && its.fingerprint == entry.fingerprint);
        let copies: Vec<&str> = copies.map(|(other, _)| &**other).collect();
        let mut remarks = Vec::new();
        if !copies.is_empty() {
            remarks.push(format!("it has the same source as {}", listed(&copies)));
        }
        if entry.uses_virants {
            remarks.push("it uses virants".into());
        }
        (name.clone(), remarks)
    };
    playing().map(of_one).filter(|(_, remarks)| !remarks.is_empty()).collect()
}
