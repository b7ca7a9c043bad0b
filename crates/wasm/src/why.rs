//! Why one move is worse than another: the cells that change sides.

use serde_json::{Value, json};
use virants_engine::{Aim, Analyst, EngineError, Watcher};
use virants_virus::{Cells, Color, Game, Player};

use crate::position::{Names, cell_count, places};

/// Plays a move and the best one out perfectly. If it is interrupted, another call goes on.
pub(crate) fn compare(
    analyst: &mut Analyst,
    game: &Game,
    worse: Color,
    names: &Names,
    watcher: Watcher,
) -> Result<Value, EngineError> {
    let mover = game.to_move();
    let values = analyst.solve_moves(game, Aim::Margin, None, watcher)?;
    let better = values.best;
    if values.after[worse.index()] == values.bounds {
        return Ok(
            json!({"cells": [[], []], "text": format!("No move here is better than {worse}.")}),
        );
    }
    let worse_end = analyst.perfect_game(&game.after(worse), None, watcher)?;
    let better_end = analyst.perfect_game(&game.after(better), None, watcher)?;
    let lost = changed_to(!mover, &better_end, &worse_end);
    let gained = changed_to(mover, &better_end, &worse_end);
    let offset = match gained.len() {
        0 => String::new(),
        count => format!(", and {} to {}", cell_count(count), names.of(mover)),
    };
    let text = format!(
        "After {worse} in place of {better}, best play ends with {} changing to {}{}. \
         Discs show their new owners. Other lines of best play may trade other cells.",
        cell_count(lost.len()),
        names.of(!mover),
        offset,
    );
    let mut by_seat = [places(game, gained), places(game, lost)];
    by_seat.rotate_left(mover.index());
    Ok(json!({"cells": by_seat, "text": text}))
}

/// The cells that count for a player in the second ending, and not in the first.
fn changed_to(player: Player, first: &Game, second: &Game) -> Cells {
    let scored = |end: &Game| match end.heir() == Some(player) {
        true => end.owned(player) | end.healthy(),
        false => end.owned(player),
    };
    scored(second) - scored(first)
}
