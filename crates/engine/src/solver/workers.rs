//! Runs a search in stints, between which the tables grow.

use virants_virus::vector::Simd;
use virants_virus::{Game, dispatch};

use super::search::{Searcher, Tables};
use super::shared::SharedMemory;
use super::strategy::StrategyWriter;
use super::tuning::Tuning;
use crate::Activity;
use crate::clock::{Clock, Stopped};
use crate::estimate::Estimator;

/// A piece of search. It may be stopped and begun again.
pub(super) trait SearchJob {
    type Output;

    /// Must be `#[inline(always)]`, to get the vector instructions.
    fn run<S: Simd>(&self, searcher: &mut Searcher<S>) -> Result<Self::Output, Stopped>;
}

/// The threads on one question.
pub(super) struct Workers<'a, 'w> {
    pub game: &'a Game,
    pub tuning: &'a Tuning,
    pub shared: &'a mut SharedMemory,
    pub clock: &'a mut Clock<'w>,
}

impl Workers<'_, '_> {
    /// Does a job on this thread.
    pub fn run<J: SearchJob>(&mut self, activity: Activity, job: &J) -> Result<J::Output, Stopped> {
        loop {
            let stint = self.stint(u64::MAX, |crew, writer, clock| {
                let mark = clock.mark();
                let output = dispatch!(simd => job.run(&mut crew.searcher(simd, writer, clock)));
                clock.charge(activity, mark);
                output
            });
            if let Ok(output) = stint? {
                return Ok(output);
            }
        }
    }

    /// Grows the tables, and lets some work go on until they must grow again. What it found by
    /// then is still in them.
    pub fn stint<T>(
        &mut self,
        most_nodes: u64,
        work: impl FnOnce(Crew, StrategyWriter, &mut Clock) -> T,
    ) -> Result<T, Stopped> {
        self.clock.check()?;
        let nodes = self.shared.grow_tables(self.clock.time_left());
        let (tables, writer) = self.shared.open();
        let crew = Crew { game: self.game, tuning: self.tuning, tables };
        let nodes_before = self.clock.nodes;
        let result = self.clock.within(nodes.min(most_nodes), |clock| work(crew, writer, clock));
        self.shared.nodes += self.clock.nodes - nodes_before;
        Ok(result)
    }
}

/// What all the threads of a stint have in common.
#[derive(Clone, Copy)]
pub(super) struct Crew<'a> {
    game: &'a Game,
    tuning: &'a Tuning,
    tables: Tables<'a>,
}

impl<'a> Crew<'a> {
    #[inline(always)]
    pub fn searcher<'w, S: Simd>(
        self,
        simd: S,
        writer: StrategyWriter<'a>,
        clock: &'a mut Clock<'w>,
    ) -> Searcher<'a, 'w, S> {
        let mut estimator = Estimator::new(simd, self.game.grid(simd));
        estimator.margin = self.tuning.shallow_margin;
        Searcher { estimator, tuning: self.tuning, tables: self.tables, writer, clock }
    }
}
