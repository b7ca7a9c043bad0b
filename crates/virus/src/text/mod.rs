//! Boards and positions as text, as people really save it.

mod board;
mod diagram;
mod error;
#[cfg(not(target_family = "wasm"))]
mod files;
mod game_file;
mod lines;
mod marks;
mod openings;
mod printing;
mod rows;
mod score;
mod stated;

pub use board::{parse_move, read_board, read_board_and_seat};
pub use error::TextError;
#[cfg(not(target_family = "wasm"))]
pub use files::{BoardFileError, load_games, load_openings, text_error};
pub use game_file::{GAME_FORMAT, game_file};
pub use lines::{Line, Lines, MAX_BYTES};
pub use openings::{DIVIDER, MAX_OPENINGS, Opening, OpeningReader, read_one_opening};
pub use printing::{diagram, name_by_seat, status};
pub use stated::StatedRules;
