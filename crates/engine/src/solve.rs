//! Who wins, and by how much.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use virants_virus::{Color, Game, Player};

use crate::clock::{Clock, Stopped};
use crate::lookahead::guess;
use crate::solver::{Keep, Known, Question, Solver};
use crate::{Bounds, EngineError, Limit, Proof, Resources, Watcher};

/// How much a caller wants to know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Aim {
    /// Who wins.
    #[default]
    Winner,
    /// The exact final lead.
    Margin,
    /// Only whether the first player's lead is this or more.
    AtLeast(i32),
}

impl Aim {
    /// The exact lead, or else only the winner.
    pub fn for_margin(margin: bool) -> Self {
        if margin { Self::Margin } else { Self::Winner }
    }
}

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
}

/// Nodes for the look ahead that picks the first question.
pub(crate) const GUESS_NODES: u64 = 64;
/// The share of a limit that goes to the aim. If that is not enough, the rest buys loose bounds.
const AIM_SHARE: f64 = 15.0 / 16.0;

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
        let narrow = |clock: &mut Clock| {
            solver.narrow(game, options.aim, (guess.lead, None), &mut known, clock)
        };
        if clock.within_share(AIM_SHARE, narrow).is_err() {
            for (player, share) in Player::BOTH.into_iter().zip([0.5, 1.0]) {
                let _ = clock.within_share(share, |clock| {
                    solver.creep(game, player, guess.lead, &mut known, clock)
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
    })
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

    /// Finds the exact lead, by questions that begin at a guess of the first player's. With a good
    /// guess that is quicker than [`narrow`](Self::narrow), but has less to show if it is stopped.
    pub(crate) fn close_in(
        &mut self,
        game: &Game,
        guess: f64,
        known: &mut Known,
        clock: &mut Clock,
    ) -> Result<(), Stopped> {
        let mut guess = guess;
        while !known.is_exact() {
            let (low, high) = known.bounds(Player::First);
            let lead = (guess.round() as i32).clamp(low + 1, high);
            self.narrow(game, Aim::AtLeast(lead), (guess, None), known, clock)?;
            guess = Bounds::of(known).clamp(guess);
        }
        Ok(())
    }

    /// Asks questions until the aim is met. `guess` is the first player's expected lead, and the
    /// mover's proofs begin with `favorite` unless another color is far cheaper.
    pub(crate) fn narrow(
        &mut self,
        game: &Game,
        aim: Aim,
        (guess, favorite): (f64, Option<Color>),
        known: &mut Known,
        clock: &mut Clock,
    ) -> Result<(), Stopped> {
        if let Aim::AtLeast(lead) = aim {
            let (low, high) = known.bounds(Player::First);
            if lead <= low || lead > high {
                return Ok(());
            }
            // The side that is expected to succeed is tried first.
            let is_expected = guess >= f64::from(lead) - 0.5;
            let (player, goal) =
                if is_expected { (Player::First, lead) } else { (Player::Second, 1 - lead) };
            return self.ask(Question { game, player, goal, favorite }, known, clock);
        }
        let leader = if guess >= 0.0 { Player::First } else { Player::Second };
        while !known.is_decided() {
            let player = if known.bounds(leader).1 > 0 { leader } else { !leader };
            self.ask(Question { game, player, goal: 1, favorite }, known, clock)?;
        }
        // A proof costs more the nearer its goal is to the truth, so the mover's floor rises from
        // below: it is then as high as it could be whenever time runs out.
        let mover = game.to_move();
        let (mut target, mut stride) = (mover.view(guess.round() as i32), 2);
        while aim == Aim::Margin && !known.is_exact() {
            let (low, high) = known.bounds(mover);
            let goal = low + ((target.min(high) - low) / 2).max(1);
            self.ask(Question { game, player: mover, goal, favorite }, known, clock)?;
            if known.floors[mover] > target {
                // The guess was too low: look further ahead each time.
                (target, stride) = (known.floors[mover] + stride, stride + 2);
            }
        }
        Ok(())
    }

    /// Raises a player's floor toward the guess, by goals that are ever harder to prove.
    fn creep(
        &mut self,
        game: &Game,
        player: Player,
        guess: f64,
        known: &mut Known,
        clock: &mut Clock,
    ) -> Result<(), Stopped> {
        loop {
            let (low, high) = known.bounds(player);
            let gap = player.view(guess as i32).min(high) - low;
            if gap < 6 {
                return Ok(());
            }
            self.ask(Question { game, player, goal: low + gap / 3, favorite: None }, known, clock)?;
        }
    }
}
