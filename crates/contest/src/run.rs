//! One run: qualify the entries, play the games that are missing, review, and write the report.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde_json::json;
use virants_analysis::review::Judgement;
use virants_arena::{
    Boards, BotKind, CONTEST_JOURNAL, Entrant, Fixture, Item, Program, Record, Terms, Venue,
    variables,
};
use virants_base::text::quoted;
use virants_base::{Cancel, Error, write_atomically};
use virants_jobs::{JournalLine, Logbook, RELEASE, Task, digest, for_each, fresh_seed};
use virants_process::Sandbox;

use crate::JudgedResults;
use crate::builder::{Builder, without_folder};
use crate::cache::Cache;
use crate::entries::{self, normalized};
use crate::journal::{ContestJournal, ContestNote, Lineup, Slot};
use crate::settings::{ContestSettings, Overrides};
use crate::source::{Refusal, Source, by_blame};

/// The page, in a contest's folder.
pub const REPORT: &str = "report.html";

/// What one run is told.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// In place of what `contest.toml` says.
    pub overrides: Overrides,
    /// Entrants to build, qualify and play afresh.
    pub redo: Vec<String>,
    /// The one entrant whose games are wanted.
    pub gauntlet: Option<String>,
    /// The time for each game's review.
    pub review: Option<Duration>,
    /// Builds, games or reviews at a time.
    pub workers: Option<usize>,
    /// Whether what entries print to standard error is passed on.
    pub shows_stderr: bool,
    /// Runs entries in Python, unless [`variables::PYTHON`] names another.
    pub python: OsString,
}

/// How far a run is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Progress {
    /// What is being counted: `entries`, `games` or `reviews`.
    pub unit: &'static str,
    pub done: u64,
    pub total: u64,
}

/// Brings a contest's folder up to date. With the results comes the number of games that are new.
pub fn run(
    folder: &Path,
    options: &Options,
    cancel: &Cancel,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<(JudgedResults, u64), Error> {
    options.overrides.check()?;
    let entries = folder.join("entries");
    if !entries.is_dir() {
        return Err(match folder.ends_with("entries") && folder.is_dir() {
            true => Error::file(folder, "these are the entries: name the folder above them"),
            false => {
                Error::file(&entries, "there is no such folder: make it, and put the entries in it")
            }
        });
    }
    let settings = ContestSettings::load(folder, options.overrides, cancel)?;
    let boards = settings.boards(folder, cancel)?;
    let sandbox = settings.sandbox.then(Sandbox::new).transpose()?;
    let run = Run { folder, options, settings, boards, cancel, progress };

    let mut journal = ContestJournal::default();
    let mut read = |entry, line: &JournalLine| journal.read(Item::of(entry, line)?);
    let mut logbook =
        Logbook::open(&folder.join("games.jsonl"), CONTEST_JOURNAL, cancel, &mut read)?;
    let earlier = journal.lineup().cloned();
    let seed = run
        .settings
        .seed()
        .or(earlier.as_ref().map(|lineup| lineup.seed))
        .unwrap_or_else(fresh_seed);
    run.settings.save_first(folder, seed)?;
    let redos = earlier.as_ref().map(|lineup| lineup.redos.clone()).unwrap_or_default();
    let (lineup, entrants) = run.qualify(seed, redos, sandbox)?;
    if earlier.as_ref() != Some(&lineup) {
        let note = ContestNote::Lineup(lineup);
        logbook.note(&note)?;
        journal.note(note);
    }

    let played = run.play(seed, &entrants, &mut journal, &mut logbook);
    let played = logbook.sync().and(played)?;
    let mut results = JudgedResults::of(journal);
    run.report(&results)?;
    if let Some(time) = options.review {
        // An interrupted review shows what it has done.
        let reviewed = run.review(time, &mut results, &mut logbook);
        logbook.sync().and(run.report(&results)).and(reviewed)?;
    }
    Ok((results, played))
}

struct Run<'a> {
    folder: &'a Path,
    options: &'a Options,
    settings: ContestSettings,
    boards: Boards,
    cancel: &'a Cancel<'a>,
    progress: &'a (dyn Fn(Progress) + Sync),
}

