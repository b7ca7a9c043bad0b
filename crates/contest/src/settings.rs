//! `contest.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use virants_arena::protocol::TIME_LIMIT;
use virants_arena::{Boards, Program};
use virants_base::{Cancel, Error, Input, decoded, read_up_to, write_atomically};
use virants_jobs::fresh_seed;
use virants_process::Command;
use virants_virus::text::{MAX_BYTES, load_games};
use virants_virus::{Board, Capture, Game, Layout, Rules};

use crate::journal::ContestJournal;
use crate::lineup::Lineup;
use crate::lots::Lots;
use crate::migration;
use crate::source::{Languages, STOCK, STOCK_TABLE};
use crate::toml_file::{FILE, line_at, parse_toml};

const TEMPLATE: &str = include_str!("contest.toml");
const PAIRS: u64 = 10;
pub const MEMORY_LIMIT_MB: u64 = 256;
pub const BUILD_TIME_LIMIT: Duration = Duration::from_secs(60);
/// That of the file. Release 0.2 wrote none.
const VERSION: u64 = 2;

/// Settings from the caller. The first run writes them to the file, and in a later one they hold
/// for that run alone, except that `sandbox` is always written.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs)]
pub struct Overrides {
    pub seed: Option<u64>,
    pub pairs: Option<u64>,
    pub time_limit: Option<Duration>,
    pub memory_limit_mb: Option<u64>,
    pub sandbox: Option<bool>,
}

/// A key that is left out has the value that the first run writes when it is told nothing.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ContestSettings {
    #[serde(deserialize_with = "version")]
    version: Option<u64>,
    pub title: String,
    seed: Option<u64>,
    boards: Option<Spanned<PathBuf>>,
    #[serde(deserialize_with = "within::<2, { Board::MAX_ROWS as u64 }, _>")]
    rows: u64,
    #[serde(deserialize_with = "within::<2, { Board::MAX_COLS as u64 }, _>")]
    cols: u64,
    #[serde(deserialize_with = "pairs")]
    pairs: Option<u64>,
    pub against: Against,
    pub anchor: Option<String>,
    capture: Capture,
    layout: Layout,
    #[serde(deserialize_with = "within::<1, { Rules::MAX_MOVE_LIMIT as u64 }, _>")]
    move_limit: u64,
    #[serde(deserialize_with = "seconds")]
    pub time_limit: Duration,
    #[serde(deserialize_with = "start_seconds")]
    pub start_time_limit: Duration,
    #[serde(deserialize_with = "seconds")]
    pub build_time_limit: Duration,
    #[serde(deserialize_with = "within::<1, { Command::MAX_MEMORY_MB }, _>")]
    pub memory_limit_mb: u64,
    sandbox: Option<Spanned<bool>>,
    pub readable: Vec<PathBuf>,
    /// Each name, with a BOT.
    pub house: BTreeMap<String, String>,
    pub languages: Languages,
    /// The file, if there is one.
    #[serde(skip)]
    text: Option<String>,
    /// Whether release 0.2 wrote it.
    #[serde(skip)]
    has_old_rows: bool,
}

/// Whom an entry plays.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Against {
    All,
    House,
}

impl Default for ContestSettings {
    fn default() -> Self {
        let rules = Rules::default();
        Self {
            title: String::new(),
            version: None,
            seed: None,
            boards: None,
            against: Against::All,
            anchor: None,
            rows: Board::STANDARD_SIZE.0 as u64,
            cols: Board::STANDARD_SIZE.1 as u64,
            pairs: None,
            capture: rules.capture,
            layout: rules.layout,
            move_limit: rules.move_limit().into(),
            time_limit: TIME_LIMIT,
            start_time_limit: Program::START_TIME_LIMIT,
            build_time_limit: BUILD_TIME_LIMIT,
            memory_limit_mb: MEMORY_LIMIT_MB,
            sandbox: None,
            readable: Vec::new(),
            house: BTreeMap::new(),
            languages: STOCK.clone(),
            text: None,
            has_old_rows: false,
        }
    }
}

