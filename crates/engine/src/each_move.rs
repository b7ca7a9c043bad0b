//! What every move is worth.

use std::time::Duration;

use virants_virus::{Color, Game, Player};

use crate::belief::Hint;
use crate::clock::Clock;
use crate::lookahead::{Guess, guess};
use crate::solve::GUESS_NODES;
use crate::solver::{Known, expected_nodes};
use crate::time::now;
use crate::{
    Aim, Analyst, Bounds, EngineError, Limit, Proof, SolveOptions, Statistics, Watcher, unwatched,
};

/// What a solve proved of each color.
#[derive(Clone, Debug)]
pub struct MoveSolutions {
    /// The first player's final lead after each color, under perfect play.
    pub after: [Bounds; 5],
    /// What follows from those for the position.
    pub bounds: Bounds,
    /// The move that is proved to secure the most; of equals, the largest capture.
    pub best: Color,
    /// The positions visited.
    pub nodes: u64,
    /// The wall time taken.
    pub time: Duration,
    /// If they were asked for, one for each different move. They have not been checked.
    pub proofs: Vec<Proof>,
    /// Where the nodes and the time went.
    pub statistics: Statistics,
}

/// The share of a position's expected cost that goes to guessing its lead, and the most nodes.
const GUESS_SHARE: f32 = 1.0 / 64.0;
const MOST_GUESS_NODES: u64 = 2000;

/// The position after a color.
struct Branch {
    color: Color,
    game: Game,
    known: Known,
}

/// Solves the position after each color. The limit is for all of them together.
///
/// They share one solver, whose table carries over what their lines have in common.
pub fn solve_moves(
    game: &Game,
    options: SolveOptions,
    watcher: Watcher,
) -> Result<MoveSolutions, EngineError> {
    Analyst::for_one_call(options.resources, options.proof).solve_moves(
        game,
        options.aim,
        options.limit,
        watcher,
    )
}

impl Analyst {
    /// As [`solve_moves`], with what it knows.
    pub fn solve_moves(
        &mut self,
        game: &Game,
        aim: Aim,
        limit: Option<Limit>,
        watcher: Watcher,
    ) -> Result<MoveSolutions, EngineError> {
        if game.is_over() {
            return Err(EngineError::GameOver);
        }
        let start = now();
        let mut clock = Clock::limited(limit, self.resources().threads, watcher);
        self.turn_to(game)?;
        let mover = game.to_move();
        let gains = game.gains();
        let guesses = guess(game, 0.1, GUESS_NODES, &mut clock).values;

        // All the colors that take nothing lead to one position.
        let stand_in = |color: Color| match gains[color.index()] {
            0 => Color::ALL[gains.iter().position(|&gain| gain == 0).expect("this is one")],
            _ => color,
        };
        let branch = |color| {
            let game = game.after(color);
            Branch { color, known: self.recall(&game), game }
        };
        let distinct = Color::ALL.into_iter().filter(|&color| stand_in(color) == color);
        let mut branches: Vec<Branch> = distinct.map(branch).collect();
        branches.sort_by_key(|branch| -mover.view((16.0 * guesses[branch.color.index()]) as i32));

        // Under a limit, each aim is tried again with what the other colors left.
        let tries = if limit.is_some() { 2 } else { 1 };
        let count = branches.len();
        for aim in aim.stages(limit).into_iter().flat_map(|aim| std::iter::repeat_n(aim, tries)) {
            for (done, Branch { color, game, known }) in branches.iter_mut().enumerate() {
                let hint = |_: &Self, clock: &mut Clock| match aim {
                    Aim::Margin => Hint::lead(careful_guess(game, clock).lead),
                    _ => Hint::lead(guesses[color.index()]),
                };
                let share = 1.0 / (count - done) as f64;
                *known = clock.within_share(share, |clock| self.narrow(game, aim, clock, hint))?;
            }
        }
        self.unless_interrupted((), &clock)?;

        let proofs = branches
            .iter()
            .filter_map(|branch| self.proof(&branch.game, &branch.known).transpose());
        let proofs = proofs.collect::<Result<_, _>>()?;
        let after = Color::ALL.map(|color| {
            let branch = branches.iter().find(|branch| branch.color == stand_in(color));
            Bounds::of(&branch.expect("every color has a stand-in").known)
        });
        let merit =
            |color: &Color| (after[color.index()].for_player(mover).0, gains[color.index()]);
        let best = Color::ALL.into_iter().rev().max_by_key(merit).expect("there are five colors");
        let bounds = best_of(after, mover);
        Ok(MoveSolutions {
            after,
            bounds,
            best,
            nodes: clock.nodes,
            time: now() - start,
            proofs,
            statistics: clock.statistics,
        })
    }
}

/// The bounds of a position in which a player chooses among these.
fn best_of(choices: [Bounds; 5], mover: Player) -> Bounds {
    let better = if mover == Player::First { i32::max } else { i32::min };
    let merge = |one: Bounds, other: Bounds| Bounds {
        low: better(one.low, other.low),
        high: better(one.high, other.high),
    };
    choices.into_iter().fold(choices[0], merge)
}

/// The first player's final lead after each color, as a short look ahead sees it.
pub fn estimate_moves(game: &Game) -> [f64; 5] {
    careful_guess(game, &mut Clock::limited(None, 1, &mut unwatched)).values
}

/// A look ahead that grows with the position.
pub(crate) fn careful_guess(game: &Game, clock: &mut Clock) -> Guess {
    let nodes = (GUESS_SHARE * expected_nodes(game, 0.0)) as u64;
    guess(game, 0.1, nodes.clamp(GUESS_NODES, MOST_GUESS_NODES), clock)
}
