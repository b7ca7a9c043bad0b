//! What each move of a game cost.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use virants_virus::{Color, Game};

use crate::belief::Hint;
use crate::clock::Clock;
use crate::each_move::careful_guess;
use crate::lookahead::guess;
use crate::solve::{GUESS_NODES, has_moves_to_spare};
use crate::solver::Line;
use crate::time::now;
use crate::{Aim, Analyst, Bounds, EngineError, Limit, ReviewedMove, Spent, Watcher, unwatched};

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

impl Analyst {
    /// Judges every move from `first_ply` on, as far as the aim asks. `reviewed` gets counts of moves done.
    ///
    /// The quickest way is from the start, where both sides' strategies serve until a move leaves one.
    /// But that has nothing to show if time runs out. So under a tight limit it works from the end, where
    /// positions are easy: first who wins in each, and then by how much.
    pub fn review(
        &mut self,
        game: &Game,
        first_ply: usize,
        aim: Aim,
        limit: ReviewLimit,
        watcher: Watcher,
        reviewed: &mut dyn FnMut(usize),
    ) -> Result<Vec<ReviewedMove>, EngineError> {
        self.turn_to(game)?;
        let mut reviewer = Reviewer::new(game, first_ply);
        let count = game.moves().len() - first_ply;
        let plies = first_ply..=game.moves().len();
        let began = now();
        let left = |spent: Spent, share: f64| match limit {
            ReviewLimit::EachMove(Limit::Nodes(nodes)) => {
                Limit::Nodes(nodes.saturating_sub(spent.nodes))
            }
            ReviewLimit::EachMove(Limit::Time(time)) => {
                Limit::Time(time.saturating_sub(spent.time))
            }
            ReviewLimit::WholeGame(time) => {
                Limit::Time((began + time.mul_f64(share)).saturating_sub(now()))
            }
        };
        let mut most_done = 0;
        let mut report = |done: usize| {
            most_done = done.clamp(most_done, count);
            reviewed(most_done);
        };

        let is_ample = matches!(limit, ReviewLimit::WholeGame(time) if time >= AMPLE);
        if is_ample && has_moves_to_spare(&reviewer.position(first_ply)) {
            for ply in plies.clone() {
                let limit = left(reviewer.spent[ply], DIRECT_SHARE);
                if !reviewer.solve(self, ply, aim, Some(limit), watcher)? {
                    break;
                }
                report(ply - first_ply);
            }
        }
        let stages = [(Aim::Winner, WINNERS_SHARE), (aim, 1.0)];
        let stages = if aim == Aim::Winner { &stages[1..] } else { &stages[..] };
        for (stage, &(aim, share)) in stages.iter().enumerate() {
            for (done, ply) in plies.clone().rev().enumerate() {
                let limit = left(reviewer.spent[ply], share);
                reviewer.solve(self, ply, aim, Some(limit), watcher)?;
                report((stage * count + done) / stages.len());
            }
        }
        Ok(reviewer.rows(self))
    }
}

/// A review that is under way. What it proves is kept by an [`Analyst`].
pub struct Reviewer {
    game: Game,
    first_ply: usize,
    /// By ply.
    guesses: Vec<Option<Guessed>>,
    /// Quicker guesses at the lead, for positions that have not been searched.
    glances: Vec<Option<f64>>,
    spent: Vec<Spent>,
}

/// The first player's lead, as a look ahead sees it.
#[derive(Clone, Copy)]
struct Guessed {
    lead: f64,
    /// What the move that was played does to it.
    change: f64,
}

impl Reviewer {
    /// For the moves from `first_ply` on.
    pub fn new(game: &Game, first_ply: usize) -> Self {
        let positions = game.moves().len() + 1;
        Self {
            game: game.clone(),
            first_ply,
            guesses: vec![None; positions],
            glances: vec![None; positions],
            spent: vec![Spent::default(); positions],
        }
    }

    /// Whether it was made of these.
    pub fn is_of(&self, game: &Game, first_ply: usize) -> bool {
        self.game == *game && self.first_ply == first_ply
    }

