//! Reading boards and positions from files. For all of these, `-` is standard input.

use std::io::BufReader;
use std::path::Path;

use virants_jobs::{Cancel, Input, JobError, memory};
use virants_virus::text::{Opening, OpeningReader, TextError, read_one_opening};
use virants_virus::{Game, Rules};

/// For `map_err`: adds the file's name.
pub fn text_error(path: &Path) -> impl Fn(TextError) -> JobError {
    move |error| match error {
        TextError::Io(error) => JobError::io(path)(error),
        other => JobError::Board { path: path.to_owned(), problem: other.to_string() },
    }
}

/// The one board or position of a file.
pub fn load_opening(path: &Path, cancel: &Cancel) -> Result<Opening, JobError> {
    let input = BufReader::new(Input::open_or_stdin(path, cancel)?);
    read_one_opening(input).map_err(text_error(path))
}

/// All that a file has.
pub fn load_openings(path: &Path, cancel: &Cancel) -> Result<Vec<Opening>, JobError> {
    let mut openings = Vec::new();
    for opening in OpeningReader::new(BufReader::new(Input::open_or_stdin(path, cancel)?)) {
        memory::claim_for::<Game>(2, "so many boards")?;
        memory::push(&mut openings, opening.map_err(text_error(path))?, "so many boards")?;
    }
    Ok(openings)
}

/// All that a file has, as games. `rules` chooses theirs, given those of a saved game among them.
pub fn load_games(
    path: &Path,
    rules: impl FnOnce(Option<Rules>) -> Result<Rules, JobError>,
    cancel: &Cancel,
) -> Result<Vec<Game>, JobError> {
    let openings = load_openings(path, cancel)?;
    let rules = rules(openings.iter().find_map(Opening::rules))?;
    let count = openings.len();
    memory::claim_for::<Game>(3 * count, "so many boards")?;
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
