//! What each move of a game cost.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use virants_virus::{Color, Game, Player};

use crate::belief::Hint;
use crate::clock::Clock;
use crate::each_move::careful_guess;
use crate::lookahead::guess;
use crate::solve::{GUESS_NODES, has_moves_to_spare};
use crate::solver::Line;
use crate::{
    Aim, Analyst, Bounds, EngineError, GameResult, Limit, Resources, Spent, Watcher, unwatched,
};

/// One move, judged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReviewedMove {
    /// The number of moves before it.
    pub ply: usize,
    /// Who made it.
    pub player: Player,
    /// What was played.
    pub played: Color,
    /// The best move, or the best that is proved: the one played, if none is proved better.
    pub best: Color,
    /// How much of its final lead the player is proved to have given up, at least.
    pub lost: f64,
    /// The first player's final lead under perfect play, before the move. It may be an estimate.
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
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum ReviewLimit {
    EachMove(Limit),
    WholeGame(Duration),
}

impl ReviewLimit {
    /// Enough for nearly every game.
    pub const USUAL: Self = Self::WholeGame(Duration::from_secs(60));
}

/// With this long for a game, the quickest way to the whole review is tried first, for a share of it.
const AMPLE: Duration = Duration::from_secs(20);
const DIRECT_SHARE: f64 = 0.5;
/// The share of a game's time that the winners may take, so that the last leads are never left out.
const WINNERS_SHARE: f64 = 0.875;

/// Judges every move from `first_ply` on, as far as the aim asks. `reviewed` gets counts of moves done.
///
/// The quickest way is from the start, where both sides' strategies serve until a move leaves one.
/// But that has nothing to show if time runs out. So under a tight limit it works from the end, where
/// positions are easy: first who wins in each, and then by how much.
pub fn review(
    game: &Game,
    first_ply: usize,
    aim: Aim,
    limit: ReviewLimit,
    resources: Resources,
    watcher: Watcher,
    reviewed: &mut dyn FnMut(usize),
) -> Result<Vec<ReviewedMove>, EngineError> {
    let last_ply = game.moves().len();
    let mut analyst = Analyst::new(resources);
    analyst.turn_to(game)?;
    let mut reviewer = Reviewer {
        game,
        analyst,
        limit,
        watcher,
        guesses: vec![None; last_ply + 1],
        spent: vec![Spent::default(); last_ply + 1],
    };
    let plies = first_ply..=last_ply;
    let began = Instant::now();
    let deadline = |share: f64| match limit {
        ReviewLimit::WholeGame(time) => Some(began + time.mul_f64(share)),
        ReviewLimit::EachMove(_) => None,
    };
    let mut most_done = 0;
    let mut report = |done: usize| {
        most_done = done.clamp(most_done, last_ply - first_ply);
        reviewed(most_done);
    };

    let is_ample = matches!(limit, ReviewLimit::WholeGame(time) if time >= AMPLE);
    if is_ample && has_moves_to_spare(&reviewer.position(first_ply)) {
        for ply in plies.clone() {
            if !reviewer.solve(ply, aim, deadline(DIRECT_SHARE))? {
                break;
            }
            report(ply - first_ply);
        }
    }
    let stages = [(Aim::Winner, WINNERS_SHARE), (aim, 1.0)];
    let stages = if aim == Aim::Winner { &stages[1..] } else { &stages[..] };
    for (stage, &(aim, share)) in stages.iter().enumerate() {
        for (done, ply) in plies.clone().rev().enumerate() {
            reviewer.solve(ply, aim, deadline(share))?;
            report((stage * (last_ply - first_ply) + done) / stages.len());
        }
    }
    Ok(reviewer.rows(first_ply))
}

struct Reviewer<'a, 'w> {
    game: &'a Game,
    analyst: Analyst,
    limit: ReviewLimit,
    watcher: Watcher<'w>,
    /// By ply.
    guesses: Vec<Option<Guessed>>,
    spent: Vec<Spent>,
}

/// The first player's lead, as a look ahead sees it.
#[derive(Clone, Copy)]
struct Guessed {
    lead: f64,
    /// What the move that was played does to it.
    change: f64,
}

impl Reviewer<'_, '_> {
    fn position(&self, ply: usize) -> Game {
        self.game.at(ply as i64).expect("the ply is within the game")
    }