fn within<'de, const LOW: u64, const HIGH: u64, D: Deserializer<'de>>(
    input: D,
) -> Result<u64, D::Error> {
    let number = i64::deserialize(input).ok().and_then(|number| u64::try_from(number).ok());
    let wrong = || D::Error::custom(format!("expected a whole number from {LOW} to {HIGH}"));
    number.filter(|number| (LOW..=HIGH).contains(number)).ok_or_else(wrong)
}

fn version<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u64>, D::Error> {
    match u64::deserialize(input)? {
        VERSION => Ok(Some(VERSION)),
        other => {
            Err(D::Error::custom(format!("this release reads version {VERSION}, not {other}")))
        }
    }
}

fn start_seconds<'de, D: Deserializer<'de>>(input: D) -> Result<Duration, D::Error> {
    let seconds =
        f64::deserialize(input).map_err(|_| D::Error::custom("expected a number of seconds"))?;
    Program::start_time(seconds).map_err(D::Error::custom)
}

fn pairs<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u64>, D::Error> {
    within::<1, { ContestJournal::MAX_PAIRS as u64 }, D>(input).map(Some)
}

fn seconds<'de, D: Deserializer<'de>>(input: D) -> Result<Duration, D::Error> {
    let seconds =
        f64::deserialize(input).map_err(|_| D::Error::custom("expected a number of seconds"))?;
    virants_engine::duration(seconds).map_err(D::Error::custom)
}

impl Overrides {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let most = ContestJournal::MAX_PAIRS.into();
        if let Some(pairs) = self.pairs.filter(|pairs| !(1..=most).contains(pairs)) {
            return Err(Error::invalid(format!("pairs must be from 1 to {most}, not {pairs}")));
        }
        self.memory_limit_mb.map_or(Ok(()), Command::check_memory_limit)
    }
}

impl ContestSettings {
    /// Those of a folder, which need not have the file yet.
    pub fn load(folder: &Path, overrides: Overrides, cancel: &Cancel) -> Result<Self, Error> {
        let path = folder.join(FILE);
        let mut settings = if path.exists() { Self::read(&path, cancel)? } else { Self::default() };
        settings.seed = overrides.seed.or(settings.seed);
        settings.pairs = overrides.pairs.or(settings.pairs);
        settings.time_limit = overrides.time_limit.unwrap_or(settings.time_limit);
        settings.memory_limit_mb = overrides.memory_limit_mb.unwrap_or(settings.memory_limit_mb);
        Ok(settings)
    }

