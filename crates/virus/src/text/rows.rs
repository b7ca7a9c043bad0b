use super::marks::{LABELS_OR_COLORS, Marks, counts_from_one};
use super::{Line, TextError};
use crate::{Board, Player};

/// What a line turned out to be.
pub(super) enum Seen {
    Other,
    Seat(Player),
}

/// Gathers a board line by line, and reports damage as soon as it can be seen.
#[derive(Default)]
pub(super) struct Rows {
    /// Lines above the first clean row. Its width decides whether they were damaged rows.
    titles: Vec<Marks>,
    rows: Vec<Vec<u8>>,
    first_line: usize,
    zeros: usize,
    seat_seen: bool,
    /// How many rows have a separator after their first digit, and how many of those have no other.
    first_apart: usize,
    only_first_apart: usize,
}

impl Rows {
    pub fn add(&mut self, line: &Line) -> Result<Seen, TextError> {
        let line = Marks::new(line);
        let Some(&(column, mark)) = line.marks.first() else { return Ok(Seen::Other) };
        if line.is_divider() && !self.rows.is_empty() {
            return Err(line.error(column, "this file has several boards, and only one is wanted"));
        } else if self.seat_seen {
            return Err(line.error(column, "more text after the board and its seat: two boards?"));
        }
        if self.rows.is_empty() {
            if line.digits() < line.marks.len() {
                self.titles.push(line);
                return Ok(Seen::Other);
            }
            self.check_titles(line.marks.len())?;
            self.first_line = line.line;
        } else if line.marks.len() == 1 && self.rows.len() > 1 {
            self.seat_seen = true;
            return match mark {
                '0' => Ok(Seen::Seat(Player::First)),
                '1' => Ok(Seen::Seat(Player::Second)),
                _ => Err(line.error(column, format!("the seat must be 0 or 1, not {mark:?}"))),
            };
        }
        self.add_row(&line).map(|()| Seen::Other)
    }

    fn check_titles(&self, width: usize) -> Result<(), TextError> {
        let mut damaged = self.titles.iter().filter(|title| title.resembles_a_row(width));
        damaged.try_for_each(|title| title.row().map(drop))
    }

    fn add_row(&mut self, line: &Marks) -> Result<(), TextError> {
        if self.rows.len() == Board::MAX_ROWS {
            let problem = "after 16 rows only the seat, 0 or 1, may follow: two boards?";
            return Err(line.error(line.marks[0].0, problem));
        }
        let row = line.row()?;
        line.check_width(self.rows.first().map_or(row.len(), Vec::len), self.first_line)?;
        for &(column, _) in line.marks.iter().filter(|mark| mark.1 == '0') {
            self.zeros += 1;
            if self.zeros > 2 {
                let problem = "a third zero, but a board has exactly two starts: two boards?";
                return Err(line.error(column, problem));
            }
        }
        self.first_apart += usize::from(line.is_first_apart());
        self.only_first_apart += usize::from(line.is_first_apart() && line.is_rest_together());
        self.rows.push(row);
        Ok(())
    }

    /// A small board's labels are digits from 1 to 5, just as its colors are.
    fn drop_labels(&mut self) -> Result<(), TextError> {
        let rows = self.rows.len();
        if rows < 2 || self.first_apart < rows {
            return Ok(());
        }
        let mark = |digit: &u8| char::from(b'0' + digit);
        let labels_rows =
            self.rows[0].len() > 2 && counts_from_one(self.rows.iter().map(|row| mark(&row[0])));
        let labels_columns = rows > 2 && counts_from_one(self.rows[0].iter().map(mark));
        if labels_rows && self.only_first_apart == rows {
            self.rows.iter_mut().for_each(|row| *row = row.split_off(1));
        } else if labels_rows || labels_columns {
            return Err(TextError::At {
                line: self.first_line,
                column: 1,
                problem: LABELS_OR_COLORS.into(),
            });
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Board, TextError> {
        self.drop_labels()?;
        let Some(first) = self.rows.first() else {
            // With no clean row to compare with, blame the first line that is mostly digits.
            let mut damaged = self.titles.iter().filter(|t| t.resembles_a_row(t.marks.len()));
            return Err(damaged.find_map(|title| title.row().err()).unwrap_or(TextError::Empty));
        };
        let digit = |(row, col): (usize, usize)| self.rows[row][col].into();
        Ok(Board::from_digits(self.rows.len(), first.len(), digit)?)
    }
}
