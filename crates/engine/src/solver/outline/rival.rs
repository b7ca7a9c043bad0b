//! The two-sided search as a rival to the outlines, on patterned boards.
//!
//! The estimate was trained on random boards, and on a pattern it can be wrong by many cells. That
//! does little harm if one side wins easily, but an outline of a close question is forever retracted.

use virants_virus::vector::Simd;
use virants_virus::{Board, Cells};

use super::appraisal::Appraisal;
use crate::clock::Stopped;
use crate::solver::search::{Attempt, Searcher, TwoSided};
use crate::solver::strategy::Strategy;
use crate::solver::tuning::{HEAD_START_NODES, RIVAL_SHARE, RIVAL_TURN_NODES};
use crate::solver::workers::SearchJob;

/// When the two-sided search has a turn.
#[derive(Debug)]
pub(super) struct Rival {
    /// The nodes that it is owed. They are negative until the outlines have had a head start.
    credit: i64,
    /// Whether a thread is running it.
    is_out: bool,
}

impl Rival {
    /// `None` unless the board is patterned.
    pub fn on(board: &Board) -> Option<Self> {
        is_patterned(board)
            .then_some(Self { credit: -RIVAL_SHARE * HEAD_START_NODES, is_out: false })
    }

    pub fn take(&mut self, root: &Appraisal) -> Option<DecideLemma> {
        let has_turn = self.credit > 0 && !self.is_out;
        self.is_out |= has_turn;
        has_turn.then_some(DecideLemma(*root))
    }

    pub fn hand_in(&mut self, nodes: u64) {
        self.credit -= nodes as i64;
        self.is_out = false;
    }

    pub fn note_outline_work(&mut self, nodes: u64) {
        self.credit += RIVAL_SHARE * nodes as i64;
    }
}

/// A turn of the two-sided search. The next goes on from what this one left in the tables.
pub(super) struct DecideLemma(Appraisal);

impl SearchJob for DecideLemma {
    type Output = Attempt<Strategy>;

    #[inline(always)]
    fn run<S: Simd>(&self, searcher: &mut Searcher<S>) -> Result<Self::Output, Stopped> {
        let Self(Appraisal { lemma, advice, .. }) = self;
        let position = lemma.draft(searcher.estimator.simd).position;
        let goal = if lemma.proving { lemma.goal() } else { 1 - lemma.goal() };
        let until = searcher.clock.nodes + RIVAL_TURN_NODES;
        let verdict = TwoSided { searcher, until }.search(&position, goal, advice.favorite)?;
        Ok(match verdict.for_mover == lemma.proving {
            true => Attempt::Found(verdict.strategy),
            false => Attempt::Costs(f32::INFINITY),
        })
    }
}

/// Whether some small shift lays cells on others of their own color far more often than chance would.
fn is_patterned(board: &Board) -> bool {
    let area = board.area() as f32;
    let chance: f32 = board.colored().iter().map(|cells| (cells.len() as f32 / area).powi(2)).sum();
    let all = board.colored().iter().fold(Cells::default(), |all, &cells| all | cells);
    let mut shifts = (0..=4).flat_map(|down| (-6..=6).map(move |right| (down, right)));
    shifts.any(|shift| {
        let pairs = overlap(&all, shift) as f32;
        let alike: u32 = board.colored().iter().map(|cells| overlap(cells, shift)).sum();
        shift > (0, 0) && pairs >= area / 2.0 && alike as f32 >= pairs * f32::midpoint(chance, 1.0)
    })
}

/// How many of some cells land on others of them.
fn overlap(cells: &Cells, (down, right): (usize, i32)) -> u32 {
    let shifted = |row: u32| if right < 0 { row >> -right } else { row << right };
    let pairs = cells.0.iter().zip(&cells.0[down..]);
    pairs.map(|(&upper, &lower)| (shifted(upper) & lower).count_ones()).sum()
}
