//! The threads and the memory that they share, at work on a batch of jobs.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};

use virants_proof::Method;
use virants_virus::vector::Simd;
use virants_virus::{Game, dispatch};

use super::search::{BusyMoves, Searcher, Tables, TranspositionTable};
use super::strategy::{StrategyStore, StrategyWriter};
use super::tuning::{
    BATCH_SOLO_NODES, ENTRIES_PER_MS, FEW_JOBS, SMALL_TABLE_BYTES, SOLO_NODES, Tuning,
};
use crate::clock::{Clock, Stopped};
use crate::estimate::Estimator;
use crate::{EngineError, unwatched};

/// A piece of search. It may be stopped and begun again, or done twice.
pub(super) trait SearchJob: Sync {
    type Output: Send + Sync;

    /// Whether a second thread on the same job speeds it up.
    const SHARED: bool;

    /// Must be `#[inline(always)]`, to get the vector instructions.
    fn run<S: Simd>(&self, searcher: &mut Searcher<S>) -> Result<Self::Output, Stopped>;
}

/// What searches have found out about one board under one set of rules.
#[derive(Debug)]
pub(super) struct SharedMemory {
    small_table: TranspositionTable,
    large_table: TranspositionTable,
    pub store: Option<StrategyStore>,
    /// Since the tables were made.
    nodes: u64,
    /// The count at which they next grow.
    grow_at: u64,
}

impl SharedMemory {
    pub fn new(table_bytes: usize, store: Option<StrategyStore>) -> Result<Self, EngineError> {
        let small = (table_bytes / 8).min(SMALL_TABLE_BYTES);
        Ok(Self {
            small_table: TranspositionTable::new(small)?,
            large_table: TranspositionTable::new(table_bytes - small)?,
            store,
            nodes: 0,
            grow_at: 0,
        })
    }

    pub fn drop_table(&mut self) -> Result<(), EngineError> {
        TranspositionTable::new(0).map(|table| self.large_table = table)
    }

    pub fn writer(&mut self) -> StrategyWriter<'_> {
        self.store.as_mut().map(StrategyStore::writer).unwrap_or_default()
    }

    pub fn keeps_joins(&self) -> bool {
        self.store.as_ref().is_some_and(|store| store.keeps_joins)
    }
}

/// The threads on one question.
pub(super) struct Workers<'a, 'w> {
    game: &'a Game,
    pub tuning: &'a Tuning,
    pub shared: &'a mut SharedMemory,
    pub clock: &'a mut Clock<'w>,
    /// A literal search takes one thread, and fills the table faster.
    method: Method,
    /// Until the shared count of nodes is this, one thread works alone.
    solo_until: u64,
}

impl<'a, 'w> Workers<'a, 'w> {
    pub fn new(
        game: &'a Game,
        tuning: &'a Tuning,
        shared: &'a mut SharedMemory,
        clock: &'a mut Clock<'w>,
        method: Method,
    ) -> Self {
        let solo_until = match method {
            Method::Literal => u64::MAX,
            Method::Settled => shared.nodes + SOLO_NODES,
        };
        Self { game, tuning, shared, clock, method, solo_until }
    }

