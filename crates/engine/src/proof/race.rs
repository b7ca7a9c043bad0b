//! One yes-or-no question. Just one of the two sides has a proof, and both are sought.

use virants_virus::vector::{Bits, Simd};
use virants_virus::{ByPlayer, Color, Game, Player};

use super::crew::{Crew, Job};
use super::lemma::Draft;
use super::outline::{Outline, Prove};
use super::search::{Advice, Attempt, Search};
use super::sketch::{Appraisal, Caution};
use super::strategy::Proof;
use crate::clock::Stopped;

/// A sketch can wrongly give up on both sides. After this many, the depth-first search takes over.
const CAUTIONS: u8 = 3;

/// Can `player` force a lead of `goal`?
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub game: &'a Game,
    pub player: Player,
    pub goal: i32,
    /// The move that the mover's proof should begin with, unless another is far cheaper.
    pub favorite: Option<Color>,
}

/// Room for an outline, and the one that the clock stopped last.
#[derive(Debug)]
pub(super) struct Desk {
    pub lemmas: usize,
    pub unfinished: Option<Outline>,
}

impl Desk {
    fn attempt(
        &mut self,
        root: &Appraisal,
        caution: Caution,
        budget: f32,
        crew: &mut Crew,
    ) -> Result<Attempt, Stopped> {
        self.unfinished.take_if(|outline| !outline.is_for(root, caution));
        let outline =
            self.unfinished.get_or_insert_with(|| Outline::new(*root, caution, self.lemmas));
        let attempt = outline.attempt(budget, crew)?;
        self.unfinished = None;
        Ok(attempt)
    }
}

impl Question<'_> {
    /// The opponent's goal is that the player's is missed.
    pub fn goal_of(&self, side: Player) -> i32 {
        if side == self.player { self.goal } else { 1 - self.goal }
    }

    /// The fewest cells with which a side reaches its goal, whoever gets the others.
    pub fn cells_of(&self, side: Player) -> i32 {
        (self.game.board().area() as i32 + self.goal_of(side) + 1).div_euclid(2)
    }

    /// The side that reaches its goal in the game without a move limit, and its proof.
    pub(super) fn race(
        &self,
        desk: &mut Desk,
        crew: &mut Crew,
    ) -> Result<(Player, Proof), Stopped> {
        let roots = crew.run(&[Pose(*self)])?[0];
        let large = roots[self.player].lemma.cells >= crew.tuning.outline_cells;
        for caution in
            (0..CAUTIONS).filter(|_| large).map(|level| Some(Caution(level))).chain([None])
        {
            let resumed = |side: &Player| {
                desk.unfinished
                    .as_ref()
                    .zip(caution)
                    .is_some_and(|(it, caution)| it.is_for(&roots[*side], caution))
            };
            let first = Player::BOTH.into_iter().find(resumed).unwrap_or(self.player);
            // The work goes to whichever side seems cheaper.
            let mut costs = ByPlayer([0.0f32; 2]);
            while costs.0.iter().any(|&cost| cost < f32::INFINITY) {
                let side = if costs[!first] < costs[first] { !first } else { first };
                let (root, budget) = (&roots[side], crew.tuning.side_patience * costs[!side]);
                let attempt = match caution {
                    Some(caution) => desk.attempt(root, caution, budget, crew)?,
                    None => crew.run(&[Prove { appraisal: root, budget }])?[0],
                };
                match attempt {
                    Attempt::Proved(proof) => return Ok((side, proof.filling(root.fill))),
                    Attempt::Costs(cost) => costs[side] = cost,
                }
            }
        }
        unreachable!("one side or the other reaches its goal")
    }
}

/// States each side's goal as a lemma.
struct Pose<'a>(Question<'a>);

impl Job for Pose<'_> {
    type Output = ByPlayer<Appraisal>;
    const SHARED: bool = false;

    #[inline(always)]
    fn run<S: Simd>(&self, search: &mut Search<S>) -> Result<Self::Output, Stopped> {
        let (Self(question @ Question { game, .. }), simd) = (self, search.estimator.simd);
        let mut roots = arrayvec::ArrayVec::<_, 2>::new();
        for side in Player::BOTH {
            let proving = side == game.to_move();
            let (lemma, fill) = search.settle_draft(&Draft {
                position: game.position(simd),
                owned: Bits::load(simd, &game.owned(side)),
                need: question.cells_of(side) - i32::from(game.counts()[side]),
                proving,
            });
            let advice = Advice { leads: None, favorite: question.favorite.filter(|_| proving) };
            roots.push(Appraisal { lemma, fill, cost: f32::INFINITY, safe: false, advice });
        }
        Ok(ByPlayer([roots[0], roots[1]]))
    }
}

/// Answers the question by a search of the real game.
impl Job for Question<'_> {
    type Output = (Player, Proof);
    const SHARED: bool = false;

    #[inline(always)]
    fn run<S: Simd>(&self, search: &mut Search<S>) -> Result<Self::Output, Stopped> {
        let position = self.game.position(search.estimator.simd);
        for side in [self.player, !self.player] {
            let (proving, goal) = (side == self.game.to_move(), self.goal_of(side));
            if let Some(proof) = search.decide(&position, proving, goal, self.game.plies_left())? {
                return Ok((side, proof));
            }
        }
        unreachable!("one side or the other reaches its goal")
    }
}
