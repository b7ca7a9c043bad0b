//! Who wins, and by how much.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use virants_virus::{Color, Game, Player};

use crate::belief::Hint;
use crate::clock::Clock;
use crate::lookahead::guess;
use crate::solver::{Keep, Known, Solver};
use crate::{Aim, Bounds, EngineError, Limit, Proof, Resources, Statistics, Watcher};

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

impl SolveOptions {
    /// The aims to meet in turn. The winner is far cheaper than the lead, and is something to show
    /// if a limit comes.
    pub(crate) fn stages(self) -> impl Iterator<Item = Aim> {
        let winner_first = self.aim == Aim::Margin && self.limit.is_some();
        winner_first.then_some(Aim::Winner).into_iter().chain([self.aim])
    }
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
    let start = Instant::now();
    let mut clock = Clock::limited(options.limit, options.resources.threads, watcher);
    let mut solver = Solver::for_options(game, options)?;
    let mut known = Known::new(game);
    let mut best = None;
    if !game.is_over() {
        let guess = guess(game, 1.0, GUESS_NODES, &mut clock);
        let hint = Hint::lead(guess.lead);
        // Under an ample limit, the winner's own proof would be a detour.
        if options.aim == Aim::Margin && has_moves_to_spare(game) {
            let _ = clock.within_share(DIRECT_SHARE, |clock| {
                solver.narrow(game, Aim::Margin, hint, &mut known, clock)
            });
        }
        let narrow = |clock: &mut Clock| {
            options.stages().try_for_each(|aim| solver.narrow(game, aim, hint, &mut known, clock))
        };
        if clock.within_share(AIM_SHARE, narrow).is_err() {
            for (player, share) in Player::BOTH.into_iter().zip([0.5, 1.0]) {
                let _ = clock.within_share(share, |clock| {
                    solver.creep(game, player, hint, &mut known, clock)
                });
            }
        }
        best = Some(known.plan.as_ref().map_or(guess.best, |plan| plan.choose(guess.best)));
    }
    check_ending(&clock, options)?;
    let proof = options.proof.then(|| solver.proof(game, &known)).transpose()?;
    Ok(Solution {
        bounds: Bounds::of(&known),
        best,
        nodes: clock.nodes,
        time: start.elapsed(),
        proof,
        statistics: clock.statistics,
    })
}

/// Whether even the strategies for the exact lead should fit the move limit. If they did not, the
/// winner's would be made of their parts in the table, and miss it too.
fn has_moves_to_spare(game: &Game) -> bool {
    let span = game.board().rows() + game.board().cols();
    usize::from(game.plies_left()) >= PLIES_PER_SPAN * span
}

/// Refuses a search that ended for any cause but its aim or its limit.
pub(crate) fn check_ending(clock: &Clock, options: SolveOptions) -> Result<(), EngineError> {
    clock.finish(())?;
    if clock.is_halted() {
        return Err(EngineError::ProofOutgrewMemory(options.resources.memory_mb()));
    }
    Ok(())
}

impl Solver {
    /// A proof gets a third of the memory.
    pub(crate) fn for_options(game: &Game, options: SolveOptions) -> Result<Self, EngineError> {
        let bytes = options.resources.bytes();
        match options.proof {
            true => Self::new(
                game,
                options.resources.with_bytes(bytes / 3 * 2),
                Keep::Proofs(bytes / 3),
            ),
            false => Self::new(game, options.resources, Keep::Nothing),
        }
    }

    /// A proof of what is known, from a solver that keeps proofs. It has not been checked.
    pub(crate) fn proof(&self, game: &Game, known: &Known) -> Result<Proof, EngineError> {
        Proof::unchecked(self.export(game, known), game.clone(), Bounds::of(known))
    }
}
