//! A game as plain data.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Board, Cell, Color, Game, Player, Rules};

#[derive(Serialize, Deserialize)]
struct StoredGame {
    board: Board,
    rules: Rules,
    /// For a game that began in the middle.
    start: Option<Start>,
    moves: String,
}

#[derive(Serialize, Deserialize)]
struct Start {
    owned: [Vec<Cell>; 2],
    second_to_move: bool,
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let start = (!self.began_at_starts()).then(|| self.at(0).expect("every game has a start"));
        let start = start.map(|start| Start {
            owned: Player::BOTH.map(|player| start.owned(player).iter().collect()),
            second_to_move: start.to_move() == Player::Second,
        });
        let moves = Color::moves_text(self.moves());
        StoredGame { board: self.board().clone(), rules: self.rules(), start, moves }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredGame { board, rules, start, moves } = StoredGame::deserialize(deserializer)?;
        let game = match start {
            None => Game::new(board, rules),
            Some(Start { owned, second_to_move }) => {
                let owns = |player: &Player, cell| owned[player.index()].contains(&cell);
                let owner = |cell| Player::BOTH.into_iter().find(|player| owns(player, cell));
                let to_move = Player::BOTH[usize::from(second_to_move)];
                Game::from_owners(board, rules, owner, to_move).map_err(D::Error::custom)?
            }
        };
        let moves = Color::parse_moves(&moves).map_err(D::Error::custom)?;
        game.with_moves(&moves).map_err(D::Error::custom)
    }
}
