use virants_virus::vector::Simd;

use super::table::TableView;
use crate::clock::Clock;
use crate::estimate::Estimator;
use crate::solver::strategy::StrategyWriter;
use crate::solver::tuning::{SMALL_CELLS, Tuning};

/// What one thread searches with.
pub(in crate::solver) struct Searcher<'a, 'w, S: Simd> {
    pub estimator: Estimator<'static, S>,
    pub tuning: &'a Tuning,
    pub tables: Tables<'a>,
    pub writer: StrategyWriter<'a>,
    pub clock: &'a mut Clock<'w>,
}

/// The two transposition tables.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Tables<'a> {
    pub small: TableView<'a>,
    pub large: TableView<'a>,
}

impl<'a> Tables<'a> {
    /// The one for positions with this many open cells.
    #[inline(always)]
    pub fn for_cells(&self, cells: i32) -> TableView<'a> {
        if cells >= SMALL_CELLS { self.large } else { self.small }
    }
}
