//! What separates the cells of a line, and what is left.

use super::{Line, TextError};
use crate::Board;

/// The characters of a line that are not separators, each with its column.
pub(super) struct Marks {
    pub line: usize,
    pub marks: Vec<(usize, char)>,
    /// The column of a spreadsheet cell left empty between two full ones.
    gap: Option<usize>,
}

pub(super) const LABELS_OR_COLORS: &str = "the numbers from here count up from 1, and may be labels \
    or colors: remove the labels, or write the cells with nothing between them";

/// Whether some marks are 1, 2, 3 and so on, as labels are.
pub(super) fn counts_from_one(marks: impl Iterator<Item = char>) -> bool {
    marks.zip('1'..).all(|(mark, label)| mark == label)
}

fn is_space(c: char) -> bool {
    // Zero-width spaces come with pasted text, and Ctrl-Z ends a DOS file.
    c.is_whitespace() || matches!(c, '"' | '\u{200b}' | '\u{2060}' | '\u{1a}')
}

impl Marks {
    pub fn new(line: &Line) -> Self {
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

    pub fn error(&self, column: usize, problem: impl Into<String>) -> TextError {
        TextError::At { line: self.line, column, problem: problem.into() }
    }

    /// Whether it is the line of dashes between two boards.
    pub fn is_divider(&self) -> bool {
        self.marks.len() >= 3 && self.marks.iter().all(|&(_, c)| c == '-')
    }

    /// Refuses a row that is not as long as the first one, which is on line `first`.
    pub fn check_width(&self, width: usize, first: usize) -> Result<(), TextError> {
        if let Some(&(column, _)) = self.marks.get(Board::MAX_COLS) {
            return Err(self.error(column, "a row has at most 32 cells"));
        }
        let cells = self.marks.len();
        if cells == width {
            return Ok(());
        }
        let column = self.marks.get(width).map_or(self.marks[cells - 1].0 + 1, |mark| mark.0);
        Err(self.error(column, format!("this row has {cells} cells, but line {first} has {width}")))
    }

    /// Whether a separator follows the first mark.
    pub fn is_first_apart(&self) -> bool {
        matches!(self.marks[..], [(first, _), (second, _), ..] if second > first + 1)
    }

    /// Whether the marks after the first have no separator between them.
    pub fn is_rest_together(&self) -> bool {
        self.marks[1..].windows(2).all(|two| two[1].0 == two[0].0 + 1)
    }

    pub fn check_no_gap(&self) -> Result<(), TextError> {
        self.gap.map_or(Ok(()), |column| Err(self.error(column, "this cell is empty")))
    }

    pub fn digits(&self) -> usize {
        self.marks.iter().filter(|(_, c)| c.is_ascii_digit()).count()
    }

    /// A title may hold a number or a date, but not most of a row's digits and little else.
    pub fn resembles_a_row(&self, width: usize) -> bool {
        let (digits, all) = (self.digits(), self.marks.len());
        2 * digits >= width && (3 * digits >= 2 * all || all == width && 2 * digits >= all)
    }

    pub fn row(&self) -> Result<Vec<u8>, TextError> {
        let cell = |&(column, c): &(usize, char)| match c {
            '0'..='5' => Ok(c as u8 - b'0'),
            '6'..='9' => Err(self.error(column, format!("{c} is above 5, the last color"))),
            _ => Err(self.error(column, format!("{c:?} is not a digit from 0 to 5"))),
        };
        let row = self.marks.iter().map(cell).collect::<Result<_, _>>()?;
        self.check_no_gap().map(|()| row)
    }
}
