//! What each move of a game cost.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use virants_virus::{Color, Game, Player};

use crate::belief::Hint;
use crate::clock::Clock;
use crate::lookahead::guess;
use crate::solver::{Keep, Known, Solver};
use crate::{Bounds, EngineError, GameResult, Limit, Resources, Watcher};

/// One move, judged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReviewedMove {
    /// The number of moves before it.
    pub ply: usize,
    /// Who made it.
    pub player: Player,
    /// What was played.
    pub played: Color,
    /// The best move: the one played, if none is better.
    pub best: Color,
    /// How much of its final lead the player gave up.
    pub lost: f64,
    /// The first player's final lead under perfect play, before the move.
    pub lead: f64,
    /// Whether `best`, `lost` and `lead` are exact.
    pub proved: bool,
    /// Who is proved to win before the move.
    pub before: GameResult,
    /// And after it.
    pub after: GameResult,
}

impl ReviewedMove {
    /// What it is proved to have done to its player's result, as in "a win into a loss".
    pub fn change(&self) -> Option<String> {
        let seen = |result| match (result, self.player) {
            (GameResult::Unknown, _) => None,
            (GameResult::Draw, _) => Some("a draw"),
            (GameResult::First, Player::First) | (GameResult::Second, Player::Second) => {
                Some("a win")
            }
            _ => Some("a loss"),
        };
        let (before, after) = seen(self.before).zip(seen(self.after))?;
        (before != after).then(|| format!("{before} into {after}"))
    }
}

/// How long a review may take.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum ReviewLimit {
    EachMove(Limit),
    WholeGame(Duration),
}

impl ReviewLimit {
    /// For a position that has `earlier` ones still to come. While the later ones are all solved it
    /// gets half of what is left, and after that an even share.
    fn for_position(self, start: Instant, earlier: usize, is_solving: bool) -> Limit {
        match self {
            Self::EachMove(limit) => limit,
            Self::WholeGame(time) => {
                let shares = if is_solving { 2 } else { earlier as u32 + 2 };
                Limit::Time(time.saturating_sub(start.elapsed()) / shares)
            }
        }
    }
}

/// Judges every move from `first_ply` on. It works from the end, so that each position starts with
/// the next one's bound and finds that one's proofs in the table. `reviewed` gets each count of
/// moves done.
pub fn review(
    game: &Game,
    first_ply: usize,
    limit: ReviewLimit,
    resources: Resources,
    watcher: Watcher,
    reviewed: &mut dyn FnMut(usize),
) -> Result<Vec<ReviewedMove>, EngineError> {
    let start = Instant::now();
    let mut is_solving = true;
    let mut solver = Solver::new(game, resources, Keep::Nothing)?;
    let mut study = |position: &Game, known: &mut Known| {
        // A clock watches only after a while, which a quick move never reaches.
        if watcher(0).is_break() {
            return Err(EngineError::Interrupted);
        }
        let limit = limit.for_position(start, position.moves().len() - first_ply, is_solving);
        let mut clock = Clock::limited(Some(limit), resources.threads, watcher);
        let guess = guess(position, 0.1, 20_000, &mut clock);
        let _ = solver.climb(position, Hint::lead(guess.lead), known, &mut clock);
        is_solving = known.is_exact();
        clock.finish(guess)
    };
    let mut after = Known::new(game);
    if !game.is_over() {
        study(game, &mut after)?;
    }
    let mut rows = Vec::new();
    for (ply, &played) in game.moves().iter().enumerate().skip(first_ply).rev() {
        let position = game.at(ply as i64).expect("the ply is within the game");
        let (player, mut known) = (position.to_move(), Known::new(&position));
        known.floors[player] = after.floors[player];
        let guess = study(&position, &mut known)?;

        let sign = f64::from(player.view(1));
        let next_lead = Bounds::of(&after).clamp(guess.values[played.index()]);
        let proved = known.is_exact() && after.is_exact();
        // Where the estimate's own choice was played, only a proof can show a loss.
        let lead =
            Bounds::of(&known).clamp(if guess.best == played { next_lead } else { guess.lead });
        let lost = (sign * (lead - next_lead)).max(0.0);
        let improves = known
            .plan
            .as_ref()
            .filter(|_| known.is_exact() || known.floors[player] > -after.floors[!player]);
        let better = improves.map_or(guess.best, |plan| plan.choose(guess.best));
        let best = if lost > 0.0 { better } else { played };
        rows.push(ReviewedMove {
            ply,
            player,
            played,
            best,
            lost: if best == played { 0.0 } else { lost },
            lead,
            proved,
            before: Bounds::of(&known).result(),
            after: Bounds::of(&after).result(),
        });
        reviewed(rows.len());
        after = known;
    }
    rows.reverse();
    Ok(rows)
}
