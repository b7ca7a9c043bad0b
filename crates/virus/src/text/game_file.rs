//! A saved game: its board, rules and moves, as JSON.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Line, TextError};
use crate::{Board, Game};

/// The `format` of a saved game.
pub const GAME_FORMAT: &str = "virants game";
const VERSION: u64 = 1;

/// The text of a game's file.
pub fn game_file(game: &Game) -> String {
    #[derive(Serialize)]
    struct File<'a> {
        format: &'a str,
        version: u64,
        #[serde(flatten)]
        game: &'a Game,
    }
    let file = File { format: GAME_FORMAT, version: VERSION, game };
    serde_json::to_string_pretty(&file).expect("a game is plain data") + "\n"
}

/// Whether these lines begin as a JSON object does.
pub(super) fn is_json(lines: &[Line]) -> bool {
    let mut characters = lines.iter().flat_map(|line| line.text.chars());
    let mut next = || characters.find(|c| !c.is_whitespace());
    [next(), next()] == [Some('{'), Some('"')]
}

pub(super) enum Stored {
    /// As `virants board --json` prints it.
    Board(Board),
    Game(Game),
}

pub(super) fn read(lines: &[Line]) -> Result<Stored, TextError> {
    let text: String = lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
    let damaged = |error| TextError::Other(format!("this saved game is damaged: {error}"));
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    let file = values.next().unwrap_or(Ok(Value::Null)).map_err(damaged)?;
    let is_board = file.as_object().is_some_and(|file| file.keys().eq(["board", "seed"]));
    let problem = if values.next().is_some() && (is_board || file["format"] == GAME_FORMAT) {
        "there is more text after the saved game".into()
    } else if is_board {
        return Board::deserialize(&file["board"]).map(Stored::Board).map_err(damaged);
    } else if file["format"] != GAME_FORMAT {
        "this is JSON, but no saved game, such as `game.save` and `virants play --save` write"
            .into()
    } else if file["version"] != VERSION {
        format!("this game has version {}, and this release reads only {VERSION}", file["version"])
    } else {
        return Game::deserialize(file).map(Stored::Game).map_err(damaged);
    };
    Err(TextError::Other(problem))
}
