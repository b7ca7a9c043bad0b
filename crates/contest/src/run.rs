//! One run: qualify the entries, play the games that are missing, review, and write the report.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use virants_analysis::review::Judgement;
use virants_arena::{
    Boards, BotKind, CHECK_SEED, CONTEST_JOURNAL, Entrant, Figures, Fixture, Item, MAX_ENTRANTS,
    Program, Record, Terms, Venue,
};
use virants_base::text::{quoted, shown_name};
use virants_base::{Cancel, Error, write_atomically};
use virants_jobs::{JournalLine, Logbook, RELEASE, Task, for_each};
use virants_process::Sandbox;
use virants_virus::{Board, Game};

use crate::alone::each_then_alone;
use crate::build::Cache;
use crate::journal::{ContestJournal, ContestNote, Slot};
use crate::lineup::Lineup;
use crate::lots::Lots;
use crate::qualify::{Jury, remarks};
use crate::settings::{Against, ContestSettings, Overrides};
use crate::source::normalized;
use crate::toml_file::FILE;
use crate::{Builder, JudgedResults, entries, house, spreadsheet};

const JOURNAL: &str = "games.jsonl";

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
    /// Runs entries in Python, unless `VIRANTS_PYTHON` names another.
    pub python: OsString,
}

impl Options {
    /// The name of the page that the run writes. A gauntlet leaves the contest's own alone.
    pub fn page(&self) -> &'static str {
        if self.gauntlet.is_some() { "gauntlet.html" } else { "report.html" }
    }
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
    spreadsheet::check_replaceable(folder)?;
    let settings = ContestSettings::load(folder, options.overrides, cancel)?;
    let mut journal = ContestJournal::default();
    // A run that is refused makes no journal.
    let is_begun = folder.join(JOURNAL).exists();
    let logbook = is_begun.then(|| open_journal(folder, &mut journal, cancel)).transpose()?;
    let lots = settings.lots(journal.lineup(), folder, cancel)?;
    let is_sandboxed = settings.is_sandboxed(options.overrides.sandbox, &journal, folder)?;
    let builder = builder(folder, &settings, is_sandboxed, options)?;
    let mut logbook = logbook.map_or_else(|| open_journal(folder, &mut journal, cancel), Ok)?;
    settings.save(folder, &lots, options.overrides.sandbox)?;
    let run = Run { folder, options, settings, lots, builder, cancel, progress };

    let redos = journal.lineup().map(|lineup| lineup.redos.clone()).unwrap_or_default();
    let (lineup, entrants) = run.qualify(redos)?;
    if journal.lineup() != Some(&lineup) {
        let note = ContestNote::Lineup(lineup.clone());
        logbook.note(&note)?;
        journal.note(note);
    }

    let played = run.play(&lineup, &entrants, &mut journal, &mut logbook);
    let played = logbook.sync().and(played)?;
    let mut results = JudgedResults::of(journal.into_latest_results());
    run.report(&results)?;
    if let Some(time) = options.review {
        // An interrupted review shows what it has done.
        let reviewed = run.review(time, &mut results, &mut logbook);
        logbook.sync().and(run.report(&results)).and(reviewed)?;
    }
    Ok((results, played))
}

fn open_journal(
    folder: &Path,
    journal: &mut ContestJournal,
    cancel: &Cancel,
) -> Result<Logbook, Error> {
    let mut read = |entry, line: &JournalLine| match Item::of(entry, line)? {
        Item::Header(header) => {
            journal.is_of_release_0_2 = !header.more.contains_key("release");
            Ok(())
        }
        item => journal.read(item),
    };
    Logbook::open(&folder.join(JOURNAL), CONTEST_JOURNAL, cancel, &mut read)
}

