use virants_proof::Method;
use virants_virus::{ByPlayer, Color, Game, Player};

use super::strategy::{Handle, Plan};
use super::tuning::MOST_CELLS_PER_PLY;

/// What is proved about a position.
#[derive(Clone, Debug)]
pub(crate) struct Known {
    /// The final lead that each player can force, from its own side.
    pub floors: ByPlayer<i32>,
    /// How the mover forces its floor. Without one, any move does.
    pub plan: Option<Plan>,
    /// How each player forces its floor, where that was found by this solver.
    pub(super) strategies: ByPlayer<Option<(Method, Handle)>>,
    /// Whether the move limit is too near for a settled strategy, so that the search must be literal.
    pub(super) limit_binds: bool,
}

impl Known {
    /// What holds however the game is played.
    pub fn new(game: &Game) -> Self {
        let area = game.board().area() as i32;
        let floor = |player: Player| match game.outcome() {
            Some(outcome) => player.view(outcome.lead()),
            None => 2 * i32::from(game.counts()[player]) - area,
        };
        let limit_binds =
            usize::from(game.plies_left()) < game.healthy().len() / MOST_CELLS_PER_PLY;
        let floors = ByPlayer(Player::BOTH.map(floor));
        Self { floors, plan: None, strategies: ByPlayer([None; 2]), limit_binds }
    }

    /// Takes a player's plan, if it secures more than was known.
    pub(super) fn learn(&mut self, game: &Game, player: Player, plan: Plan) {
        debug_assert!(plan.lead <= -self.floors[!player], "the two floors contradict each other");
        if plan.lead > self.floors[player] {
            self.floors[player] = plan.lead;
            self.strategies[player] = Some(plan.strategy());
            if player == game.to_move() {
                self.plan = Some(plan);
            }
        }
    }

    /// What follows from this for the position after a move, in a game that is not over.
    pub fn after(&self, game: &Game, color: Color) -> Self {
        let mover = game.to_move();
        let mut next = Self::new(&game.after(color));
        // No move does better than the position allows.
        next.floors[!mover] = next.floors[!mover].max(self.floors[!mover]);
        if self.plan.as_ref().is_some_and(|plan| plan.choose(color) == color) {
            next.floors[mover] = next.floors[mover].max(self.floors[mover]);
        }
        next
    }

    /// Bounds on a player's final lead.
    pub fn bounds(&self, player: Player) -> (i32, i32) {
        (self.floors[player], -self.floors[!player])
    }

    pub fn is_exact(&self) -> bool {
        self.floors[Player::First] + self.floors[Player::Second] == 0
    }
}
