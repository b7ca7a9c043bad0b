//! What each color is worth to the player to move.

use serde_json::{Value, json};
use virants_engine::{Analyst, Bounds, GameResult, estimate_moves};
use virants_virus::{Color, Game, Player};

pub(crate) struct Values {
    mover: Player,
    next: [Game; 5],
    estimates: [f64; 5],
}

impl Values {
    /// `None` in a finished game.
    pub fn of(game: &Game) -> Option<Self> {
        (!game.is_over()).then(|| Self {
            mover: game.to_move(),
            next: Color::ALL.map(|color| game.after(color)),
            estimates: estimate_moves(game),
        })
    }

    fn bounds(&self, analyst: &Analyst) -> [Bounds; 5] {
        self.next.each_ref().map(|next| analyst.bounds(next))
    }

    pub fn are_exact(&self, analyst: &Analyst) -> bool {
        self.bounds(analyst).iter().all(|bounds| bounds.is_exact())
    }

    pub fn report(&self, analyst: &Analyst) -> Value {
        let all = self.bounds(analyst);
        let most = all.iter().map(|bounds| bounds.for_player(self.mover).1).max();
        let guess_for = |color: Color| {
            let lead = all[color.index()].clamp(self.estimates[color.index()]);
            self.mover.view(lead.round() as i32)
        };
        let is_best_known = all.iter().any(|bounds| Some(bounds.for_player(self.mover).0) == most);
        let favorite = Color::ALL.into_iter().max_by_key(|&color| guess_for(color));
        let value = |color: Color| {
            let bounds = all[color.index()];
            let (low, high) = bounds.for_player(self.mover);
            let guess = guess_for(color);
            let verb = if low > 0 { "wins" } else { "loses" };
            let text = match bounds.result() {
                GameResult::Unknown => format!("≈ {guess:+}"),
                GameResult::Draw => "draws".into(),
                _ if low == high => format!("{verb} by {}", low.abs()),
                _ => format!("{verb} by ≈{}", guess.abs()),
            };
            json!({
                "low": bounds.low,
                "high": bounds.high,
                "text": text,
                "isEstimate": bounds.result() == GameResult::Unknown,
                "isBest": Some(low) == most,
                "seemsBest": !is_best_known && Some(color) == favorite,
            })
        };
        json!(Color::ALL.map(value))
    }
}
