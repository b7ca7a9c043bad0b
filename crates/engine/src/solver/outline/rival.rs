//! The two-sided search as a rival to the outlines, on patterned boards.
//!
//! The estimate was trained on random boards, and on a pattern it can be wrong by many cells. That
//! does little harm if one side wins easily, but an outline of a close question is forever retracted.

use virants_virus::vector::Simd;
use virants_virus::{Board, Cells, Color};

use super::appraisal::Appraisal;
use crate::clock::Stopped;
use crate::solver::search::{Searcher, TwoSided, opposing_goal};
use crate::solver::strategy::Strategy;
use crate::solver::tuning::{HEAD_START_NODES, RIVAL_SHARE, RIVAL_TASK_NODES};

/// When the two-sided search has a task.
#[derive(Debug)]
pub(in crate::solver) struct Rival {
    /// The nodes that it is owed.
    credit: i64,
    /// Whether a thread is running it.
    is_out: bool,
}

impl Rival {
    /// `None` unless the board is patterned. The outlines have a head start.
    pub fn on(board: &Board) -> Option<Self> {
        let credit = -RIVAL_SHARE * HEAD_START_NODES;
        is_patterned(board).then_some(Self { credit, is_out: false })
    }

    /// One that has every task, for the tests.
    pub fn ahead() -> Self {
        Self { credit: i64::MAX / 2, is_out: false }
    }

    /// Whether it is owed a task, which it then has until it hands that in.
    pub(super) fn claim(&mut self) -> bool {
        let is_owed = self.credit > 0 && !self.is_out;
        self.is_out |= is_owed;
        is_owed
    }

    pub(super) fn hand_in(&mut self, nodes: u64) {
        self.credit -= nodes as i64;
        self.is_out = false;
    }

    pub(super) fn note_outline_work(&mut self, nodes: u64) {
        self.credit += RIVAL_SHARE * nodes as i64;
    }
}

/// How far the two-sided search has come with a lemma.
#[derive(Clone, Copy, Debug)]
pub(super) enum Standing {
    /// The mover's color that it is working on, if it has got that far.
    Trying(Option<Color>),
    Proved(Strategy),
    Refuted,
}

/// Some nodes of work on a lemma. The next call goes on from what this one left in the table.
#[inline(always)]
pub(super) fn search<S: Simd>(root: &Appraisal, searcher: &mut Searcher<S>) -> Standing {
    let Appraisal { lemma, advice, .. } = root;
    let position = lemma.draft(searcher.estimator.simd).position;
    let goal = if lemma.proving { lemma.goal() } else { opposing_goal(lemma.goal()) };
    let until = searcher.clock.nodes + RIVAL_TASK_NODES;
    let mut search = TwoSided { searcher, until, stopped_at: None };
    match search.search(&position, goal, advice.favorite) {
        Ok(verdict) if verdict.for_mover == lemma.proving => Standing::Proved(verdict.strategy),
        Ok(_) => Standing::Refuted,
        Err(Stopped) => Standing::Trying(search.stopped_at),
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

#[test]
fn patterns_are_told_from_random_boards_of_any_number_of_colors() {
    let board = |color: &dyn Fn(usize, usize) -> usize| {
        let is_start = |cell| cell == (15, 0) || cell == (0, 19);
        let digit =
            |cell: (usize, usize)| if is_start(cell) { 0 } else { 1 + color(cell.0, cell.1) };
        Board::from_digits(16, 20, |cell| digit(cell) as i64).unwrap()
    };
    for colors in 2..=5 {
        assert!(is_patterned(&board(&|_, col| col % colors)));
        assert!(is_patterned(&board(&|row, col| (row / 2 + col) % colors)));
        assert!(is_patterned(&board(&|row, col| (row / 3 + col / 3) % colors)));
        for seed in 0..50 {
            let random = &mut virants_virus::Random::new(seed);
            let drawn: Vec<_> = (0..320).map(|_| random.below(colors)).collect();
            assert!(!is_patterned(&board(&|row, col| drawn[20 * row + col])));
        }
    }
}