    /// Meets an aim in every position, from the last one. If it is interrupted, another call goes on.
    pub fn prove_backward(
        &mut self,
        analyst: &mut Analyst,
        aim: Aim,
        watcher: Watcher,
    ) -> Result<(), EngineError> {
        analyst.turn_to(&self.game)?;
        for ply in (self.first_ply..=self.game.moves().len()).rev() {
            self.solve(analyst, ply, aim, None, watcher)?;
        }
        Ok(())
    }

    fn position(&self, ply: usize) -> Game {
        self.game.at(ply as i64).expect("the ply is within the game")
    }

    /// Tells whether the aim is met for the position at a ply.
    fn solve(
        &mut self,
        analyst: &mut Analyst,
        ply: usize,
        aim: Aim,
        limit: Option<Limit>,
        watcher: Watcher,
    ) -> Result<bool, EngineError> {
        let began = now();
        let position = self.position(ply);
        let mut clock = Clock::limited(limit, analyst.resources().threads, watcher);
        let hint = |analyst: &Analyst, clock: &mut Clock| self.hint(analyst, ply, clock);
        let known = analyst.narrow(&position, aim, &mut clock, hint)?;
        let nodes = clock.nodes;
        self.spent[ply].nodes += nodes;
        self.spent[ply].time += now() - began;
        // A clock watches only after a while, which a quick search never reaches.
        if nodes > 0 && watcher(nodes).is_break() {
            return Err(EngineError::Interrupted);
        }
        Ok(aim.is_met_by(Bounds::of(&known)))
    }

    /// A guess at what one move costs is far better than one at the lead, so it goes by a neighbor if it can.
    fn hint(&mut self, analyst: &Analyst, ply: usize, clock: &mut Clock) -> Hint {
        let exact_lead = |ply: i64| {
            let bounds = analyst.bounds(&self.game.at(ply).ok()?);
            bounds.is_exact().then(|| f64::from(bounds.low))
        };
        let lead = match (exact_lead(ply as i64 - 1), exact_lead(ply as i64 + 1)) {
            (Some(before), _) => before + self.guess(ply - 1, clock).change,
            (None, Some(after)) => after - self.guess(ply, clock).change,
            (None, None) => self.guess(ply, clock).lead,
        };
        Hint { line: Line::of(&self.game.moves()[ply..]), ..Hint::lead(lead) }
    }

    fn guess(&mut self, ply: usize, clock: &mut Clock) -> Guessed {
        let position = self.position(ply);
        let played = self.game.moves().get(ply);
        *self.guesses[ply].get_or_insert_with(|| Guessed::of(&position, played, clock))
    }

    fn estimate(&mut self, position: &Game) -> f64 {
        let ply = position.moves().len();
        let glance =
            || guess(position, 1.0, GUESS_NODES, &mut Clock::limited(None, 1, &mut unwatched)).lead;
        match self.guesses[ply] {
            Some(guessed) => guessed.lead,
            None => *self.glances[ply].get_or_insert_with(glance),
        }
    }

    /// The moves, by what is proved so far. Only here is it decided what a move has lost.
    pub fn rows(&mut self, analyst: &Analyst) -> Vec<ReviewedMove> {
        let mut after = analyst.bounds(&self.game);
        let mut rows = Vec::new();
        for ply in (self.first_ply..self.game.moves().len()).rev() {
            let played = self.game.moves()[ply];
            let position = self.position(ply);
            let player = position.to_move();
            let known = analyst.recall(&position);
            let before = Bounds::of(&known);
            let lost = (before.for_player(player).0 - after.for_player(player).1).max(0);
            let lead = if known.is_exact() { before.low.into() } else { self.estimate(&position) };
            rows.push(ReviewedMove {
                ply,
                player,
                played,
                best: if lost > 0 { known.choose(player, played) } else { played },
                lost: lost.into(),
                lead: before.clamp(lead),
                proved: known.is_exact() && after.is_exact(),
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
