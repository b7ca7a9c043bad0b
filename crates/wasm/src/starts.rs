//! Where a game on the board comes from: pasted text, or a new board.

use serde_json::json;
use virants_virus::text::{Lines, Opening, parse_move, read_board_and_seat};
use virants_virus::{Board, Color, FAIR_SEEDS, Game, Rules};

use crate::Answer;
use crate::rivals::INPUT;

/// A bare board states no rules, so it gets those of the game that it replaces.
pub(crate) fn read(text: &str, rules: Rules) -> Answer {
    let game = match text.parse::<Opening>() {
        Ok(Opening::Board(board)) => Game::new(board, rules),
        Ok(opening) => {
            let own = opening.rules().unwrap_or_default();
            opening.into_game(own)?
        }
        Err(error) => return read_input(text, rules).ok_or(error.into()),
    };
    Ok(json!({"game": game, "rival": null, "seat": 0}))
}

/// A program's input has only its opponent's moves. So they become a rival, and the user plays the program's.
fn read_input(text: &str, rules: Rules) -> Option<serde_json::Value> {
    let mut lines = Lines::new(text.as_bytes());
    let (board, seat) = read_board_and_seat(&mut lines).ok()?;
    let mut moves = Vec::new();
    while let Some(line) = lines.next_line().ok()? {
        if !line.text.trim().is_empty() {
            moves.push(parse_move(&line.text)?);
        }
    }
    let rival = format!("{INPUT}{}", Color::moves_text(&moves));
    Some(json!({"game": Game::new(board, rules), "rival": rival, "seat": seat.index()}))
}

/// The fair boards are draws only under the default rules, so they come with those.
pub(crate) fn deal(is_fair: bool, seed: u64, rules: Rules) -> Answer {
    let (seed, rules) = match is_fair {
        true => (FAIR_SEEDS[(seed % FAIR_SEEDS.len() as u64) as usize], Rules::default()),
        false => (seed, rules),
    };
    Ok(json!(Game::new(Board::random(seed, 16, 20)?, rules)))
}
