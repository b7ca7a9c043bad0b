//! A board alone, as the protocol and JSON have it.

use std::io::{BufRead, Read};
use std::str::FromStr;

use virants_base::decoded;

use super::rows::{Rows, Seen};
use super::{Lines, TextError};
use crate::{Board, Player};

/// Reads all of the input as one board.
pub fn read_board(input: impl Read) -> Result<Board, TextError> {
    board_in(decoded(input))
}

fn board_in(text: impl BufRead) -> Result<Board, TextError> {
    let mut lines = Lines::new(text);
    let mut rows = Rows::default();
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
        board_in(text.as_bytes())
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

/// Reads a move of the protocol: one digit, with any spaces around it.
pub fn parse_move(line: &str) -> Option<crate::Color> {
    Some(line.trim()).filter(|text| text.len() == 1)?.parse().ok()
}
