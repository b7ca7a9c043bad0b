//! Who wins, and by how much.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use virants_virus::{Color, Game, Player};

use crate::belief::Hint;
use crate::clock::{Clock, Stopped};
use crate::lookahead::guess;
use crate::solver::{Known, Solver};
use crate::time::now;
use crate::{Aim, Analyst, Bounds, EngineError, Limit, Proof, Resources, Statistics, Watcher};

/// What to solve for, and with what.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct SolveOptions {
    /// What to find out.
    pub aim: Aim,
    /// When to give up.
    pub limit: Option<Limit>,
    /// Threads and memory.
    pub resources: Resources,
    /// Whether to keep a proof of the bounds.
    pub proof: bool,
}

/// What a solve proved.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// The first player's final lead under perfect play.
    pub bounds: Bounds,
    /// A move that secures the mover's side of the bounds; `None` in a finished game.
    pub best: Option<Color>,
    /// The positions visited.
    pub nodes: u64,
    /// The wall time taken.
    pub time: Duration,
    /// If one was asked for. It has not been checked.
    pub proof: Option<Proof>,
    /// Where the nodes and the time went.
    pub statistics: Statistics,
}

/// Nodes for the look ahead that picks the first question.
pub(crate) const GUESS_NODES: u64 = 64;
/// The share of a limit that goes to the aim. If that is not enough, the rest buys loose bounds.
const AIM_SHARE: f64 = 15.0 / 16.0;
/// The share of a limit in which the exact lead is sought before the winner.
const DIRECT_SHARE: f64 = 0.25;
/// Strategies on random boards take up to about three plies for each row and column.
const PLIES_PER_SPAN: usize = 4;

/// Solves a position.
pub fn solve(
    game: &Game,
    options: SolveOptions,
    watcher: Watcher,
) -> Result<Solution, EngineError> {
    Analyst::for_one_call(options.resources, options.proof).solve(
        game,
        options.aim,
        options.limit,
        watcher,
    )
}

impl Analyst {
    /// As [`solve`], with what it knows.
    pub fn solve(
        &mut self,
        game: &Game,
        aim: Aim,
        limit: Option<Limit>,
        watcher: Watcher,
    ) -> Result<Solution, EngineError> {
        let start = now();
        let mut clock = Clock::limited(limit, self.resources().threads, watcher);
        self.turn_to(game)?;
        let mut known = self.recall(game);
        let mut best = None;
        if !game.is_over() {
            let guess = guess(game, 1.0, GUESS_NODES, &mut clock);
            let hint = Hint::lead(guess.lead);
            known = self.study(game, &mut clock, |solver, known, clock| {
                solver.solve_within_limit(game, &aim.stages(limit), hint, known, clock)
            })?;
            best = Some(known.choose(game.to_move(), guess.best));
        }
        Ok(Solution {
            bounds: Bounds::of(&known),
            best,
            nodes: clock.nodes,
            time: now() - start,
            proof: self.proof(game, &known)?,
            statistics: clock.statistics,
        })
    }
}

impl Solver {
    fn solve_within_limit(
        &mut self,
        game: &Game,
        stages: &[Aim],
        hint: Hint,
        known: &mut Known,
        clock: &mut Clock,
    ) -> Result<(), Stopped> {
        // Under an ample limit, the winner's own proof would be a detour.
        if stages.contains(&Aim::Margin) && has_moves_to_spare(game) {
            let _ = clock.within_share(DIRECT_SHARE, |clock| {
                self.narrow(game, Aim::Margin, hint, known, clock)
            });
        }
        let narrow = |clock: &mut Clock| {
            stages.iter().try_for_each(|&aim| self.narrow(game, aim, hint, known, clock))
        };
        if clock.within_share(AIM_SHARE, narrow).is_ok() {
            return Ok(());
        }
        for (player, share) in Player::BOTH.into_iter().zip([0.5, 1.0]) {
            let _ = clock.within_share(share, |clock| self.creep(game, player, hint, known, clock));
        }
        Err(Stopped)
    }
}

/// Whether even the strategies for the exact lead should fit the move limit. If they did not, the
/// winner's would be made of their parts in the table, and miss it too.
pub(crate) fn has_moves_to_spare(game: &Game) -> bool {
    let span = game.board().rows() + game.board().cols();
    usize::from(game.plies_left()) >= PLIES_PER_SPAN * span
}

/// Whether a large position has too few moves left for the usual strategies, and too many for the
/// literal search.
pub fn limit_may_bind(game: &Game) -> bool {
    let cells = game.healthy().len();
    let plies = usize::from(game.plies_left());
    cells > 100 && plies > 20 && 3 * plies < cells
}
