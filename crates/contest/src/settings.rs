//! `contest.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use virants_arena::Boards;
use virants_arena::protocol::TIME_LIMIT;
use virants_base::{Cancel, Error, Input, decoded, read_up_to, write_atomically};
use virants_process::Command;
use virants_virus::text::{MAX_BYTES, load_games};
use virants_virus::{Board, Capture, Game, Layout, Rules};

use crate::journal::ContestJournal;
use crate::language::Language;

pub const FILE: &str = "contest.toml";
const TEMPLATE: &str = include_str!("contest.toml");
const PAIRS: u64 = 10;
const MEMORY_LIMIT_MB: u64 = 256;

/// Settings from the caller. The first run writes them to the file, and in a later one they hold
/// for that run alone.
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
    pub title: String,
    seed: Option<u64>,
    boards: Spanned<PathBuf>,
    /// For errors that show only when the boards are read.
    #[serde(skip)]
    boards_line: usize,
    #[serde(deserialize_with = "within::<2, { Board::MAX_ROWS as u64 }, _>")]
    rows: u64,
    #[serde(deserialize_with = "within::<2, { Board::MAX_COLS as u64 }, _>")]
    cols: u64,
    #[serde(deserialize_with = "pairs")]
    pairs: Option<u64>,
    capture: Capture,
    layout: Layout,
    #[serde(deserialize_with = "within::<1, { Rules::MAX_MOVE_LIMIT as u64 }, _>")]
    move_limit: u64,
    #[serde(deserialize_with = "seconds")]
    pub time_limit: Duration,
    #[serde(deserialize_with = "seconds")]
    pub build_time_limit: Duration,
    #[serde(deserialize_with = "within::<1, { Command::MAX_MEMORY_MB }, _>")]
    pub memory_limit_mb: u64,
    pub sandbox: bool,
    pub readable: Vec<PathBuf>,
    pub languages: BTreeMap<String, Language>,
}

impl Default for ContestSettings {
    fn default() -> Self {
        #[derive(Deserialize)]
        struct Table {
            languages: BTreeMap<String, Language>,
        }
        let table = &TEMPLATE[TEMPLATE.find("[languages").expect("it has the table")..];
        let rules = Rules::default();
        Self {
            title: String::new(),
            seed: None,
            boards: Spanned::new(0..0, "random".into()),
            boards_line: 1,
            rows: Board::STANDARD_SIZE.0 as u64,
            cols: Board::STANDARD_SIZE.1 as u64,
            pairs: None,
            capture: rules.capture,
            layout: rules.layout,
            move_limit: rules.move_limit().into(),
            time_limit: TIME_LIMIT,
            build_time_limit: Duration::from_secs(60),
            memory_limit_mb: MEMORY_LIMIT_MB,
            sandbox: false,
            readable: Vec::new(),
            languages: toml::from_str::<Table>(table).expect("the table is valid").languages,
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

fn pairs<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u64>, D::Error> {
    within::<1, { ContestJournal::MAX_PAIRS as u64 }, D>(input).map(Some)
}

fn seconds<'de, D: Deserializer<'de>>(input: D) -> Result<Duration, D::Error> {
    let seconds =
        f64::deserialize(input).map_err(|_| D::Error::custom("expected a number of seconds"))?;
    virants_engine::duration(seconds).map_err(D::Error::custom)
}

fn line_at(bytes: &[u8], offset: usize) -> usize {
    1 + bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// Reads TOML. An error gives its line.
pub fn parse_toml<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let text = std::str::from_utf8(bytes).map_err(|error| {
        let line = line_at(bytes, error.valid_up_to());
        format!("line {line}: this is not UTF-8: save the file as UTF-8")
    })?;
    toml::from_str(text).map_err(|error| {
        let line = line_at(bytes, error.span().map_or(0, |span| span.start));
        format!("line {line}: {}", error.message())
    })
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
        settings.sandbox = overrides.sandbox.unwrap_or(settings.sandbox);
        Ok(settings)
    }

    fn read(path: &Path, cancel: &Cancel) -> Result<Self, Error> {
        let bytes = read_up_to(MAX_BYTES, decoded(Input::open(path, cancel)?), path)?;
        if bytes.len() > MAX_BYTES {
            return Err(Error::file(path, "it is over 1 MiB"));
        }
        let settings: Self = parse_toml(&bytes).map_err(|problem| Error::file(path, problem))?;
        Ok(Self { boards_line: line_at(&bytes, settings.boards.span().start), ..settings })
    }

    /// Writes the file, if there is none.
    pub fn save_first(&self, folder: &Path, seed: u64) -> Result<(), Error> {
        let path = folder.join(FILE);
        let pairs =
            self.pairs.map_or(format!("# pairs = {PAIRS}"), |pairs| format!("pairs = {pairs}"));
        let text = TEMPLATE
            .replace("{seed}", &seed.to_string())
            .replace("{pairs}", &pairs)
            .replace("{time_limit}", &format!("{:?}", self.time_limit.as_secs_f64()))
            .replace("{memory_limit_mb}", &self.memory_limit_mb.to_string())
            .replace("{sandbox}", &self.sandbox.to_string());
        if path.exists() { Ok(()) } else { write_atomically(&path, text.as_bytes()) }
    }

    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// For boards that [`boards`](Self::boards) gave.
    pub fn pairs(&self, boards: &Boards) -> u32 {
        let pairs = boards.rounds(self.pairs, PAIRS).expect("the boards were checked");
        pairs.min(ContestJournal::MAX_PAIRS.into()) as u32
    }

    pub fn rules(&self) -> Rules {
        Rules::new(self.capture, self.layout, self.move_limit as i64)
            .expect("the limit was checked")
    }

    pub fn boards(&self, folder: &Path, cancel: &Cancel) -> Result<Boards, Error> {
        let rows = self.rows as usize;
        let cols = self.cols as usize;
        let refuse = |problem: &dyn ToString| {
            let problem = format!("line {}: boards: {}", self.boards_line, problem.to_string());
            Error::file(&folder.join(FILE), problem)
        };
        let name = self.boards.get_ref();
        let boards = match name.to_str() {
            Some("random") => Boards::Random { rows, cols },
            Some("fair") => Boards::fair(rows, cols).map_err(|error| refuse(&error))?,
            _ if !folder.join(name).is_file() => {
                return Err(refuse(&format!("{name:?} is not \"random\", \"fair\" or a file")));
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