    /// Tells whether the aim is met for the position at a ply.
    fn solve(
        &mut self,
        ply: usize,
        aim: Aim,
        deadline: Option<Instant>,
    ) -> Result<bool, EngineError> {
        // A clock watches only after a while, which a quick move never reaches.
        if (self.watcher)(0).is_break() {
            return Err(EngineError::Interrupted);
        }
        let began = Instant::now();
        let spent = self.spent[ply];
        let left = match self.limit {
            ReviewLimit::EachMove(Limit::Nodes(nodes)) => {
                Limit::Nodes(nodes.saturating_sub(spent.nodes))
            }
            ReviewLimit::EachMove(Limit::Time(time)) => {
                Limit::Time(time.saturating_sub(spent.time))
            }
            ReviewLimit::WholeGame(_) => {
                Limit::Time(deadline.map_or(Duration::ZERO, |end| end - began))
            }
        };
        let position = self.position(ply);
        let is_due = !aim.is_met_by(Bounds::of(&self.analyst.recall(&position)));
        let neighbors = is_due
            .then(|| [ply.checked_sub(1), Some(ply + 1)].map(|other| self.exact_lead(other?)));
        let before = ply
            .checked_sub(1)
            .filter(|_| matches!(neighbors, Some([Some(_), _])))
            .map(|ply| self.position(ply));
        let mut clock = Clock::limited(Some(left), self.analyst.resources().threads, self.watcher);
        let mut guess_at = |position: &Game, clock: &mut Clock| {
            let ply = position.moves().len();
            *self.guesses[ply]
                .get_or_insert_with(|| Guessed::of(position, self.game.moves().get(ply), clock))
        };
        // A guess at what one move costs is far better than one at the lead.
        let lead = match (neighbors, &before) {
            (None, _) => 0.0,
            (Some([Some(lead), _]), Some(before)) => lead + guess_at(before, &mut clock).change,
            (Some([_, Some(lead)]), _) => lead - guess_at(&position, &mut clock).change,
            _ => guess_at(&position, &mut clock).lead,
        };
        let hint = Hint { line: Line::of(&self.game.moves()[ply..]), ..Hint::lead(lead) };
        let known = self.analyst.study(&position, &mut clock, |solver, known, clock| {
            if is_due { solver.narrow(&position, aim, hint, known, clock) } else { Ok(()) }
        })?;
        self.spent[ply] =
            Spent { nodes: spent.nodes + clock.nodes, time: spent.time + began.elapsed() };
        Ok(aim.is_met_by(Bounds::of(&known)))
    }

    fn exact_lead(&self, ply: usize) -> Option<f64> {
        let known = self.analyst.recall(&self.game.at(ply as i64).ok()?);
        known.is_exact().then(|| Bounds::of(&known).low.into())
    }

    /// Only here is it decided what a move has lost.
    fn rows(&self, first_ply: usize) -> Vec<ReviewedMove> {
        let mut after = Bounds::of(&self.analyst.recall(self.game));
        let mut rows = Vec::new();
        for (ply, &played) in self.game.moves().iter().enumerate().skip(first_ply).rev() {
            let position = self.position(ply);
            let player = position.to_move();
            let known = self.analyst.recall(&position);
            let before = Bounds::of(&known);
            let lost = (before.for_player(player).0 - after.for_player(player).1).max(0);
            let estimate = || {
                guess(&position, 1.0, GUESS_NODES, &mut Clock::limited(None, 1, &mut unwatched))
                    .lead
            };
            let lead = match self.guesses[ply] {
                _ if known.is_exact() => before.low.into(),
                Some(guessed) => guessed.lead,
                None => estimate(),
            };
            rows.push(ReviewedMove {
                ply,
                player,
                played,
                best: if lost > 0 { known.choose(player, played) } else { played },
                lost: lost.into(),
                lead: before.clamp(lead),
                proved: known.is_exact() && after.low == after.high,
                before: before.result(),
                after: after.result(),
            });
            after = before;
        }
        rows.reverse();
        rows
    }
}

impl Guessed {
    fn of(position: &Game, played: Option<&Color>, clock: &mut Clock) -> Self {
        let guess = careful_guess(position, clock);
        let change = played.map_or(0.0, |color| guess.values[color.index()] - guess.lead);
        Self { lead: guess.lead, change }
    }
}
