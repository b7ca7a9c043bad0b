//! Building and qualifying, each done once for each version of an entry.

use std::collections::HashSet;
use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use virants_arena::{BotKind, Checkup, Entrant, Program, check};
use virants_base::{Cancel, Error, write_atomically};
use virants_jobs::digest;
use virants_virus::{Game, Player};

use crate::builder::{Builder, without_folder};
use crate::source::{Refusal, Source, by_blame};

/// What is known of a build. It is kept beside the build's folder, where the build cannot write.
#[derive(Serialize, Deserialize)]
struct Stamp {
    /// Why it failed.
    failure: Option<String>,
    /// The terms on which it was last checked, and why it failed that.
    check: Option<(Value, Option<String>)>,
}

pub struct Cache<'a> {
    pub folder: PathBuf,
    pub builder: Builder<'a>,
    /// The board on which entries qualify, and all else that may decide that.
    pub start: Game,
    pub terms: &'a Value,
}

impl Cache<'_> {
    /// The name of a build's folder.
    pub fn key(&self, name: &str, source_digest: &str, redos: u32) -> String {
        let settings = self.builder.settings;
        let limits = json!([settings.sandbox, settings.readable, settings.build_time_limit]);
        let all = json!([name, source_digest, redos, limits, OS, ARCH, env!("CARGO_PKG_VERSION")]);
        digest([all.to_string().into_bytes()])
    }

    /// An entry's program, if it builds and passes the check.
    pub fn qualify(&self, key: &str, source: &Source, cancel: &Cancel) -> Result<Program, Refusal> {
        let folder = self.folder.join(key);
        let stamp_file = folder.with_extension("json");
        let save =
            |stamp: &Stamp| write_atomically(&stamp_file, json!(stamp).to_string().as_bytes());
        let stored =
            fs::read(&stamp_file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        // A copy of the contest's folder may have lost the executables, or their permissions.
        let is_intact = |stamp: &Stamp| {
            stamp.failure.is_some()
                || folder.is_dir() && self.builder.player(source, &folder).is_ok()
        };
        let mut stamp = match stored.filter(is_intact) {
            Some(stamp) => stamp,
            None => {
                remove(&stamp_file).and(remove(&folder))?;
                fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
                let failure = by_blame(self.builder.build(source, &folder, cancel))?.err();
                let stamp = Stamp { failure, check: None };
                save(&stamp).map(|()| stamp)?
            }
        };
        if let Some(reason) = stamp.failure {
            return Err(reason.into());
        }
        let program = self.builder.player(source, &folder)?;
        if stamp.check.as_ref().is_none_or(|(terms, _)| terms != self.terms) {
            let entrant = Entrant::new(BotKind::Program(program.clone()));
            let games = check(&entrant, &self.start, self.builder.settings.time_limit, cancel)?;
            let reason = failure_in(&games, source).map(|reason| without_folder(&reason, &folder));
            stamp.check = Some((self.terms.clone(), reason));
            save(&stamp)?;
        }
        stamp.check.and_then(|(_, reason)| reason).map_or(Ok(program), |reason| Err(reason.into()))
    }

    /// Removes all builds but these.
    pub fn keep_only(&self, keys: &HashSet<&str>) {
        for path in
            fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|found| found.path())
        {
            if !path.file_stem().and_then(|key| key.to_str()).is_some_and(|key| keys.contains(key))
            {
                // What cannot be removed only takes room.
                let _ = remove(&path);
            }
        }
    }
}

fn remove(path: &Path) -> Result<(), Error> {
    let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    removed.or_else(|error| if path.exists() { Err(Error::io(path)(error)) } else { Ok(()) })
}

fn failure_in(games: &[Checkup], source: &Source) -> Option<String> {
    let (game, forfeit) = games.iter().find_map(|game| Some((game, game.fault.as_ref()?)))?;
    let seat = Player::BOTH[game.seat].name();
    let hint = if game.moves == 0 { source.encoding_hint() } else { "" };
    let detail = &forfeit.fault.detail;
    let mut lines = vec![format!(
        "it fails the check: as the {seat} player, after {} moves, it {detail}{hint}",
        game.moves
    )];
    lines.extend(
        games
            .iter()
            .flat_map(|game| &game.warnings)
            .filter(|_| !detail.contains("this fits"))
            .cloned(),
    );
    lines.extend(forfeit.stderr.trim_end().lines().map(|line| line.replace('\t', "  ")));
    Some(lines.join("\n"))
}
