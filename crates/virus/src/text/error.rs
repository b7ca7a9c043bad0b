use crate::{BoardError, GameError};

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