fn builder(
    folder: &Path,
    settings: &ContestSettings,
    is_sandboxed: bool,
    options: &Options,
) -> Result<Builder, Error> {
    let other_way = "Or if you trust every entry with your files and with each other's, pass --no-sandbox (sandbox=False)";
    let sandbox = is_sandboxed.then(Sandbox::new).transpose();
    let mut sandbox = sandbox.map_err(|error| Error::invalid(format!("{error}. {other_way}")))?;
    if let Some(sandbox) = &mut sandbox {
        for path in settings.readable.iter().map(|path| folder.join(path)) {
            sandbox.show(&path.canonicalize().map_err(Error::io(&path))?);
        }
    }
    let mut builder = Builder::new(&options.python);
    builder.languages = Some(settings.languages.clone());
    builder.build_time_limit = settings.build_time_limit;
    builder.memory_limit_mb = settings.memory_limit_mb;
    builder.secret = Some(folder.canonicalize().map_err(Error::io(folder))?);
    builder.sandbox = sandbox;
    builder.is_for_contest = true;
    Ok(builder)
}

struct Run<'a> {
    folder: &'a Path,
    options: &'a Options,
    settings: ContestSettings,
    lots: Lots,
    builder: Builder,
    cancel: &'a Cancel<'a>,
    progress: &'a (dyn Fn(Progress) + Sync),
}

