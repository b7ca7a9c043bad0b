//! Writing a diagram.

use super::StatedRules;
use crate::{Cell, Game, Player};

/// The board with staggered rows, a line with the score, and one with any unusual rules. `paint` may
/// add to each cell's text.
pub fn diagram(game: &Game, paint: &dyn Fn(Cell, String) -> String) -> String {
    let mut text = String::new();
    for row in 0..game.board().rows() {
        let mut line = String::from(if game.rules().layout.shifts(row) { " " } else { "" });
        for cell in (0..game.board().cols()).map(|col| (row, col)) {
            let digit = char::from(b'0' + game.board().digit(cell));
            line += &paint(cell, format!("{} ", game.owner(cell).map_or(digit, Player::mark)));
        }
        text = text + line.trim_end() + "\n";
    }
    let [first, second] = game.outcome().map_or(game.counts(), |outcome| outcome.scores).0;
    let [x, o] = Player::BOTH.map(Player::mark);
    let rules = StatedRules::of(game).to_string();
    let rules = if rules.is_empty() { rules } else { rules + "\n" };
    format!("{text}{x} {first} : {second} {o}, {}\n{rules}", status(game))
}

/// Whose move it is, or how the game ended.
pub fn status(game: &Game) -> String {
    let side = |player: Player| format!("{} player", player.name());
    match game.outcome().map(|outcome| (outcome.winner(), outcome.ending.name())) {
        None => format!("{} to move", side(game.to_move())),
        Some((Some(winner), ending)) => format!("{} wins ({ending})", side(winner)),
        Some((None, ending)) => format!("a draw ({ending})"),
    }
}

/// A player's name as it is shown. A bot that plays itself is told apart by its seat.
pub fn name_by_seat(names: &[impl AsRef<str>; 2], player: Player) -> String {
    let name = virants_base::text::shown_name(names[player.index()].as_ref());
    if names[0].as_ref() == names[1].as_ref() {
        format!("{name} ({})", player.name())
    } else {
        name
    }
}
