//! Building and checking an entry. A success is kept for the next run, and a failure never is.

use std::collections::HashSet;
use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hmac_sha256::Hash;
use serde_json::{Value, json};
use virants_arena::{BotKind, Checkup, Entrant, FaultKind, Program, check};
use virants_base::{Cancel, Error, write_atomically};
use virants_jobs::RELEASE;
use virants_process::Master;
use virants_virus::Game;

use super::Builder;
use super::disk::remove;
use crate::lots::hex;
use crate::refusal::Refusal;
use crate::source::Source;

pub struct Cache<'a> {
    pub folder: PathBuf,
    pub builder: &'a Builder,
    /// The board on which entries qualify.
    pub start: Game,
    pub time_limit: Duration,
    pub start_time_limit: Duration,
    /// All else that may decide whether one does.
    pub terms: Value,
}

impl Cache<'_> {
    /// The name of a build's folder.
    pub fn key(&self, name: &str, source: &Source, redos: u32) -> String {
        let all =
            json!([name, source.hash(), source.language, redos, self.terms, OS, ARCH, RELEASE]);
        hex(&Hash::hash(all.to_string().as_bytes())[..8])
    }

    /// An entry's program, if it builds and passes the check.
    pub fn qualify(&self, key: &str, source: &Source, cancel: &Cancel) -> Result<Program, Refusal> {
        let folder = self.folder.join(key);
        // It is kept beside the build's folder, where the build cannot write.
        let stamp = folder.with_extension("passed");
        if let Some(program) = self.kept(source, &folder, &stamp, cancel)? {
            return Ok(program);
        }
        remove(&stamp).and(remove(&folder))?;
        fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        let master = self.builder.build(source, &folder, cancel)?;
        let checksum = master.checksum();
        let program = self.player(source, &folder, master)?;
        let games = check(&entrant(&program), &self.start, self.time_limit, cancel)?;
        if let Some(game) = games.iter().find(|game| game.fault.is_some()) {
            return Err(self.refusal(game, &games, source, cancel)?);
        }
        write_atomically(&stamp, checksum.to_string().as_bytes())?;
        Ok(program)
    }

    fn player(&self, source: &Source, folder: &Path, built: Master) -> Result<Program, Refusal> {
        let program = self.builder.player(source, folder, built)?;
        Ok(Program { start_time_limit: self.start_time_limit, ..program })
    }

    /// A build that has passed, if it is as it was then. It must also still make a move, or a
    /// library that the organizer has since removed would cost it games for good.
    fn kept(
        &self,
        source: &Source,
        folder: &Path,
        stamp: &Path,
        cancel: &Cancel,
    ) -> Result<Option<Program>, Error> {
        let Ok(checksum) = fs::read_to_string(stamp) else { return Ok(None) };
        let master = Master::read(folder).ok().filter(|it| it.checksum().to_string() == checksum);
        let Some(Ok(program)) = master.map(|built| self.player(source, folder, built)) else {
            return Ok(None);
        };
        let forfeit =
            entrant(&program).try_a_move(self.start.clone(), Some(self.time_limit), cancel)?;
        Ok(forfeit.is_none().then_some(program))
    }

    /// Why it does not qualify, given the first game that it failed.
    fn refusal(
        &self,
        game: &Checkup,
        all: &[Checkup],
        source: &Source,
        cancel: &Cancel,
    ) -> Result<Refusal, Error> {
        let forfeit = game.fault.as_ref().expect("it failed");
        if game.moves == 0 && matches!(forfeit.fault.kind, FaultKind::Start | FaultKind::Crash) {
            self.check_that_the_starter_runs(source, cancel)?;
        }
        let hint = source.start_hint().filter(|_| game.moves == 0);
        let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
        let account = forfeit.account(None);
        let mut lines = vec![format!(
            "it fails the check: as {}, after {} moves, it {account}{hint}",
            game.role(),
            game.moves
        )];
        if !account.contains("this fits") {
            lines.extend(all.iter().flat_map(|game| &game.warnings).cloned());
        }
        lines.extend(forfeit.stderr.trim_end().lines().map(|line| line.replace('\t', "  ")));
        let reason = lines.join("\n");
        Ok(if forfeit.was_held_up { Refusal::HeldUp(reason) } else { Refusal::Entry(reason) })
    }

    fn check_that_the_starter_runs(&self, like: &Source, cancel: &Cancel) -> Result<(), Error> {
        let Some((starter, _folder)) = self.builder.build_starter(like, cancel)? else {
            return Ok(());
        };
        let forfeit =
            entrant(&starter).try_a_move(self.start.clone(), Some(self.time_limit), cancel)?;
        let Some(forfeit) = forfeit.filter(|forfeit| !forfeit.was_held_up) else { return Ok(()) };
        Err(Error::invalid(format!(
            "not even the starter in {} runs, which is the organizer's problem: it {}",
            like.language_name.as_deref().unwrap_or_default(),
            forfeit.account(None)
        )))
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

fn entrant(program: &Program) -> Entrant {
    Entrant::new(BotKind::Program(program.clone()))
}