    fn read(path: &Path, cancel: &Cancel) -> Result<Self, Error> {
        let bytes = read_up_to(MAX_BYTES, decoded(Input::open(path, cancel)?), path)?;
        if bytes.len() > MAX_BYTES {
            return Err(Error::file(path, "it is over 1 MiB"));
        }
        let mut settings: Self =
            parse_toml(&bytes).map_err(|problem| Error::file(path, problem))?;
        if settings.against == Against::House && settings.house.is_empty() {
            return Err(Error::file(path, r#"against = "house" needs a bot under [house]"#));
        }
        settings.has_old_rows = migration::renew_rows(&mut settings.languages);
        settings.text = String::from_utf8(bytes).ok();
        Ok(settings)
    }

    /// Whether to use the sandbox, given any flag.
    pub fn is_sandboxed(
        &self,
        flag: Option<bool>,
        journal: &ContestJournal,
        folder: &Path,
    ) -> Result<bool, Error> {
        let written = self.sandbox.as_ref().map(|sandbox| *sandbox.get_ref());
        let is_old = self.version.is_none() && (self.has_old_rows || journal.is_of_release_0_2);
        if flag.is_none() && is_old && written != Some(true) {
            let problem = "it is from release 0.2, where no sandbox was only the default: run it once \
                           with --sandbox (sandbox=True), which plays anew what was played without one, \
                           or if you trust every entry, with --no-sandbox (sandbox=False)";
            return Err(Error::file(&folder.join(FILE), problem));
        }
        Ok(flag.or(written).unwrap_or(true))
    }

    /// Writes the file if there is none, and otherwise puts in it what a flag says of the sandbox.
    pub fn save(&self, folder: &Path, lots: &Lots, flag: Option<bool>) -> Result<(), Error> {
        let text = match (&self.text, flag) {
            (None, _) => self.first_text(lots, flag.unwrap_or(true)),
            (Some(text), Some(flag)) => self.with_sandbox(text, flag),
            (Some(_), None) => return Ok(()),
        };
        let is_new = self.text.as_ref() != Some(&text);
        if is_new { write_atomically(&folder.join(FILE), text.as_bytes()) } else { Ok(()) }
    }

    fn first_text(&self, lots: &Lots, sandbox: bool) -> String {
        let pairs =
            self.pairs.map_or(format!("# pairs = {PAIRS}"), |pairs| format!("pairs = {pairs}"));
        TEMPLATE
            .replace("{seed}", &lots.seed.to_string())
            .replace("{boards}", if lots.is_fresh { "fresh" } else { "random" })
            .replace("{pairs}", &pairs)
            .replace("{time_limit}", &format!("{:?}", self.time_limit.as_secs_f64()))
            .replace("{memory_limit_mb}", &self.memory_limit_mb.to_string())
            .replace("{sandbox}", &sandbox.to_string())
            .replace("{languages}", STOCK_TABLE)
    }

    /// The rest of the file stays as its owner wrote it. A new key goes first, ahead of any table.
    fn with_sandbox(&self, text: &str, sandbox: bool) -> String {
        let mut text = text.to_owned();
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        match &self.sandbox {
            Some(written) => text.replace_range(written.span(), &sandbox.to_string()),
            None => text.insert_str(0, &format!("sandbox = {sandbox}{line_end}")),
        }
        if self.version.is_none() {
            text.insert_str(0, &format!("version = {VERSION}{line_end}"));
        }
        text
    }

    /// The seed and the kind of boards, where they are left out, stay what they were.
    pub fn lots(
        &self,
        earlier: Option<&Lineup>,
        folder: &Path,
        cancel: &Cancel,
    ) -> Result<Lots, Error> {
        let usual = if earlier.is_none_or(Lineup::has_fresh_boards) { "fresh" } else { "random" };
        let name = self.boards.as_ref().map_or(Path::new(usual), |boards| boards.get_ref());
        Ok(Lots {
            seed: self.seed.or(earlier.map(|lineup| lineup.seed)).unwrap_or_else(fresh_seed),
            boards: self.boards(name, folder, cancel)?,
            is_fresh: name == Path::new("fresh"),
            rules: self.rules(),
        })
    }

    /// For boards that [`lots`](Self::lots) gave.
    pub fn pairs(&self, boards: &Boards) -> u32 {
        let pairs = boards.rounds(self.pairs, PAIRS).expect("the boards were checked");
        pairs.min(ContestJournal::MAX_PAIRS.into()) as u32
    }

    pub fn rules(&self) -> Rules {
        Rules::new(self.capture, self.layout, self.move_limit as i64)
            .expect("the limit was checked")
    }

    fn boards(&self, name: &Path, folder: &Path, cancel: &Cancel) -> Result<Boards, Error> {
        let rows = self.rows as usize;
        let cols = self.cols as usize;
        let refuse = |problem: &dyn ToString| {
            let start = self.boards.as_ref().map_or(0, |boards| boards.span().start);
            let line = line_at(self.text.as_deref().unwrap_or_default().as_bytes(), start);
            let problem = format!("line {line}: boards: {}", problem.to_string());
            Error::file(&folder.join(FILE), problem)
        };
        let boards = match name.to_str() {
            Some("fresh" | "random") => Boards::Random { rows, cols },
            Some("fair") => Boards::fair(rows, cols).map_err(|error| refuse(&error))?,
            _ if !folder.join(name).is_file() => {
                return Err(refuse(&format!(
                    "{name:?} is not \"fresh\", \"random\", \"fair\" or a file"
                )));
            }
            _ => {
                let games = load_games(&folder.join(name), |_| Ok(self.rules()), cancel)?;
                if !games.iter().all(Game::is_unplayed) {
                    return Err(refuse(
                        &"the protocol cannot tell a program of a position past the start",
                    ));
                }
                Boards::Given(games)
            }
        };
        let usable = boards.check(self.rules()).and(boards.rounds(self.pairs, PAIRS));
        usable.map(|_| boards).map_err(|error| refuse(&error))
    }
}