    /// Does every job, in stints. Between two, the tables grow; what was found is still in them.
    pub fn run<J: SearchJob>(&mut self, jobs: &[J]) -> Result<Vec<J::Output>, Stopped> {
        let outputs: Vec<_> = jobs.iter().map(|_| OnceLock::new()).collect();
        if jobs.len() < FEW_JOBS {
            self.solo_until = self.solo_until.max(self.shared.nodes + BATCH_SOLO_NODES);
        }
        while outputs.iter().any(|output| output.get().is_none()) {
            self.clock.check()?;
            self.grow_tables();
            let shared = &mut *self.shared;
            let is_solo = self.clock.threads > 1 && shared.nodes < self.solo_until;
            let threads = if is_solo { 1 } else { self.clock.threads };
            let until = if is_solo { shared.grow_at.min(self.solo_until) } else { shared.grow_at };
            let share = (until - shared.nodes).div_ceil(threads as u64);
            let threads = if J::SHARED { threads } else { threads.min(jobs.len()) };

            let next = AtomicUsize::new(0);
            let stint =
                Stint { game: self.game, tuning: self.tuning, jobs, outputs: &outputs, next };
            let nodes_before = self.clock.nodes;
            self.clock.within(share, |clock| stint.run(shared, threads, clock));
            shared.nodes += self.clock.nodes - nodes_before;
        }
        Ok(outputs.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    fn grow_tables(&mut self) {
        let shared = &mut *self.shared;
        if shared.nodes >= shared.grow_at {
            shared.grow_at = 4 * shared.nodes.max(256);
        }
        // Growing cannot be interrupted, so it goes only as far as the clock safely allows.
        let time_left = self.clock.time_left();
        let affordable =
            time_left.map_or(u64::MAX, |left| left.as_millis() as u64 * ENTRIES_PER_MS);
        let large =
            if self.method == Method::Literal { shared.grow_at } else { shared.grow_at / 4 };
        shared.small_table.grow(shared.grow_at.min(affordable));
        shared.large_table.grow(large.min(affordable));
    }
}

/// Work on a batch of jobs, until they are done or the tables must grow.
struct Stint<'a, J: SearchJob> {
    game: &'a Game,
    tuning: &'a Tuning,
    jobs: &'a [J],
    outputs: &'a [OnceLock<J::Output>],
    next: AtomicUsize,
}

impl<J: SearchJob> Stint<'_, J> {
    fn run(&self, shared: &mut SharedMemory, threads: usize, clock: &mut Clock) {
        let tables = Tables { small: shared.small_table.view(), large: shared.large_table.view() };
        let writer = shared.store.as_mut().map(StrategyStore::writer).unwrap_or_default();
        if threads == 1 {
            return self.work(tables, None, writer, clock);
        }
        let busy = &BusyMoves::new();
        let over = Arc::new(AtomicBool::new(false));
        std::thread::scope(|scope| {
            let start = |_| {
                let writer = writer.for_another_thread();
                let over = over.clone();
                let help = move || {
                    let watcher = &mut unwatched;
                    let mut clock = Clock::limited(None, 1, watcher);
                    clock.over = Some(over);
                    self.work(tables, Some(busy), writer, &mut clock);
                    clock.nodes
                };
                // If the system refuses a thread, the others do its share.
                std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, help).ok()
            };
            let helpers: Vec<_> = (1..threads).filter_map(start).collect();
            clock.over = Some(over.clone());
            self.work(tables, Some(busy), writer, clock);
            clock.over = None;
            for helper in helpers {
                clock.nodes += helper.join().expect("a search does not panic");
            }
        })
    }

    /// Takes jobs that no thread has, and then helps with those that are unfinished.
    fn work<'a>(
        &'a self,
        tables: Tables<'a>,
        busy: Option<&'a BusyMoves>,
        writer: StrategyWriter<'a>,
        clock: &'a mut Clock,
    ) {
        let count = self.jobs.len();
        let fresh = std::iter::repeat_with(|| self.next.fetch_add(1, Relaxed));
        let turns = fresh.take_while(|&at| at < count).chain(0..if J::SHARED { count } else { 0 });
        dispatch!(simd => {
            let estimator = Estimator::new(simd, self.game.grid(simd));
            let mut searcher = Searcher { estimator, tuning: self.tuning, tables, busy, writer, clock };
            let mut ends_stint = J::SHARED;
            for at in turns.filter(|&at| self.outputs[at].get().is_none()) {
                let Ok(output) = self.jobs[at].run(&mut searcher) else {
                    ends_stint = true;
                    break;
                };
                let _ = self.outputs[at].set(output);
            }
            if let Some(over) = searcher.clock.over.as_ref().filter(|_| ends_stint) {
                over.store(true, Relaxed);
            }
        })
    }
}
