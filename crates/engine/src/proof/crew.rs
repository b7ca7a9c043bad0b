//! The threads and the memory that they share, at work on a batch of jobs.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};

use virants_virus::vector::Simd;
use virants_virus::{Game, dispatch};

use super::claims::Claims;
use super::search::Search;
use super::strategy::{Library, Writer};
use super::table::{Entries, Table};
use super::tuning::Tuning;
use crate::clock::{Clock, Stopped};
use crate::estimate::Estimator;
use crate::{EngineError, unwatched};

/// What fits in a core's own cache.
const SMALL_TABLE_BYTES: usize = 1 << 20;
/// How much table to grow for each millisecond that is left: a fraction of what a busy machine,
/// slow to hand out fresh pages, can do in that time.
const ENTRIES_PER_MS: u64 = 3000;
/// Questions that take less than this are not worth starting a thread for.
const SOLO_NODES: u64 = 300;
/// The same for a batch of few jobs. Most of those mend a small failure.
const BATCH_SOLO_NODES: u64 = 48;
const FEW_JOBS: usize = 8;

/// A piece of search. It may be stopped and begun again, or done twice.
pub(super) trait Job: Sync {
    type Output: Send + Sync;

    /// Whether a second thread on the same job speeds it up.
    const SHARED: bool;

    /// Must be `#[inline(always)]`, to get the vector instructions.
    fn run<S: Simd>(&self, search: &mut Search<S>) -> Result<Self::Output, Stopped>;
}

/// What searches have found out about one board under one set of rules.
#[derive(Debug)]
pub(super) struct Store {
    tables: [Table; 2],
    pub library: Option<Library>,
    /// Nodes since the table was made, and the count at which it next grows.
    nodes: u64,
    room: u64,
}

impl Store {
    pub fn new(table_bytes: usize, library_bytes: Option<usize>) -> Result<Self, EngineError> {
        let small = (table_bytes / 8).min(SMALL_TABLE_BYTES);
        Ok(Self {
            tables: [Table::new(small)?, Table::new(table_bytes - small)?],
            library: library_bytes.map(Library::new).transpose()?,
            nodes: 0,
            room: 0,
        })
    }

    pub fn drop_table(&mut self) -> Result<(), EngineError> {
        Table::new(0).map(|table| self.tables[1] = table)
    }

    pub fn writer(&mut self) -> Writer<'_> {
        self.library.as_mut().map(Library::writer).unwrap_or_default()
    }
}

/// The threads on one question.
pub(super) struct Crew<'a, 'w> {
    pub game: &'a Game,
    pub tuning: &'a Tuning,
    pub store: &'a mut Store,
    pub clock: &'a mut Clock<'w>,
    /// Whether the search is of the real game, which takes one thread and fills the table faster.
    real: bool,
    solo_until: u64,
}

impl<'a, 'w> Crew<'a, 'w> {
    pub fn new(
        game: &'a Game,
        tuning: &'a Tuning,
        store: &'a mut Store,
        clock: &'a mut Clock<'w>,
        real: bool,
    ) -> Self {
        let solo_until = if real { u64::MAX } else { store.nodes + SOLO_NODES };
        Self { game, tuning, store, clock, real, solo_until }
    }

    /// Does every job, in rounds. Between two, the table grows; what was found is still in it.
    pub fn run<J: Job>(&mut self, jobs: &[J]) -> Result<Vec<J::Output>, Stopped> {
        let outputs: Vec<_> = jobs.iter().map(|_| OnceLock::new()).collect();
        if jobs.len() < FEW_JOBS {
            self.solo_until = self.solo_until.max(self.store.nodes + BATCH_SOLO_NODES);
        }
        while outputs.iter().any(|output| output.get().is_none()) {
            self.clock.check()?;
            self.grow_tables();
            let (store, first_node) = (&mut *self.store, self.clock.nodes);
            let (mut threads, mut until) = (self.clock.threads, store.room);
            if threads > 1 && store.nodes < self.solo_until {
                (threads, until) = (1, until.min(self.solo_until));
            }
            let share = (until - store.nodes).div_ceil(threads as u64);
            let threads = if J::SHARED { threads } else { threads.min(jobs.len()) };
            let round = Round {
                game: self.game,
                tuning: self.tuning,
                jobs,
                outputs: &outputs,
                next: AtomicUsize::new(0),
            };
            self.clock.within(share, |clock| round.run(store, threads, clock));
            store.nodes += self.clock.nodes - first_node;
        }
        Ok(outputs.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    fn grow_tables(&mut self) {
        let store = &mut *self.store;
        if store.nodes >= store.room {
            store.room = 4 * store.nodes.max(256);
        }
        // Growing cannot be interrupted, so it goes only as far as the clock safely allows.
        let affordable = self
            .clock
            .time_left()
            .map_or(u64::MAX, |left| left.as_millis() as u64 * ENTRIES_PER_MS);
        store.tables[0].grow(store.room.min(affordable));
        store.tables[1].grow(if self.real { store.room } else { store.room / 4 }.min(affordable));
    }
}

struct Round<'a, J: Job> {
    game: &'a Game,
    tuning: &'a Tuning,
    jobs: &'a [J],
    outputs: &'a [OnceLock<J::Output>],
    next: AtomicUsize,
}

impl<J: Job> Round<'_, J> {
    fn run(&self, store: &mut Store, threads: usize, clock: &mut Clock) {
        let tables = store.tables.each_mut().map(Table::entries);
        let writer = store.library.as_mut().map(Library::writer).unwrap_or_default();
        if threads == 1 {
            return self.work(tables, None, writer, clock);
        }
        let (claims, over) = (&Claims::new(), Arc::new(AtomicBool::new(false)));
        std::thread::scope(|scope| {
            let start = |_| {
                let (writer, over) = (writer.for_another_thread(), over.clone());
                let help = move || {
                    let watcher = &mut unwatched;
                    let mut clock = Clock::limited(None, 1, watcher);
                    clock.over = Some(over);
                    self.work(tables, Some(claims), writer, &mut clock);
                    clock.nodes
                };
                // If the system refuses a thread, the others do its share.
                std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, help).ok()
            };
            let helpers: Vec<_> = (1..threads).filter_map(start).collect();
            clock.over = Some(over.clone());
            self.work(tables, Some(claims), writer, clock);
            clock.over = None;
            for helper in helpers {
                clock.nodes += helper.join().expect("a search does not panic");
            }
        })
    }

    /// Takes jobs that no thread has, and then helps with those that are unfinished.
    fn work<'a>(
        &'a self,
        tables: [Entries<'a>; 2],
        claims: Option<&'a Claims>,
        writer: Writer<'a>,
        clock: &'a mut Clock,
    ) {
        let count = self.jobs.len();
        let fresh = std::iter::repeat_with(|| self.next.fetch_add(1, Relaxed));
        let turns = fresh.take_while(|&at| at < count).chain(0..if J::SHARED { count } else { 0 });
        dispatch!(simd => {
            let (estimator, tuning) = (Estimator::new(simd, self.game.grid(simd)), self.tuning);
            let mut search = Search { estimator, tuning, tables, claims, writer, clock, sketch: None };
            let mut ends_round = J::SHARED;
            for at in turns.filter(|&at| self.outputs[at].get().is_none()) {
                let Ok(output) = self.jobs[at].run(&mut search) else {
                    ends_round = true;
                    break;
                };
                let _ = self.outputs[at].set(output);
            }
            if let Some(over) = search.clock.over.as_ref().filter(|_| ends_round) {
                over.store(true, Relaxed);
            }
        })
    }
}
