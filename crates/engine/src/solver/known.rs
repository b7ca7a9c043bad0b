use virants_proof::Method;
use virants_virus::{ByPlayer, Color, Game, Player};

use super::strategy::{Handle, Plan, StrategyStore};
use super::tuning::MOST_CELLS_PER_PLY;

/// What is proved about a position.
#[derive(Clone, Debug)]
pub(crate) struct Known {
    /// The final lead that each player can force, from its own side.
    pub floors: ByPlayer<i32>,
    /// How each player forces its floor.
    pub plans: ByPlayer<Option<Plan>>,
    /// If the mover has no plan, a move that keeps its floor. With neither, any move does.
    securing: Option<Color>,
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
        Self {
            floors,
            plans: ByPlayer([None, None]),
            securing: None,
            strategies: ByPlayer([None; 2]),
            limit_binds,
        }
    }

    /// Takes a player's plan, if it secures more than was known.
    pub(super) fn learn(&mut self, player: Player, plan: Plan) {
        debug_assert!(plan.lead <= -self.floors[!player], "the two floors contradict each other");
        if plan.lead > self.floors[player] {
            self.floors[player] = plan.lead;
            self.strategies[player] = Some(plan.strategy());
            self.plans[player] = Some(plan);
        }
    }

    /// `preferred` if that is known to keep the mover's floor, or else a move that is.
    pub fn choose(&self, mover: Player, preferred: Color) -> Color {
        match &self.plans[mover] {
            Some(plan) => plan.choose(preferred),
            None => self.securing.unwrap_or(preferred),
        }
    }

    /// Takes what is known of the position after each color.
    pub fn learn_from_replies(&mut self, mover: Player, replies: [Option<&Self>; 5]) {
        for (color, reply) in Color::ALL.into_iter().zip(replies) {
            if let Some(reply) = reply.filter(|reply| reply.floors[mover] > self.floors[mover]) {
                self.floors[mover] = reply.floors[mover];
                self.plans[mover] = None;
                self.securing = Some(color);
            }
        }
        let floors = replies.map(|reply| reply.map(|reply| reply.floors[!mover]));
        if let Some(floor) =
            floors.into_iter().min().flatten().filter(|&it| it > self.floors[!mover])
        {
            self.floors[!mover] = floor;
            self.plans[!mover] = None;
        }
    }

    /// Takes what is known of the position before, in which a color was played. A floor comes only with its
    /// plan, since there must be a move to show for it.
    pub(super) fn learn_from_before(&mut self, before: &Self, color: Color, store: &StrategyStore) {
        for player in Player::BOTH {
            let is_news = |plan: &&Plan| {
                plan.lead > self.floors[player]
                    || plan.lead == self.floors[player] && self.plans[player].is_none()
            };
            let plan = before.plans[player].as_ref().filter(is_news);
            if let Some(plan) = plan.and_then(|plan| plan.clone().after(color, store)) {
                self.floors[player] = plan.lead;
                self.plans[player] = Some(plan);
            }
        }
    }

    /// For when the store that its plans point into is gone.
    pub fn drop_plans(&mut self, mover: Player) {
        if let Some(plan) = &self.plans[mover] {
            self.securing = Some(plan.choose(Color::Red));
        }
        self.plans = ByPlayer([None, None]);
    }

    /// What follows from this for the position after a move, in a game that is not over.
    pub fn after(&self, game: &Game, color: Color) -> Self {
        let mover = game.to_move();
        let mut next = Self::new(&game.after(color));
        // No move does better than the position allows.
        next.floors[!mover] = next.floors[!mover].max(self.floors[!mover]);
        if self.plans[mover].as_ref().is_some_and(|plan| plan.choose(color) == color) {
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
