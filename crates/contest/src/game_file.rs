//! The one reader of a game's file: a board, a diagram, a saved game, a record or a journal.

use std::io::{BufRead, Cursor, Read};
use std::path::Path;

use serde_json::Value;
use virants_analysis::review::Subject;
use virants_arena::{CONTEST_JOURNAL, Item, Record, read_items};
use virants_base::{Cancel, Error, Input, JOURNAL_OPENING, decoded, read_up_to};
use virants_virus::text::{GAME_FORMAT, Opening, OpeningReader, TextError, text_error};
use virants_virus::{Game, Rules};

use crate::JudgedResults;
use crate::journal::ContestJournal;
use crate::results::Reading;

/// This much of a file tells what kind it is.
const HEAD_BYTES: usize = 1 << 16;

/// One of a file's games.
pub enum FoundGame {
    /// A board, a diagram or a saved game.
    Opening(Box<Opening>),
    /// One that was refereed.
    Record(Box<Record>),
}

impl FoundGame {
    /// It as a game. `rules` chooses the rules, given its own if it has any. `path` is for errors.
    pub fn game(
        &self,
        rules: impl FnOnce(Option<Rules>) -> Result<Rules, Error>,
        path: &Path,
    ) -> Result<Game, Error> {
        let opening = match self {
            Self::Opening(opening) => Opening::clone(opening),
            Self::Record(record) => Opening::Game(record.game().map_err(Error::Invalid)?),
        };
        let rules = rules(opening.rules())?;
        opening.into_game(rules).map_err(text_error(path))
    }

    /// It under its own rules, with what is known of its players.
    pub fn subject(&self, path: &Path) -> Result<Subject, Error> {
        match self {
            Self::Opening(_) => Ok(self.game(|own| Ok(own.unwrap_or_default()), path)?.into()),
            Self::Record(record) => Ok(Subject::from(&**record)),
        }
    }
}

/// A file that is open, and whose kind is known. `-` is standard input.
pub struct GameFile<'a> {
    path: &'a Path,
    cancel: &'a Cancel<'a>,
    text: Box<dyn BufRead + 'a>,
    is_pipe: bool,
    has_records: bool,
    is_journal: bool,
    /// Whether a contest's journal also gives the games that no longer count.
    pub gives_superseded: bool,
    /// What to say of the file, once it has been read.
    pub warning: Option<String>,
}

impl<'a> GameFile<'a> {
    /// Opens it.
    pub fn open(path: &'a Path, cancel: &'a Cancel<'a>) -> Result<Self, Error> {
        let input = Input::open_or_stdin(path, cancel)?;
        let is_pipe = input.length().is_none();
        let mut rest = decoded(input);
        let head = read_up_to(HEAD_BYTES, &mut rest, path)?;
        Ok(Self {
            path,
            cancel,
            is_pipe,
            has_records: has_records(&head),
            is_journal: head.trim_ascii_start().starts_with(JOURNAL_OPENING),
            text: Box::new(Cursor::new(head).chain(rest)),
            gives_superseded: false,
            warning: None,
        })
    }

    /// Whether it begins as a journal does.
    pub fn is_journal(&self) -> bool {
        self.is_journal
    }

    /// Passes each game to `take`, until that returns `false`.
    pub fn each_game(
        &mut self,
        take: &mut dyn FnMut(FoundGame) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        if self.has_records {
            return self.each_record(&mut |record| take(FoundGame::Record(record.into())));
        }
        for opening in OpeningReader::new(&mut self.text) {
            if !take(FoundGame::Opening(opening.map_err(text_error(self.path))?.into()))? {
                break;
            }
        }
        Ok(())
    }

    /// The same for a caller who needs records. Any other kind of game is an error.
    pub fn each_record(
        &mut self,
        take: &mut dyn FnMut(Record) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let gives_all = self.gives_superseded;
        // Which of a contest's games count is known only at its journal's end.
        let mut contest = None::<ContestJournal>;
        let mut is_wanted = true;
        self.each_item(&mut |item| {
            match (item, &mut contest) {
                (Item::Header(header), _) => {
                    is_wanted = give_games_of(contest.take(), take)?;
                    contest = (header.kind == CONTEST_JOURNAL && !gives_all).then(Default::default);
                }
                (item, Some(journal)) => journal.read(item)?,
                (Item::Game(record), None) => is_wanted = take(*record)?,
                (Item::Note(_), None) => {}
            }
            Ok(is_wanted)
        })?;
        give_games_of(contest.filter(|_| is_wanted), take).map(drop)
    }

    fn each_item(
        &mut self,
        take: &mut dyn FnMut(Item) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        self.warning = read_items(&mut self.text, self.path, self.is_pipe, self.cancel, take)?;
        Ok(())
    }

    /// The game with this number, from 0. With none, the file must have only one.
    pub fn one_game(&mut self, number: Option<u64>) -> Result<FoundGame, Error> {
        let mut count = 0;
        let mut found = None;
        self.each_game(&mut |game| {
            found = found.take().or((count == number.unwrap_or(0)).then_some(game));
            count += 1;
            Ok(count <= number.unwrap_or(1))
        })?;
        let problem = match (found, number) {
            (Some(_), None) if count > 1 => {
                "there are several boards or games: choose one with --game N, or game= in Python"
                    .into()
            }
            (Some(game), _) => return Ok(game),
            (None, None) => "it holds no game".into(),
            (None, Some(number)) => format!("there is no game {number}: it holds {count}"),
        };
        Err(text_error(self.path)(TextError::Other(problem)))
    }

    /// The results of a journal, also of one that is being written.
    pub fn results(&mut self) -> Result<JudgedResults, Error> {
        let mut reading = None::<Reading>;
        self.each_item(&mut |item| {
            match (&mut reading, item) {
                (Some(reading), item) => reading.read(item)?,
                (None, Item::Header(header)) => reading = Some(Reading::begin(&header)?),
                (None, _) => return Ok(false),
            }
            Ok(true)
        })?;
        let stranger = "it is not the journal of a match, a tournament or a contest";
        let reading = reading.ok_or_else(|| Error::file(self.path, stranger))?;
        reading.finish().map_err(|error| Error::file(self.path, error))
    }
}

/// Tells whether `take` wants more.
fn give_games_of(
    contest: Option<ContestJournal>,
    take: &mut dyn FnMut(Record) -> Result<bool, Error>,
) -> Result<bool, Error> {
    for record in contest.map(|journal| journal.into_results().0.records).unwrap_or_default() {
        if !take(record)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether a file that begins so is a record or a journal, be it damaged.
fn has_records(head: &[u8]) -> bool {
    let mut marks = head.iter().filter(|byte| !byte.is_ascii_whitespace());
    if [marks.next(), marks.next()] != [Some(&b'{'), Some(&b'"')] {
        return false;
    }
    match serde_json::Deserializer::from_slice(head).into_iter::<Value>().next() {
        Some(Ok(value)) => value.get("bots").or(value.get("settings")).is_some(),
        _ => !String::from_utf8_lossy(head).contains(GAME_FORMAT),
    }
}
