//! Boards and positions as text, as people really save it.

mod diagram;
mod game_file;
mod lines;
mod marks;
mod openings;
mod rows;
mod score;
mod shown;

use std::io::BufRead;
use std::str::FromStr;

pub use game_file::game_file;
pub use lines::{Line, Lines, MAX_BYTES};
pub use openings::{DIVIDER, MAX_OPENINGS, Opening, OpeningReader, read_one_opening};
use rows::{Rows, Seen};
pub use shown::{is_obeyed, message, printable, quoted, shortened};

use crate::{Board, BoardError, GameError, Player};

/// Text that holds no board or position.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum TextError {
    #[error("line {line}, column {column}: {problem}")]
    At { line: usize, column: usize, problem: String },
    #[error("there is no board here: expected rows of the digits 0-5")]
    Empty,
    #[error("the input is over 1 MiB, far too long for a board")]
    TooLong,
    #[error("the input ended before the seat, a line with 0 or 1 below the board")]
    NoSeat,
    #[error("{0}")]
    Other(String),
    #[error(transparent)]
    Game(#[from] GameError),
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Reads all of the input as one board.
pub fn read_board(input: impl BufRead) -> Result<Board, TextError> {
    let (mut lines, mut rows) = (Lines::new(input), Rows::default());
    while let Some(line) = lines.next_line()? {
        rows.add(&line)?;
    }
    rows.finish()
}

/// Reads a board and the seat below it, and nothing further.
pub fn read_board_and_seat(lines: &mut Lines<impl BufRead>) -> Result<(Board, Player), TextError> {
    let mut rows = Rows::default();
    while let Some(line) = lines.next_line()? {
        if let Seen::Seat(seat) = rows.add(&line)? {
            return Ok((rows.finish()?, seat));
        }
    }
    rows.finish().and(Err(TextError::NoSeat))
}

impl FromStr for Board {
    type Err = TextError;
    fn from_str(text: &str) -> Result<Self, TextError> {
        read_board(text.as_bytes())
    }
}

/// In JSON a board is the list of its rows.
impl serde::Serialize for Board {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let mut rows = serializer.serialize_seq(Some(self.rows()))?;
        for row in 0..self.rows() {
            rows.serialize_element(self.line(row, &mut [0; Self::MAX_COLS]))?;
        }
        rows.end()
    }
}

impl<'de> serde::Deserialize<'de> for Board {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rows = Vec::<String>::deserialize(deserializer)?;
        rows.join("\n").parse().map_err(serde::de::Error::custom)
    }
}