impl Run<'_> {
    fn counter(&self, unit: &'static str, total: usize) -> impl Fn(u64) + Sync {
        let progress = self.progress;
        move |done| progress(Progress { unit, done, total: total as u64 })
    }

    /// The boards, rules and limits.
    fn terms(&self) -> Value {
        let settings = &self.settings;
        let mut terms = json!({
            "boards": self.lots.description(), "rules": settings.rules(), "sandbox": self.builder.sandbox.is_some(),
            "time_limit": settings.time_limit.as_secs_f64(), "memory_limit_mb": settings.memory_limit_mb,
        });
        // The usual one is left out, as it is in journals from before it could be set.
        if settings.start_time_limit != Program::START_TIME_LIMIT {
            terms["start_time_limit"] = settings.start_time_limit.as_secs_f64().into();
        }
        terms
    }

    fn cache(&self) -> Result<Cache<'_>, Error> {
        let Self { settings, lots, .. } = self;
        // What an entry prints in its check may be published, so that has a board that never counts.
        let sample = lots.start(["", ""], 0);
        let board = Board::random(CHECK_SEED, sample.board().rows(), sample.board().cols());
        let folder = self.folder.join(".virants").join("builds");
        Ok(Cache {
            folder: std::path::absolute(&folder).map_err(Error::io(&folder))?,
            builder: &self.builder,
            start: Game::new(board.expect("it has a board's size"), lots.rules),
            time_limit: settings.time_limit,
            start_time_limit: settings.start_time_limit,
            terms: json!([self.terms(), settings.readable, settings.build_time_limit]),
        })
    }

    /// The lineup, and its entrants in order.
    fn qualify(&self, mut redos: BTreeMap<Arc<str>, u32>) -> Result<(Lineup, Vec<Entrant>), Error> {
        let Self { settings, options, lots, .. } = self;
        let mut entries = entries::find(&self.folder.join("entries"), settings)?;
        let mut players = house::enter(settings, self.folder, &self.builder, self.cancel)?;
        let house: BTreeSet<_> = players.iter().map(|(bot, _)| bot.name.clone()).collect();
        if entries.len() + house.len() > MAX_ENTRANTS {
            let problem = format!("with the house, there are over {MAX_ENTRANTS} entrants");
            return Err(Error::file(self.folder, problem));
        }
        for (_, entry) in entries.iter_mut().filter(|(name, _)| house.contains(&***name)) {
            *entry = Err("a house bot has its name: rename one of them".into());
        }
        let known = |name: &String, role: &str| {
            let name = normalized(name.as_bytes());
            let stranger =
                Error::invalid(format!("{role}: there is no entry called {}", quoted(&name)));
            let is_known = entries.contains_key(&name) || house.contains(&*name);
            is_known.then(|| Arc::<str>::from(name)).ok_or(stranger)
        };
        for name in &options.redo {
            *redos.entry(known(name, "redo")?).or_default() += 1;
        }
        let gauntlet = options.gauntlet.as_ref().map(|name| known(name, "gauntlet")).transpose()?;
        let anchor = settings.anchor.as_ref().map(|name| known(name, "anchor")).transpose();
        let anchor = anchor.map_err(|error| Error::file(&self.folder.join(FILE), error))?;

        let jury = Jury { cache: self.cache()?, redos: &redos, has_fresh_boards: lots.is_fresh };
        let counter = self.counter("entries", entries.len());
        let verdicts = jury.examine_all(entries, options.workers, self.cancel, &counter)?;
        let remarks = remarks(&verdicts);
        let mut unqualified = BTreeMap::new();
        for (name, verdict) in verdicts {
            match verdict {
                Ok(entry) => players.push((
                    Entrant { name: name.into(), kind: BotKind::Program(entry.program) },
                    entry.digest,
                )),
                Err(reason) => drop(unqualified.insert(name, reason)),
            }
        }
        players.sort_by(|(one, _), (other, _)| one.name.cmp(&other.name));
        if let Some(name) = anchor.as_deref().filter(|name| !house.contains(*name))
            && let Some(reason) = unqualified.get(name).and_then(|reason| reason.lines().next())
        {
            return Err(Error::invalid(format!(
                "the anchor {} did not qualify: {reason}",
                shown_name(name)
            )));
        } else if options.shows_stderr {
            players.iter_mut().for_each(|(entrant, _)| entrant.show_stderr());
        }

        let pairs = settings.pairs(&lots.boards);
        let given = if let Boards::Given(all) = &lots.boards { all.len() as u64 } else { 0 };
        let lineup = Lineup {
            title: settings.title.clone(),
            seed: lots.seed,
            terms: self.terms(),
            pairs,
            entrants: players
                .iter()
                .map(|(entrant, digest)| (entrant.name.clone(), digest.clone()))
                .collect(),
            redos,
            unqualified,
            gauntlet,
            unused_boards: given.saturating_sub(pairs.into()),
            house,
            against_house: settings.against == Against::House,
            anchor,
            remarks,
        };
        Ok((lineup, players.into_iter().map(|(entrant, _)| entrant).collect()))
    }

    fn play(
        &self,
        lineup: &Lineup,
        entrants: &[Entrant],
        journal: &mut ContestJournal,
        logbook: &mut Logbook,
    ) -> Result<u64, Error> {
        let slots = journal.schedule().flatten();
        let missing: Vec<_> = slots.filter(|&slot| journal.game(slot).is_none()).collect();
        let play = |at: usize, is_last_try: bool, venue: &mut Venue, cancel: &Cancel| {
            let Slot { round, seats } = missing[at];
            let entrants = seats.map(|place| &entrants[place]);
            let names = entrants.map(|entrant| &*entrant.name);
            let contents = names.map(|name| &*lineup.entrants[name]);
            let terms = Terms {
                index: 0,
                start: self.lots.start(contents, round),
                seed: self.lots.game_seed(names, contents, round),
                time_limit: Some(self.settings.time_limit),
                is_strict: false,
            };
            let mut record = Fixture { entrants, terms }.run(venue, cancel)?;
            record.set_round(round);
            record.stderr = None;
            let Some(forfeit) = &record.fault else { return Ok(Some(record)) };
            let is_house = lineup.house.contains(names[forfeit.player]);
            // The engine is no program, so its wait for a processor is not measured.
            if !is_last_try && (forfeit.was_held_up || is_house && forfeit.seconds.is_some()) {
                return Ok(None);
            } else if is_house {
                let problem = "a house bot has failed, which is the organizer's problem";
                return Err(Error::invalid(format!("{problem}: {record}")));
            }
            Ok(Some(record))
        };
        let keep = |mut record: Record| {
            record.index = journal.count();
            logbook.add(&record)?;
            journal.add(record)
        };
        let counter = self.counter("games", missing.len());
        each_then_alone(missing.len(), self.options.workers, self.cancel, &counter, play, keep)?;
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
        write_atomically(&self.folder.join(self.options.page()), results.page()?.as_bytes())?;
        match results.results.figures(None) {
            Figures::Tournament(report) if self.options.gauntlet.is_none() => write_atomically(
                &self.folder.join(spreadsheet::FILE),
                &spreadsheet::standings(&report),
            ),
            _ => Ok(()),
        }
    }
}
