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
}

/// The characters of a line that are not separators, each with its column.
struct Marks {
    line: usize,
    marks: Vec<(usize, char)>,
    /// The column of a spreadsheet cell left empty between two full ones.
    gap: Option<usize>,
}

fn is_space(c: char) -> bool {
    // Zero-width spaces come with pasted text, and Ctrl-Z ends a DOS file.
    c.is_whitespace() || matches!(c, '"' | '\u{200b}' | '\u{2060}' | '\u{1a}')
}

impl Marks {
    fn new(line: &Line) -> Self {
        let (mut marks, mut gap, mut delimiters) = (Vec::new(), None, 0);
        for (column, c) in (1..).zip(line.text.chars()) {
            if c == ',' || c == ';' {
                delimiters += 1;
            } else if !is_space(c) {
                if delimiters > 1 && !marks.is_empty() {
                    gap.get_or_insert(column - 1);
                }
                delimiters = 0;
                marks.push((column, c));
            }
        }
        Self { line: line.number, marks, gap }
    }

    fn error(&self, column: usize, problem: impl Into<String>) -> TextError {
        TextError::At { line: self.line, column, problem: problem.into() }
    }

    fn digits(&self) -> usize {
        self.marks.iter().filter(|(_, c)| c.is_ascii_digit()).count()
    }

    /// A title may hold a number or a date, but not most of a row's digits and little else.
    fn resembles_a_row(&self, width: usize) -> bool {
        let (digits, all) = (self.digits(), self.marks.len());
        2 * digits >= width && (3 * digits >= 2 * all || all == width && 2 * digits >= all)
    }

    fn row(&self) -> Result<Vec<u8>, TextError> {
        let cell = |&(column, c): &(usize, char)| match c {
            '0'..='5' => Ok(c as u8 - b'0'),
            '6'..='9' => Err(self.error(column, format!("{c} is above 5, the last color"))),
            _ => Err(self.error(column, format!("{c:?} is not a digit from 0 to 5"))),
        };
        let row = self.marks.iter().map(cell).collect::<Result<_, _>>()?;
        self.gap.map_or(Ok(row), |column| Err(self.error(column, "this cell is empty")))
    }
}

impl Rows {
    pub fn add(&mut self, line: &Line) -> Result<Seen, TextError> {
        let line = Marks::new(line);
        let Some(&(column, mark)) = line.marks.first() else { return Ok(Seen::Other) };
        if self.seat_seen {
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
        let (start, end) = (line.marks[0].0, line.marks[line.marks.len() - 1].0);
        if self.rows.len() == Board::MAX_ROWS {
            let problem = "after 16 rows only the seat, 0 or 1, may follow: two boards?";
            return Err(line.error(start, problem));
        }
        let row = line.row()?;
        if let Some(&(column, _)) = line.marks.get(Board::MAX_COLS) {
            return Err(line.error(column, "a row has at most 32 cells"));
        }
        let width = self.rows.first().map_or(row.len(), Vec::len);
        if row.len() != width {
            let column = line.marks.get(width).map_or(end + 1, |mark| mark.0);
            let (cells, first) = (row.len(), self.first_line);
            let problem = format!("this row has {cells} cells, but line {first} has {width}");
            return Err(line.error(column, problem));
        }
        for &(column, _) in line.marks.iter().filter(|mark| mark.1 == '0') {
            self.zeros += 1;
            if self.zeros > 2 {
                let problem = "a third zero, but a board has exactly two starts: two boards?";
                return Err(line.error(column, problem));
            }
        }
        self.rows.push(row);
        Ok(())
    }

    pub fn finish(self) -> Result<Board, TextError> {
        let Some(first) = self.rows.first() else {
            // With no clean row to compare with, blame the first line that is mostly digits.
            let mut damaged = self.titles.iter().filter(|t| t.resembles_a_row(t.marks.len()));
            return Err(damaged.find_map(|title| title.row().err()).unwrap_or(TextError::Empty));
        };
        let digit = |(row, col): (usize, usize)| self.rows[row][col].into();
        Ok(Board::from_digits(self.rows.len(), first.len(), digit)?)
    }
}
