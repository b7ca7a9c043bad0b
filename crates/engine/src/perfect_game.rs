//! A game in which neither side gives up a cell.

use virants_virus::{Color, Game};

use crate::belief::Hint;
use crate::clock::Clock;
use crate::each_move::careful_guess;
use crate::{Aim, Analyst, Bounds, EngineError, Limit, Resources, Watcher};

/// Plays a game to its end, with a move that is proved best at each turn. The limit is for all.
pub fn perfect_game(
    game: &Game,
    limit: Option<Limit>,
    resources: Resources,
    watcher: Watcher,
) -> Result<Game, EngineError> {
    let mut clock = Clock::limited(limit, resources.threads, watcher);
    let mut analyst = Analyst::new(resources);
    let mut game = game.clone();
    analyst.turn_to(&game)?;
    let mut lead = None;
    while !game.is_over() {
        let player = game.to_move();
        // Once the lead is known, only the mover's way to it is left to find, and it mostly has one.
        let (aim, hint) = match lead {
            None => (Aim::Margin, Hint::lead(careful_guess(&game, &mut clock).lead)),
            Some(lead) => (Aim::floor(player, player.view(lead)), Hint::lead(lead.into())),
        };
        let known = analyst.study(&game, &mut clock, |solver, known, clock| {
            solver.narrow(&game, aim, hint, known, clock)
        })?;
        let bounds = Bounds::of(&known);
        if !aim.is_met_by(bounds) {
            return Err(EngineError::LimitRanOut(game.moves().len()));
        }
        let lead = *lead.get_or_insert(bounds.low);
        assert_eq!(known.floors[player], player.view(lead), "a proved move keeps the lead");
        let largest = Color::ALL.into_iter().max_by_key(|color| game.gains()[color.index()]);
        game = game.after(known.choose(player, largest.expect("there are colors")));
    }
    Ok(game)
}
