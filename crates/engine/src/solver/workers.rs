//! Runs searches, on one thread or on several.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, TryLockError};

use virants_virus::vector::Simd;
use virants_virus::{Game, dispatch};

use super::search::{Searcher, Tables};
use super::shared::SharedMemory;
use super::strategy::StrategyWriter;
use super::tuning::{SOLO_NODES, Tuning};
use crate::clock::{Clock, Stopped};
use crate::estimate::Estimator;
use crate::{Activity, unwatched};

/// A piece of search. It may be stopped and begun again.
pub(super) trait SearchJob {
    type Output;

    /// Must be `#[inline(always)]`, to get the vector instructions.
    fn run<S: Simd>(&self, searcher: &mut Searcher<S>) -> Result<Self::Output, Stopped>;
}

/// Work that threads take a task at a time. One thread updates it while the others search.
pub(super) trait Agenda: Send {
    type Task: SearchJob;

    /// `None` if it is done, or if all that is left must wait for tasks that are out.
    fn take(&mut self) -> Option<Self::Task>;

    fn is_done(&self) -> bool;

    fn activity(task: &Self::Task) -> Activity;

    /// Takes a task back, with its output unless it was stopped. Gives `None` if the store is full.
    fn hand_in(
        &mut self,
        task: Self::Task,
        output: Option<<Self::Task as SearchJob>::Output>,
        nodes: u64,
        writer: &mut StrategyWriter,
    ) -> Option<()>;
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

    /// Works through an agenda on all the threads.
    pub fn share(&mut self, agenda: &mut impl Agenda) -> Result<(), Stopped> {
        let mut threads = 1;
        let mut most_nodes = if self.clock.threads > 1 { SOLO_NODES } else { u64::MAX };
        while !agenda.is_done() {
            let desk = Desk { agenda: Mutex::new(agenda), handed_in: AtomicU64::new(0) };
            self.stint(most_nodes, |crew, writer, clock| {
                crew.share(&desk, threads, writer, clock)
            })?;
            (threads, most_nodes) = (self.clock.threads, u64::MAX);
        }
        Ok(())
    }

    /// Grows the tables, and lets some work go on until they must grow again. What it found by
    /// then is still in them.
    fn stint<T>(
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
struct Crew<'a> {
    game: &'a Game,
    tuning: &'a Tuning,
    tables: Tables<'a>,
}

impl<'a> Crew<'a> {
    #[inline(always)]
    fn searcher<'w, S: Simd>(
        self,
        simd: S,
        writer: StrategyWriter<'a>,
        clock: &'a mut Clock<'w>,
    ) -> Searcher<'a, 'w, S> {
        let mut estimator = Estimator::new(simd, self.game.grid(simd));
        estimator.margin = self.tuning.shallow_margin;
        Searcher { estimator, tuning: self.tuning, tables: self.tables, writer, clock }
    }

    /// The first thread to stop ends the stint.
    fn share(
        self,
        desk: &Desk<impl Agenda>,
        threads: usize,
        writer: StrategyWriter,
        clock: &mut Clock,
    ) {
        let allowance = clock.allowance();
        std::thread::scope(|scope| {
            let start = |_| {
                let writer = writer.for_another_thread();
                let allowance = &allowance;
                let help = move || {
                    let watcher = &mut unwatched;
                    let mut clock = Clock::limited(None, 1, watcher);
                    clock.sharing(allowance, |clock| self.work(desk, writer, clock));
                    (clock.nodes, clock.is_halted(), clock.statistics)
                };
                // If the system refuses a thread, the others do its share.
                std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, help).ok()
            };
            let helpers: Vec<_> = (1..threads).filter_map(start).collect();
            clock.sharing(&allowance, |clock| self.work(desk, writer, clock));
            for helper in helpers {
                let (nodes, is_halted, statistics) =
                    helper.join().expect("a search does not panic");
                clock.nodes += nodes;
                clock.statistics.merge(&statistics);
                if is_halted {
                    clock.halt();
                }
            }
        })
    }

    fn work<A: Agenda>(self, desk: &Desk<A>, writer: StrategyWriter, clock: &mut Clock) {
        dispatch!(simd => {
            let mut searcher = self.searcher(simd, writer, clock);
            while let Ok(Some(task)) = desk.wait_for_task(searcher.clock) {
                let mark = searcher.clock.mark();
                let output = task.run(&mut searcher).ok();
                let nodes = searcher.clock.charge(A::activity(&task), mark);
                if desk.lock().hand_in(task, output, nodes, &mut searcher.writer).is_none() {
                    searcher.clock.halt();
                }
                desk.handed_in.fetch_add(1, Relaxed);
            }
        })
    }
}

/// Where threads get their tasks. They wait there without sleeping, since most waits are shorter
/// than it takes to wake a thread.
struct Desk<'a, A> {
    agenda: Mutex<&'a mut A>,
    /// A thread that found no task looks again when this changes.
    handed_in: AtomicU64,
}

impl<'a, A: Agenda> Desk<'a, A> {
    fn lock(&self) -> MutexGuard<'_, &'a mut A> {
        loop {
            match self.agenda.try_lock() {
                Ok(agenda) => return agenda,
                Err(TryLockError::WouldBlock) => std::thread::yield_now(),
                Err(TryLockError::Poisoned(_)) => panic!("another thread of the search panicked"),
            }
        }
    }

    /// `None` when the agenda is done.
    fn wait_for_task(&self, clock: &mut Clock) -> Result<Option<A::Task>, Stopped> {
        loop {
            clock.check()?;
            let mut agenda = self.lock();
            let task = agenda.take();
            if task.is_some() || agenda.is_done() {
                return Ok(task);
            }
            let handed_in = self.handed_in.load(Relaxed);
            drop(agenda);
            while self.handed_in.load(Relaxed) == handed_in {
                clock.check()?;
                std::thread::yield_now();
            }
        }
    }
}
