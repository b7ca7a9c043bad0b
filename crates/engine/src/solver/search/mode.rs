//! The points on which the exact search and a sketch differ.

use virants_virus::Position;
use virants_virus::vector::Simd;

use super::cost::{MoveCosts, Target};
use super::entry::Finding;
use super::table::TableView;
use crate::key::{Key, Topic};
use crate::solver::strategy::{Groups, Strategy, StrategyWriter};
use crate::solver::tuning::Tuning;

pub(in crate::solver) trait Mode {
    type Finding: Finding;

    /// Whether a finding says how long it takes, which needs the time to fill each pocket.
    const COUNTS_MOVES: bool;

    /// Whether it tries merging all the opponent's colors before it weighs other merges. An
    /// outline's joins have a better use for the spare cells.
    const SWEEPS: bool;

    /// Each mode has keys of its own, so none reads what another wrote.
    fn topic(&self, proving: bool) -> Topic;

    /// A chance to change what the opponent's merged moves seem to cost.
    #[inline(always)]
    fn weigh_merges(&self, _costs: &mut MoveCosts, _target: Target, _tuning: &Tuning) {}

    /// What it takes for granted, with the prover to move. `cost_seen` is from an earlier attempt.
    #[inline(always)]
    fn grant(
        &mut self,
        _key: Key,
        _costs: &MoveCosts,
        _cost_seen: f32,
        _budget: f32,
        _tuning: &Tuning,
    ) -> Option<Self::Finding> {
        None
    }

    /// Told of each target that it finds out of reach.
    #[inline(always)]
    fn concede<S: Simd>(&self, _table: TableView, _position: &Position<S>, _target: Target) {}

    /// Combines an answer to each group of the opponent's colors. `None` if the store is full.
    fn combine(
        groups: Groups,
        answers: &[Self::Finding],
        writer: &mut StrategyWriter,
    ) -> Option<Self::Finding>;
}

/// It takes nothing for granted, so what it finds is proved.
pub(in crate::solver) struct Exact;

impl Mode for Exact {
    type Finding = Strategy;
    const COUNTS_MOVES: bool = true;
    const SWEEPS: bool = true;

    #[inline(always)]
    fn topic(&self, proving: bool) -> Topic {
        Topic::Exact(proving)
    }

    #[inline(always)]
    fn combine(
        groups: Groups,
        answers: &[Strategy],
        writer: &mut StrategyWriter,
    ) -> Option<Strategy> {
        writer.answers(groups, answers)
    }
}
