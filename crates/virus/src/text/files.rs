//! Reading boards and positions from files. For all of these, `-` is standard input.

use std::path::Path;

use virants_base::{Cancel, Error, Input, decoded};

use super::openings::OpeningReader;
use super::{Opening, TextError};
use crate::{Game, Rules};

/// A file that holds no board or position.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {problem}")]
pub struct BoardFileError {
    file: String,
    problem: TextError,
}

/// For `map_err`: adds the file's name.
pub fn text_error(path: &Path) -> impl Fn(TextError) -> Error {
    move |error| match error {
        TextError::Io(error) => Error::io(path)(error),
        problem => {
            let is_stdin = path == Path::new("-");
            let file = if is_stdin { "standard input".into() } else { path.display().to_string() };
            Error::other(BoardFileError { file, problem })
        }
    }
}

/// All that a file has.
pub fn load_openings(path: &Path, cancel: &Cancel) -> Result<Vec<Opening>, Error> {
    let text = decoded(Input::open_or_stdin(path, cancel)?);
    OpeningReader::new(text).collect::<Result<_, _>>().map_err(text_error(path))
}

/// All that a file has, as games. `rules` chooses theirs, given those of a saved game among them.
pub fn load_games(
    path: &Path,
    rules: impl FnOnce(Option<Rules>) -> Result<Rules, Error>,
    cancel: &Cancel,
) -> Result<Vec<Game>, Error> {
    let openings = load_openings(path, cancel)?;
    let rules = rules(openings.iter().find_map(Opening::rules))?;
    let count = openings.len();
    let into_game = |(number, opening): (usize, Opening)| {
        opening.into_game(rules).map_err(|error| match count {
            1 => error,
            _ => TextError::Other(format!("position {number}, counting from 0: {error}")),
        })
    };
    openings
        .into_iter()
        .enumerate()
        .map(into_game)
        .collect::<Result<_, _>>()
        .map_err(text_error(path))
}
