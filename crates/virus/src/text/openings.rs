//! Files of what a game can start from: boards, diagrams and saved games.

use std::io::{BufRead, Read};
use std::str::FromStr;

use virants_base::decoded;

use super::diagram::{Diagram, is_diagram};
use super::game_file::Stored;
use super::marks::Marks;
use super::rows::Rows;
use super::{Line, Lines, TextError, game_file};
use crate::{Board, Game, Rules};

/// The line between two boards of a file.
pub const DIVIDER: &str = "---\n";
/// The most that one file may have.
pub const MAX_OPENINGS: usize = 1_000_000;

/// Where a game starts.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Opening {
    Board(Board),
    Diagram(Diagram),
    Game(Game),
}

impl Opening {
    fn read(lines: &[Line]) -> Result<Self, TextError> {
        if game_file::is_json(lines) {
            return Ok(match game_file::read(lines)? {
                Stored::Board(board) => Self::Board(board),
                Stored::Game(game) => Self::Game(game),
            });
        }
        let mut rows = Rows::default();
        let added = lines.iter().try_for_each(|line| rows.add(line).map(drop));
        match added.and_then(|()| rows.finish()) {
            Err(_) if is_diagram(lines) => Diagram::read(lines).map(Self::Diagram),
            board => board.map(Self::Board),
        }
    }

    /// Its own rules, if it has any.
    pub fn rules(&self) -> Option<Rules> {
        match self {
            Self::Board(_) => None,
            Self::Diagram(diagram) => diagram.stated.rules(),
            Self::Game(game) => Some(game.rules()),
        }
    }

    /// The game under some rules, which must not be other than its own.
    pub fn into_game(self, rules: Rules) -> Result<Game, TextError> {
        match self {
            Self::Board(board) => Ok(Game::new(board, rules)),
            Self::Diagram(diagram) => diagram.game(rules),
            Self::Game(game) if game.rules() == rules => Ok(game),
            Self::Game(game) => Err(TextError::Other(format!(
                "this game has its own rules ({}), not these ({rules})",
                game.rules()
            ))),
        }
    }
}

/// The openings of a file, in order. Each may take [`MAX_BYTES`](super::MAX_BYTES).
pub struct OpeningReader<R> {
    lines: Lines<R>,
    count: usize,
    is_done: bool,
}

impl<R: BufRead> OpeningReader<R> {
    /// Starts at the beginning of a stream.
    pub fn new(text: R) -> Self {
        Self { lines: Lines::new(text), count: 0, is_done: false }
    }

    /// The lines up to the next divider, from the first that is not blank.
    fn section(&mut self) -> Result<Vec<Line>, TextError> {
        let mut section = Vec::new();
        while let Some(line) = self.lines.next_line()? {
            let marks = Marks::new(&line);
            if marks.is_divider() {
                return Ok(section);
            }
            section.extend((!marks.marks.is_empty() || !section.is_empty()).then_some(line));
        }
        self.is_done = true;
        Ok(section)
    }

    fn read_next(&mut self) -> Result<Option<Opening>, TextError> {
        while !self.is_done {
            let section = self.section()?;
            let Some(first) = section.first() else { continue };
            let opening = match Opening::read(&section) {
                // An underlined title.
                Err(TextError::Empty) if self.count == 0 => continue,
                Err(error @ (TextError::Empty | TextError::Board(_)))
                    if self.count > 0 || !self.is_done =>
                {
                    let problem = error.to_string();
                    return Err(TextError::At { line: first.number, column: 1, problem });
                }
                other => other?,
            };
            self.count += 1;
            if self.count > MAX_OPENINGS {
                return Err(TextError::Other(format!("a file has at most {MAX_OPENINGS} boards")));
            }
            self.lines.renew_limit();
            return Ok(Some(opening));
        }
        if self.count == 0 { Err(TextError::Empty) } else { Ok(None) }
    }
}

/// There is at least one item, and an error is to be taken as the last.
impl<R: BufRead> Iterator for OpeningReader<R> {
    type Item = Result<Opening, TextError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_next().transpose()
    }
}

/// Reads all of the input as one opening.
pub fn read_one_opening(input: impl Read) -> Result<Opening, TextError> {
    opening_in(decoded(input))
}

fn opening_in(text: impl BufRead) -> Result<Opening, TextError> {
    let mut openings = OpeningReader::new(text);
    let first = openings.read_next()?.ok_or(TextError::Empty)?;
    let several = || TextError::Other("there are several boards, and only one is wanted".into());
    openings.read_next()?.map_or(Ok(first), |_| Err(several()))
}

impl FromStr for Opening {
    type Err = TextError;
    fn from_str(text: &str) -> Result<Self, TextError> {
        opening_in(text.as_bytes())
    }
}