/// An entry that could be read.
struct Candidate {
    source_digest: String,
    key: String,
    /// Or why it did not qualify.
    program: Result<Program, String>,
}

impl Run<'_> {
    fn counter(&self, unit: &'static str, total: usize) -> impl Fn(u64) + Sync {
        let progress = self.progress;
        move |done| progress(Progress { unit, done, total: total as u64 })
    }

    /// The lineup, and its entrants in order.
    fn qualify(
        &self,
        seed: u64,
        mut redos: BTreeMap<Arc<str>, u32>,
        mut sandbox: Option<Sandbox>,
    ) -> Result<(Lineup, Vec<Entrant>), Error> {
        let Self { settings, options, .. } = self;
        let entries = entries::find(&self.folder.join("entries"), settings)?;
        let known = |name: &String, role: &str| {
            let name = normalized(name.as_ref());
            let stranger =
                Error::invalid(format!("{role}: there is no entry called {}", quoted(&name)));
            entries.contains_key(&name).then(|| Arc::<str>::from(name)).ok_or(stranger)
        };
        for name in &options.redo {
            *redos.entry(known(name, "redo")?).or_default() += 1;
        }
        let gauntlet = options.gauntlet.as_ref().map(|name| known(name, "gauntlet")).transpose()?;
        let terms = json!({
            "boards": self.boards.description(), "rules": settings.rules(), "sandbox": settings.sandbox,
            "time_limit": settings.time_limit.as_secs_f64(), "memory_limit_mb": settings.memory_limit_mb,
        });
        let real_folder = self.folder.canonicalize().map_err(Error::io(self.folder))?;
        if let Some(sandbox) = &mut sandbox {
            for path in &settings.readable {
                let path = real_folder.join(path);
                sandbox.show(&path.canonicalize().map_err(Error::io(&path))?);
            }
        }
        let python = variables::python(&options.python);
        let cache = Cache {
            folder: real_folder.join(".virants").join("builds"),
            builder: Builder { settings, python: &python, sandbox, secret: &real_folder },
            start: self.boards.start(0, seed, settings.rules()),
            terms: &json!([seed, terms]),
        };

        let entries: Vec<_> = entries.into_iter().collect();
        let candidates: Vec<_> = entries.iter().map(|_| OnceLock::new()).collect();
        let examine = |at: usize, _: &mut (), cancel: &Cancel| {
            let (name, path) = &entries[at];
            let redos = redos.get(name.as_str()).copied().unwrap_or(0);
            let candidate = by_blame(examine(&cache, name, path, redos, cancel))?;
            candidates[at].get_or_init(|| candidate);
            Ok(())
        };
        for_each(
            entries.len(),
            options.workers,
            self.cancel,
            &self.counter("entries", entries.len()),
            examine,
            Ok,
        )?;
        let candidates: Vec<_> = candidates.into_iter().filter_map(OnceLock::into_inner).collect();
        cache.keep_only(&candidates.iter().flatten().map(|candidate| &*candidate.key).collect());

        let title = settings.title.clone();
        let pairs = settings.pairs(&self.boards);
        let given = if let Boards::Given(all) = &self.boards { all.len() as u64 } else { 0 };
        let mut lineup = Lineup {
            title,
            seed,
            terms,
            pairs,
            unused_boards: given.saturating_sub(pairs.into()),
            redos,
            gauntlet,
            ..Lineup::default()
        };
        let mut entrants = Vec::new();
        for ((name, _), candidate) in entries.into_iter().zip(candidates) {
            match candidate.and_then(|candidate| Ok((candidate.program?, candidate.source_digest)))
            {
                Ok((mut program, source_digest)) => {
                    program.shows_stderr = options.shows_stderr;
                    lineup.entrants.insert(name.as_str().into(), source_digest);
                    entrants.push(Entrant { name: name.into(), kind: BotKind::Program(program) });
                }
                Err(reason) => drop(lineup.unqualified.insert(name, reason)),
            }
        }
        Ok((lineup, entrants))
    }

    fn play(
        &self,
        seed: u64,
        entrants: &[Entrant],
        journal: &mut ContestJournal,
        logbook: &mut Logbook,
    ) -> Result<u64, Error> {
        let slots = journal.schedule().flatten();
        let missing: Vec<_> = slots.filter(|&slot| journal.game(slot).is_none()).collect();
        let Self { boards, settings, .. } = self;
        let play = |at: usize, venue: &mut Venue, cancel: &Cancel| {
            let Slot { round, seats } = missing[at];
            let entrants = seats.map(|place| &entrants[place]);
            let terms = Terms {
                index: 0,
                start: boards.start(round.into(), seed, settings.rules()),
                seed: game_seed(seed, entrants, round),
                time_limit: Some(settings.time_limit),
                is_strict: false,
            };
            let mut record = Fixture { entrants, terms }.run(venue, cancel)?;
            record.set_round(round);
            if let Some(forfeit) = &mut record.fault
                && let BotKind::Program(program) = &entrants[forfeit.player].kind
            {
                forfeit.stderr = without_folder(&forfeit.stderr, &program.command.folder);
            }
            Ok(record)
        };
        let keep = |mut record: Record| {
            record.index = journal.count();
            logbook.add(&record)?;
            journal.add(record)
        };
        for_each(
            missing.len(),
            self.options.workers,
            self.cancel,
            &self.counter("games", missing.len()),
            play,
            keep,
        )?;
        Ok(missing.len() as u64)
    }

    /// Reviews each game that has had less time for it, and still has estimates.
    fn review(
        &self,
        time: Duration,
        JudgedResults { results, judgements }: &mut JudgedResults,
        logbook: &mut Logbook,
    ) -> Result<(), Error> {
        let is_done = |old: &Judgement| old.exact_from == 0 || old.seconds >= time.as_secs_f64();
        let mut seen = HashSet::new();
        let mut due: Vec<_> =
            results.records.iter().map(|record| (Judgement::key(record), record)).collect();
        due.retain(|(key, _)| {
            !judgements.get(key).is_some_and(is_done) && seen.insert(key.clone())
        });
        let judge = |at: usize, _: &mut (), cancel: &Cancel| {
            Ok((due[at].0.clone(), Judgement::of(due[at].1, time, cancel)?))
        };
        let keep = |(game, judgement): (String, Judgement)| {
            judgements.insert(game.clone(), judgement.clone());
            logbook.note(&ContestNote::Review { game, judgement, release: RELEASE.into() })
        };
        for_each(
            due.len(),
            self.options.workers,
            self.cancel,
            &self.counter("reviews", due.len()),
            judge,
            keep,
        )
    }

    fn report(&self, results: &JudgedResults) -> Result<(), Error> {
        write_atomically(&self.folder.join(REPORT), results.page()?.as_bytes())
    }
}

fn examine(
    cache: &Cache,
    name: &str,
    path: &Result<PathBuf, String>,
    redos: u32,
    cancel: &Cancel,
) -> Result<Candidate, Refusal> {
    let source = Source::read(&path.clone()?, &cache.builder.settings.languages, cancel)?;
    let source_digest = source.digest();
    let key = cache.key(name, &source_digest, redos);
    let program = by_blame(cache.qualify(&key, &source, cancel))?;
    Ok(Candidate { source_digest, key, program })
}

/// The same whoever else has entered. It has 53 bits, as all seeds do.
fn game_seed(seed: u64, entrants: [&Entrant; 2], round: u32) -> u64 {
    let game = json!([seed, entrants[0].name, entrants[1].name, round]);
    u64::from_str_radix(&digest([game.to_string().into_bytes()]), 16).expect("a digest is in hex")
        >> 11
}
