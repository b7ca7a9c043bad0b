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
    Analyst::new(resources).perfect_game(game, limit, watcher)
}

impl Analyst {
    /// As [`perfect_game`], with what it knows.
    pub fn perfect_game(
        &mut self,
        game: &Game,
        limit: Option<Limit>,
        watcher: Watcher,
    ) -> Result<Game, EngineError> {
        let mut clock = Clock::limited(limit, self.resources().threads, watcher);
        let mut game = game.clone();
        self.turn_to(&game)?;
        let mut lead = None;
        while !game.is_over() {
            let player = game.to_move();
            // Once the lead is known, only the mover's way to it is left to find, and it mostly has one.
            let aim = lead.map_or(Aim::Margin, |lead| Aim::floor(player, player.view(lead)));
            let known = self.narrow(&game, aim, &mut clock, |_, clock| {
                Hint::lead(lead.map_or_else(|| careful_guess(&game, clock).lead, f64::from))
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
}
