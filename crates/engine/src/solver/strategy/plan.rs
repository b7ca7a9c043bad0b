//! Playing by a strategy.

use virants_proof::Method;
use virants_virus::{Color, Game, Player};

use super::{Handle, Strategy, StrategyStore};

/// A strategy that secures a lead for a player, at its place in a game.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// The lead, from that player's side.
    pub lead: i32,
    player: Player,
    game: Game,
    handle: Handle,
    footing: Footing,
}

#[derive(Clone, Copy, Debug)]
enum Footing {
    /// From the search of the real game, to be followed to the letter.
    Literal,
    /// From the search without a limit, where any capture may replace a move that takes nothing.
    /// After the strategy the colors come in turn from `next_fill`, to fill the pockets; `spare_moves`
    /// other moves may come between them.
    Settled { spare_moves: u16, next_fill: usize },
}

impl Plan {
    pub(in crate::solver) fn literal(
        game: &Game,
        player: Player,
        lead: i32,
        strategy: Strategy,
    ) -> Self {
        Self {
            lead,
            player,
            game: game.clone(),
            handle: strategy.handle,
            footing: Footing::Literal,
        }
    }

    pub(in crate::solver) fn settled(
        game: &Game,
        player: Player,
        lead: i32,
        strategy: Strategy,
        spare_moves: u16,
    ) -> Self {
        Self {
            footing: Footing::Settled { spare_moves, next_fill: 0 },
            ..Self::literal(game, player, lead, strategy)
        }
    }

    pub(in crate::solver) fn strategy(&self) -> (Method, Handle) {
        match self.footing {
            Footing::Literal => (Method::Literal, self.handle),
            Footing::Settled { .. } => (Method::Settled, self.handle),
        }
    }

    /// The move that the plan requires, or `None` if any capture keeps it.
    fn required(&self) -> Option<Color> {
        let takes = |color: &Color| self.game.gains()[color.index()] > 0;
        match (self.handle.as_play(), self.footing) {
            (play, Footing::Literal) => play.map(|(color, _)| color),
            (Some((color, _)), _) => Some(color).filter(takes),
            (None, Footing::Settled { spare_moves: 0, next_fill }) => {
                Some(Color::ALL[next_fill % 5]).filter(takes)
            }
            (None, _) => None,
        }
    }

    /// With its player to move: `preferred` if that keeps the plan, or else a move that does.
    pub fn choose(&self, preferred: Color) -> Color {
        let gains = self.game.gains();
        let largest = Color::ALL.into_iter().max_by_key(|color| gains[color.index()]);
        let capture = largest.filter(|_| gains[preferred.index()] == 0).unwrap_or(preferred);
        self.required().unwrap_or(capture)
    }

    /// The same plan at a later turn of the same player, if the game got there by following it.
    pub(in crate::solver) fn advanced(self, game: &Game, store: &StrategyStore) -> Option<Self> {
        let start = self.game.moves().len();
        (game.at(start as i64).ok()? == self.game && game.to_move() == self.game.to_move())
            .then_some(())?;
        game.moves()[start..].iter().try_fold(self, |plan, &color| plan.after(color, store))
    }

    /// The same plan after a move of either side's, unless that is its own player's and leaves it.
    pub(in crate::solver) fn after(mut self, color: Color, store: &StrategyStore) -> Option<Self> {
        if self.game.to_move() != self.player {
            self.handle = store.answer(self.handle, color);
        } else if self.choose(color) != color {
            return None;
        } else {
            match (self.handle.as_play(), &mut self.footing) {
                (Some((_, handle)), _) => self.handle = handle,
                (None, Footing::Settled { spare_moves: 0, next_fill }) => *next_fill += 1,
                (None, Footing::Settled { spare_moves, .. }) => *spare_moves -= 1,
                (None, Footing::Literal) => {}
            }
        }
        self.game.play(color).ok()?;
        Some(self)
    }
}
