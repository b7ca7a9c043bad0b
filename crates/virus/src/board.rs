use std::fmt;

use crate::{ByPlayer, Cell, Cells, Color, FAIR_SEEDS, Player, Random};

/// The colors of the cells, and the two starts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    colored: [Cells; 5],
    starts: ByPlayer<(u8, u8)>,
    rows: u8,
    cols: u8,
}

/// Digits that make no board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum BoardError {
    #[error("a board has 2-16 rows and 2-32 columns, not {rows} x {cols}")]
    Size { rows: i64, cols: i64 },
    #[error("cell {cell:?} is {value}, but a cell is a color from 1 to 5, or 0 for a start")]
    Digit { cell: Cell, value: i64 },
    #[error("a board has exactly two zeros, the players' starts, but this one has {0}")]
    Zeros(usize),
    #[error("cell ({row}, {col}) is outside the {rows} x {cols} board")]
    Outside { row: i64, col: i64, rows: usize, cols: usize },
    #[error("cell {0:?} is a start, which has no color")]
    Start(Cell),
    #[error("the fair boards are numbered from 0 to {last}, not {0}", last = FAIR_SEEDS.len() - 1)]
    NotFair(i64),
}

impl Board {
    /// The rows and columns of the original game.
    pub const STANDARD_SIZE: (usize, usize) = (16, 20);
    /// The most rows that fit a cell set.
    pub const MAX_ROWS: usize = 16;
    /// The most columns that fit a cell set.
    pub const MAX_COLS: usize = 32;

    /// Checks a size.
    pub fn size(rows: i64, cols: i64) -> Result<(usize, usize), BoardError> {
        if (2..=Self::MAX_ROWS as i64).contains(&rows)
            && (2..=Self::MAX_COLS as i64).contains(&cols)
        {
            Ok((rows as usize, cols as usize))
        } else {
            Err(BoardError::Size { rows, cols })
        }
    }

    /// The board whose digits `digit` gives.
    pub fn from_digits(
        rows: usize,
        cols: usize,
        digit: impl Fn(Cell) -> i64,
    ) -> Result<Self, BoardError> {
        Self::size(rows as i64, cols as i64)?;
        let mut colored = [Cells::NONE; 5];
        let mut zeros = Vec::new();
        for cell in grid(rows, cols) {
            match digit(cell) {
                0 => zeros.push((cell.0 as u8, cell.1 as u8)),
                value @ 1..=5 => colored[value as usize - 1].insert(cell),
                value => return Err(BoardError::Digit { cell, value }),
            }
        }
        // The first player has the left start, or the lower one in a shared column.
        zeros.sort_by_key(|&(row, col)| (col, std::cmp::Reverse(row)));
        let starts = zeros[..].try_into().map_err(|_| BoardError::Zeros(zeros.len()))?;
        Ok(Self { colored, starts: ByPlayer(starts), rows: rows as u8, cols: cols as u8 })
    }

    /// The random board of a seed, with the starts at the bottom left and top right.
    pub fn random(seed: u64, rows: usize, cols: usize) -> Result<Self, BoardError> {
        Self::size(rows as i64, cols as i64)?;
        let mut random = Random::new(seed);
        let mut colored = [Cells::NONE; 5];
        for row in 0..rows {
            for col in 0..cols {
                colored[random.below(5)].insert((row, col));
            }
        }
        let corners = Cells::only((rows - 1, 0)) | Cells::only((0, cols - 1));
        let (rows, cols) = (rows as u8, cols as u8);
        let starts = ByPlayer([(rows - 1, 0), (0, cols - 1)]);
        Ok(Self { colored: colored.map(|cells| cells - corners), starts, rows, cols })
    }

    /// One of the boards that are proved draws under the default rules.
    pub fn fair(number: i64) -> Result<Self, BoardError> {
        let seed = usize::try_from(number).ok().and_then(|number| FAIR_SEEDS.get(number));
        let (rows, cols) = Self::STANDARD_SIZE;
        Self::random(*seed.ok_or(BoardError::NotFair(number))?, rows, cols)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows.into()
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols.into()
    }

    /// The number of cells.
    pub fn area(&self) -> usize {
        self.rows() * self.cols()
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        grid(self.rows(), self.cols())
    }

    /// Checks that a cell is on the board.
    pub fn cell(&self, row: i64, col: i64) -> Result<Cell, BoardError> {
        let (rows, cols) = (self.rows(), self.cols());
        if (0..rows as i64).contains(&row) && (0..cols as i64).contains(&col) {
            Ok((row as usize, col as usize))
        } else {
            Err(BoardError::Outside { row, col, rows, cols })
        }
    }

    /// Where a player starts.
    pub fn start(&self, player: Player) -> Cell {
        let (row, col) = self.starts[player];
        (row.into(), col.into())
    }

    /// The cells of each color.
    #[inline(always)]
    pub fn colored(&self) -> &[Cells; 5] {
        &self.colored
    }

    /// A cell's color; a start has none.
    pub fn color(&self, cell: Cell) -> Option<Color> {
        Color::ALL.into_iter().find(|color| self.colored[color.index()].contains(cell))
    }

    /// A cell's digit in the board's text.
    pub fn digit(&self, cell: Cell) -> u8 {
        self.color(cell).map_or(0, Color::digit)
    }

    /// A copy with one cell repainted.
    pub fn with_color(&self, cell: Cell, color: Color) -> Result<Self, BoardError> {
        let old = self.color(cell).ok_or(BoardError::Start(cell))?;
        let mut board = self.clone();
        board.colored[old.index()] = self.colored[old.index()] - Cells::only(cell);
        board.colored[color.index()].insert(cell);
        Ok(board)
    }

    /// The rows, as digits.
    pub fn lines(&self) -> Vec<String> {
        (0..self.rows()).map(|row| self.line(row, &mut [0; Self::MAX_COLS]).to_owned()).collect()
    }

    /// One row's digits, written into a buffer.
    pub(crate) fn line<'a>(&self, row: usize, buffer: &'a mut [u8; Self::MAX_COLS]) -> &'a str {
        let [red, green, blue, yellow, lilac] = self.colored.each_ref().map(|cells| cells.0[row]);
        let [ones, twos, fours] = [red | blue | lilac, green | blue, yellow | lilac];
        for (col, digit) in buffer.iter_mut().enumerate() {
            *digit =
                b'0' + ((ones >> col & 1) + 2 * (twos >> col & 1) + 4 * (fours >> col & 1)) as u8;
        }
        std::str::from_utf8(&buffer[..self.cols()]).expect("digits are ASCII")
    }
}

pub(crate) fn grid(rows: usize, cols: usize) -> impl Iterator<Item = Cell> {
    (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)))
}

/// Its text: a line of digits for each row.
impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines().iter().try_for_each(|line| writeln!(out, "{line}"))
    }
}
