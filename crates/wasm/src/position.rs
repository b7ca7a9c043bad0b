//! A position, as the board draws it. A cell is known by its place in reading order.

use serde::Deserialize;
use serde_json::{Value, json};
use virants_virus::text::{diagram, name_by_seat};
use virants_virus::{Cell, Cells, Color, Ending, Game, Player};

/// By seat. One may be "you", so no sentence gives a name a verb that would have to agree with it.
#[derive(Clone, PartialEq, Deserialize)]
pub(crate) struct Names([String; 2]);

impl Names {
    pub fn of(&self, player: Player) -> String {
        name_by_seat(&self.0, player)
    }
}

pub(crate) fn cell_count(count: usize) -> String {
    format!("{count} {}", if count == 1 { "cell" } else { "cells" })
}

pub(crate) fn places(game: &Game, cells: Cells) -> Vec<usize> {
    cells.iter().map(|(row, col)| row * game.board().cols() + col).collect()
}

pub(crate) fn describe(game: &Game, names: &Names) -> Value {
    let board = game.board();
    let digit = |cell: Cell| char::from(b'0' + board.digit(cell));
    let owner = |cell: Cell| game.owner(cell).map_or('.', Player::mark);
    let color = |color: Color| {
        let taken = if game.is_over() { Cells::NONE } else { game.capture(color) };
        json!({"name": color.name(), "takes": places(game, taken)})
    };
    json!({
        "shifted": Vec::from_iter((0..board.rows()).map(|row| game.rules().layout.shifts(row))),
        "digits": String::from_iter(board.cells().map(digit)),
        "owners": String::from_iter(board.cells().map(owner)),
        "lastTaken": places(game, game.last_capture()),
        "heir": game.heir().map(Player::index),
        "colors": Color::ALL.map(color),
        "names": Player::BOTH.map(|player| names.of(player)),
        "scores": game.outcome().map_or(game.counts(), |outcome| outcome.scores).0,
        "mover": game.to_move().index(),
        "ending": ending(game, names),
        "diagram": diagram(game, &|_, text| text),
        "rules": game.rules().to_string(),
    })
}

/// Who won a game that is over, and why it ended.
pub(crate) fn ending(game: &Game, names: &Names) -> Option<String> {
    let outcome = game.outcome()?;
    let scores = outcome.scores;
    let result = match outcome.winner() {
        Some(winner) => {
            format!("A win for {}, {} : {}.", names.of(winner), scores[winner], scores[!winner])
        }
        None => format!("A draw, {} : {}.", scores[Player::First], scores[Player::Second]),
    };
    let reason = match (game.heir(), outcome.ending) {
        (Some(heir), _) => format!(
            "With {} blocked, {} got the rest: {}.",
            names.of(!heir),
            names.of(heir),
            cell_count(game.healthy().len())
        ),
        (None, Ending::MoveLimit) => "The moves ran out.".into(),
        (None, _) => "The board is full.".into(),
    };
    Some(format!("{result} {reason}"))
}
