//! A game in which neither side gives up a cell.

use virants_virus::Game;

use crate::belief::Hint;
use crate::clock::{Clock, Stopped};
use crate::each_move::careful_guess;
use crate::lookahead::guess;
use crate::solve::GUESS_NODES;
use crate::solver::{Keep, Known, Solver};
use crate::{Aim, Bounds, EngineError, Limit, Resources, Watcher};

/// Plays a game to its end, with a move that is proved best at each turn. The limit is for all.
pub fn perfect_game(
    game: &Game,
    limit: Option<Limit>,
    resources: Resources,
    watcher: Watcher,
) -> Result<Game, EngineError> {
    let mut clock = Clock::limited(limit, resources.threads, watcher);
    let mut solver = Solver::new(game, resources, Keep::Nothing)?;
    let mut game = game.clone();
    let played = play_out(&mut game, &mut solver, &mut clock);
    clock.finish(())?;
    played.map_err(|Stopped| EngineError::LimitRanOut(game.moves().len()))?;
    Ok(game)
}

fn play_out(game: &mut Game, solver: &mut Solver, clock: &mut Clock) -> Result<(), Stopped> {
    if game.is_over() {
        return Ok(());
    }
    let mut known = Known::new(game);
    let hint = Hint::lead(careful_guess(game, clock));
    solver.narrow(game, Aim::Margin, hint, &mut known, clock)?;
    let lead = Bounds::of(&known).low;
    while !game.is_over() {
        // The lead is known, so only the mover's way to it is left to find.
        let player = game.to_move();
        let goal = player.view(lead);
        let favorite = guess(game, 0.1, GUESS_NODES, clock).best;
        let hint = Hint { lead: lead.into(), favorite: Some(favorite) };
        solver.narrow(game, Aim::floor(player, goal), hint, &mut known, clock)?;
        assert_eq!(known.floors[player], goal, "a proved move keeps the lead");
        *game = game.after(known.plan.map_or(favorite, |plan| plan.choose(favorite)));
        known = Known::new(game);
    }
    Ok(())
}
