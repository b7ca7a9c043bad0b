//! One yes-or-no question. Just one of the two sides has a strategy.

use arrayvec::ArrayVec;
use virants_virus::vector::{Bits, Simd};
use virants_virus::{ByPlayer, Color, Game, Player};

use super::outline::{Appraisal, Draft, ProveLemma};
use super::search::{Advice, Attempt, Line, Searcher, decide, need, opposing_goal};
use super::strategy::Strategy;
use super::workers::{SearchJob, Workers};
use crate::Activity;
use crate::clock::Stopped;

/// Can `player` force a lead of `goal`?
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub game: &'a Game,
    pub player: Player,
    pub goal: i32,
    /// The move that the mover's strategy should begin with, unless another is far cheaper.
    pub favorite: Option<Color>,
    /// The moves that either side's strategy should agree with, where it can.
    pub line: Line,
}

impl Question<'_> {
    pub fn goal_of(&self, side: Player) -> i32 {
        if side == self.player { self.goal } else { opposing_goal(self.goal) }
    }

    /// The fewest cells with which a side reaches its goal, whoever gets the others.
    pub fn cells_of(&self, side: Player) -> i32 {
        need(self.goal_of(side), 0, self.game.board().area() as i32)
    }

    /// Each side's goal, as a lemma.
    pub(super) fn roots(&self, workers: &mut Workers) -> Result<ByPlayer<Appraisal>, Stopped> {
        workers.run(Activity::Guess, &StateLemmas(*self))
    }

    /// The side that reaches its goal in the game without a move limit, and its strategy, by the
    /// depth-first search. The work goes to whichever side seems cheaper.
    pub(super) fn race(
        &self,
        roots: &ByPlayer<Appraisal>,
        workers: &mut Workers,
    ) -> Result<(Player, Strategy), Stopped> {
        let player = self.player;
        let mut costs = ByPlayer([0.0f32; 2]);
        while costs.0.iter().any(|&cost| cost < f32::INFINITY) {
            let side = if costs[!player] < costs[player] { !player } else { player };
            let root = &roots[side];
            let budget = workers.tuning.side_patience * costs[!side];
            match workers.run(Activity::Race, &ProveLemma { appraisal: *root, budget })? {
                Attempt::Found(strategy) => return Ok((side, strategy.filling(root.fill))),
                Attempt::Costs(cost) => costs[side] = cost,
            }
        }
        unreachable!("one side or the other reaches its goal")
    }

    /// The same for the real game.
    pub(super) fn decide_literally(
        &self,
        workers: &mut Workers,
    ) -> Result<(Player, Strategy), Stopped> {
        workers.run(Activity::Literal, &DecideLiterally(*self))
    }
}

struct StateLemmas<'a>(Question<'a>);

impl SearchJob for StateLemmas<'_> {
    type Output = ByPlayer<Appraisal>;

    #[inline(always)]
    fn run<S: Simd>(&self, searcher: &mut Searcher<S>) -> Result<Self::Output, Stopped> {
        let Self(question) = self;
        let game = question.game;
        let simd = searcher.estimator.simd;
        let mut roots = ArrayVec::<_, 2>::new();
        for side in Player::BOTH {
            let proving = side == game.to_move();
            let draft = Draft {
                position: game.position(simd),
                owned: Bits::load(simd, &game.owned(side)),
                need: question.cells_of(side) - i32::from(game.counts()[side]),
                proving,
            };
            let (lemma, fill) = draft.lemma(&searcher.estimator.settle(&draft.position));
            let advice = Advice { leads: None, favorite: question.favorite, line: question.line };
            roots.push(Appraisal { lemma, fill, cost: f32::INFINITY, is_safe: false, advice });
        }
        Ok(ByPlayer([roots[0], roots[1]]))
    }
}

struct DecideLiterally<'a>(Question<'a>);

impl SearchJob for DecideLiterally<'_> {
    type Output = (Player, Strategy);

    #[inline(always)]
    fn run<S: Simd>(&self, searcher: &mut Searcher<S>) -> Result<Self::Output, Stopped> {
        let Self(question) = self;
        let game = question.game;
        let position = game.position(searcher.estimator.simd);
        for side in [question.player, !question.player] {
            let proving = side == game.to_move();
            let goal = question.goal_of(side);
            if let Some(strategy) = decide(searcher, &position, proving, goal, game.plies_left())? {
                return Ok((side, strategy));
            }
        }
        unreachable!("one side or the other reaches its goal")
    }
}
