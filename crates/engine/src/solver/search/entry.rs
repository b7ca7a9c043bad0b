//! What the transposition table holds for a position.

use virants_virus::Color;

use super::table::Packed;
use crate::solver::strategy::{Groups, Handle, Strategy};

/// What a search finds when it succeeds. Only a [`Strategy`] is a proof.
pub(in crate::solver) trait Finding: Copy + Default {
    /// The same, after a move of the prover's.
    fn after(self, color: Color) -> Self;
    /// The same, where some more pockets take this many moves to fill.
    fn filling(self, moves: u16) -> Self;
    fn to_word(self) -> u64;
    fn from_word(word: u64) -> Self;
}

impl Finding for Strategy {
    #[inline(always)]
    fn after(self, color: Color) -> Self {
        self.after(color)
    }

    #[inline(always)]
    fn filling(self, moves: u16) -> Self {
        self.filling(moves)
    }

    #[inline(always)]
    fn to_word(self) -> u64 {
        u64::from(self.handle.0) | u64::from(self.moves) << 32 | u64::from(self.fill) << 48
    }

    #[inline(always)]
    fn from_word(word: u64) -> Self {
        Self { handle: Handle(word as u32), moves: (word >> 32) as u16, fill: (word >> 48) as u16 }
    }
}

/// How a search ended.
#[derive(Clone, Copy, Debug)]
pub(in crate::solver) enum Attempt<F> {
    Found(F),
    /// The work expected to remain, which is over the budget. Infinite if nothing can be found.
    Costs(f32),
}

/// What is known of one position, for one prover. Needs are from 1 to 1023; 0 is "none".
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct TableEntry<F> {
    /// The largest need that is met, and how.
    pub met: u16,
    pub finding: F,
    /// The smallest need that is out of reach.
    pub refuted: u16,
    /// The need of the last unfinished attempt, the work it expected to remain, and the
    /// opponent's moves that it had answered.
    pub tried: u16,
    pub cost: f32,
    pub answered: Groups,
}

impl<F: Finding> TableEntry<F> {
    /// The answer, if what is known spares a search.
    #[inline(always)]
    pub fn cutoff(&self, need: u16, budget: f32) -> Option<Attempt<F>> {
        if self.met >= need {
            Some(Attempt::Found(self.finding))
        } else if (1..=need).contains(&self.refuted) {
            Some(Attempt::Costs(f32::INFINITY))
        } else {
            let is_too_dear = (1..=need).contains(&self.tried) && self.cost > budget;
            is_too_dear.then_some(Attempt::Costs(self.cost))
        }
    }

    /// Whether it holds a failure that would count against this need.
    #[inline(always)]
    pub fn doubts(&self, need: u16) -> bool {
        self.met < need && [self.refuted, self.tried].iter().any(|at| (1..=need).contains(at))
    }

    #[inline(always)]
    pub fn forget_doubts(&mut self, need: u16) {
        let refuted = if self.refuted == 0 { 0 } else { self.refuted.max(need + 1) };
        *self = Self { met: self.met, finding: self.finding, refuted, ..Self::default() };
    }

    #[inline(always)]
    pub fn learn(&mut self, need: u16, attempt: Attempt<F>, answered: Groups) {
        match attempt {
            Attempt::Found(finding) if need > self.met => {
                self.met = need;
                self.finding = finding;
            }
            Attempt::Found(_) => {}
            Attempt::Costs(f32::INFINITY) => self.refuted = need,
            Attempt::Costs(cost) => *self = Self { tried: need, cost, answered, ..*self },
        }
    }
}

impl<F: Finding> Packed for TableEntry<F> {
    #[inline(always)]
    fn pack(&self) -> [u64; 2] {
        let needs = [self.met, self.refuted, self.tried].map(u64::from);
        debug_assert!(needs.iter().all(|&need| need < 1024));
        let rest = needs[0]
            | needs[1] << 10
            | needs[2] << 20
            | u64::from(self.answered.0) << 30
            | u64::from(self.cost.to_bits() >> 16) << 48;
        [self.finding.to_word(), rest]
    }

    #[inline(always)]
    fn unpack([finding, rest]: [u64; 2]) -> Self {
        let need = |at: u32| (rest >> at) as u16 & 1023;
        Self {
            met: need(0),
            finding: F::from_word(finding),
            refuted: need(10),
            tried: need(20),
            cost: f32::from_bits(((rest >> 48) as u32) << 16),
            answered: Groups((rest >> 30) as u16),
        }
    }
}
