//! A game as plain data.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use virants_base::text::quoted;

use crate::{Board, Color, Game, Player, Rules};

const HEALTHY: char = '.';

#[derive(Serialize, Deserialize)]
struct StoredGame {
    board: Board,
    rules: Rules,
    // With this, it may be null but not missing.
    #[serde(deserialize_with = "Option::deserialize")]
    start: Option<Start>,
    moves: String,
}

/// Where a game began, if that was not at the board's starts.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Start {
    /// For each row, each cell's mark, or a dot.
    owners: Vec<String>,
    to_move: Player,
}

impl Start {
    /// That of a game, if it has one.
    pub fn of(game: &Game) -> Option<Self> {
        if game.began_at_starts() {
            return None;
        }
        let start = game.at(0).expect("every game has a start");
        let mark = |cell| start.owner(cell).map_or(HEALTHY, Player::mark);
        let row = |row| (0..game.board().cols()).map(|col| mark((row, col))).collect();
        Some(Self { owners: (0..game.board().rows()).map(row).collect(), to_move: start.to_move() })
    }

    /// The game that stored fields describe.
    pub fn replay(
        start: Option<&Self>,
        board: Board,
        rules: Rules,
        moves: &str,
    ) -> Result<Game, String> {
        let moves = Color::parse_moves(moves).map_err(|error| error.to_string())?;
        let game = match start {
            None => Game::new(board, rules),
            Some(start) => start.game(board, rules)?,
        };
        game.with_moves(&moves).map_err(|error| error.to_string())
    }

    fn game(&self, board: Board, rules: Rules) -> Result<Game, String> {
        let player_of = |mark: char| Player::BOTH.into_iter().find(|player| player.mark() == mark);
        let is_mark = |mark: char| mark == HEALTHY || player_of(mark).is_some();
        let fits = |row: &&String| row.len() == board.cols() && row.chars().all(is_mark);
        if self.owners.len() != board.rows() {
            return Err(format!("there are {} rows of owners", self.owners.len()));
        } else if let Some(row) = self.owners.iter().find(|row| !fits(row)) {
            return Err(format!("{} is no row of owners for this board", quoted(row)));
        }
        let owner = |(row, col): (usize, usize)| player_of(self.owners[row].as_bytes()[col].into());
        Game::from_owners(board, rules, owner, self.to_move).map_err(|error| error.to_string())
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = StoredGame {
            board: self.board().clone(),
            rules: self.rules(),
            start: Start::of(self),
            moves: Color::moves_text(self.moves()),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredGame { board, rules, start, moves } = StoredGame::deserialize(deserializer)?;
        Start::replay(start.as_ref(), board, rules, &moves).map_err(D::Error::custom)
    }
}
