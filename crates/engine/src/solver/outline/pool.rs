//! The threads that do the scheduler's tasks. One enters its outcome while the others search.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, TryLockError};

use virants_virus::dispatch;

use super::appraisal::Appraisal;
use super::queues::Means;
use super::scheduler::Scheduler;
use super::task::Task;
use crate::clock::{Clock, Stopped};
use crate::solver::search::Caution;
use crate::solver::strategy::{Strategy, StrategyWriter};
use crate::solver::tuning::SOLO_NODES;
use crate::solver::workers::{Crew, Workers};
use crate::unwatched;

/// Works on some roots until one is proved or fails, and tells which. The mover's must be the first.
pub(in crate::solver) fn attempt(
    scheduler: &mut Scheduler,
    roots: &[Appraisal],
    caution: Caution,
    workers: &mut Workers,
) -> Result<(usize, Option<Strategy>), Stopped> {
    scheduler.begin(roots, caution);
    let all_threads = workers.clock.threads;
    let means = Means {
        tuning: workers.tuning,
        threads: all_threads,
        keeps_joins: workers.shared.keeps_joins(),
    };
    let mut threads = 1;
    let mut most_nodes = if all_threads > 1 { SOLO_NODES } else { u64::MAX };
    while scheduler.ended().is_none() {
        let pool = Pool { scheduler: Mutex::new(scheduler), means, handed_in: AtomicU64::new(0) };
        workers.stint(most_nodes, |crew, writer, clock| pool.run(crew, threads, writer, clock))?;
        scheduler.note_peak(&mut workers.clock.statistics);
        threads = all_threads;
        most_nodes = u64::MAX;
    }
    let (_, mut writer) = workers.shared.open();
    scheduler.finish(&mut writer, &mut workers.clock.statistics).map_err(|_| workers.clock.halt())
}

/// Its threads wait without sleeping, since most waits are shorter than it takes to wake one.
struct Pool<'a> {
    scheduler: Mutex<&'a mut Scheduler>,
    means: Means<'a>,
    /// A thread that found no task looks again when this changes.
    handed_in: AtomicU64,
}

impl<'a> Pool<'a> {
    /// All its threads draw on one allowance of nodes, and the first to stop spends the rest of it.
    fn run(&self, crew: Crew, threads: usize, writer: StrategyWriter, clock: &mut Clock) {
        let allowance = &clock.allowance();
        std::thread::scope(|scope| {
            let start = |_| {
                let writer = writer.for_another_thread();
                let help = move || {
                    let watcher = &mut unwatched;
                    let mut clock = Clock::limited(None, 1, watcher);
                    clock.sharing(allowance, |clock| self.work(crew, writer, clock));
                    (clock.nodes, clock.is_halted(), clock.statistics)
                };
                // If the system refuses a thread, the others do its share.
                std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, help).ok()
            };
            let helpers: Vec<_> = (1..threads).filter_map(start).collect();
            clock.sharing(allowance, |clock| self.work(crew, writer, clock));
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

    fn work(&self, crew: Crew, writer: StrategyWriter, clock: &mut Clock) {
        dispatch!(simd => {
            let mut searcher = crew.searcher(simd, writer, clock);
            while let Ok(Some((at, task))) = self.wait_for_task(searcher.clock) {
                let mark = searcher.clock.mark();
                let outcome = task.run(&mut searcher);
                let nodes = searcher.clock.charge(task.activity(), mark);
                if self.lock().hand_in((at, task), outcome, nodes, &mut searcher.writer).is_err() {
                    searcher.clock.halt();
                }
                self.handed_in.fetch_add(1, Relaxed);
            }
        })
    }

    fn lock(&self) -> MutexGuard<'_, &'a mut Scheduler> {
        loop {
            match self.scheduler.try_lock() {
                Ok(scheduler) => return scheduler,
                Err(TryLockError::WouldBlock) => std::thread::yield_now(),
                Err(TryLockError::Poisoned(_)) => panic!("another thread of the search panicked"),
            }
        }
    }

    /// `None` when a root has ended.
    fn wait_for_task(&self, clock: &mut Clock) -> Result<Option<(usize, Task)>, Stopped> {
        loop {
            clock.check()?;
            let mut scheduler = self.lock();
            let task = scheduler.take(self.means);
            if task.is_some() || scheduler.ended().is_some() {
                return Ok(task);
            }
            let handed_in = self.handed_in.load(Relaxed);
            drop(scheduler);
            while self.handed_in.load(Relaxed) == handed_in {
                clock.check()?;
                std::thread::yield_now();
            }
        }
    }
}
