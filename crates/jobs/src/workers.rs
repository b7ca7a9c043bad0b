//! Threads that take tasks in order and hand in results in order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use virants_base::{Cancel, Error, POLL_EVERY, STACK_BYTES};

use crate::Job;
use crate::ledger::Ledger;
use crate::outputs::Outputs;

/// Quick tasks are taken many at a time, about this long's worth, to share out the locking.
const BATCH_TIME: Duration = Duration::from_millis(2);
const MAX_BATCH: u64 = 1024;
/// How many finished batches each worker may leave waiting behind a slow one.
const BATCHES_AHEAD: usize = 64;

struct Queue<'a, J: Job> {
    ledger: &'a mut Ledger<J>,
    next: u64,
    waiting: BTreeMap<u64, Outputs<J::Output>>,
    error: Option<Error>,
}

struct Crew<'a, J: Job> {
    job: &'a J,
    queue: Mutex<Queue<'a, J>>,
    moved: Condvar,
    size: usize,
    cancel: &'a Cancel<'a>,
    progress: &'a (dyn Fn(u64) + Sync),
}

pub(crate) fn work<J: Job>(
    job: &J,
    ledger: &mut Ledger<J>,
    size: usize,
    cancel: &Cancel,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<(), Error> {
    let queue =
        Mutex::new(Queue { next: ledger.done, ledger, waiting: BTreeMap::new(), error: None });
    let crew = &Crew { job, queue, moved: Condvar::new(), size, cancel, progress };
    // The calling thread polls, which may keep it waiting, so it works only where it has to.
    if size > 1 || !job.calls_host() {
        std::thread::scope(|scope| {
            let (alive, gone) = mpsc::channel();
            for alive in vec![alive; size] {
                let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
                // If the system refuses a thread, the others do its share.
                let _ = builder.spawn_scoped(scope, move || {
                    let _farewell = (alive, CancelOnPanic(cancel));
                    crew.work();
                });
            }
            cancel.poll_until_closed(gone);
        });
    }
    crew.work();
    let mut queue = crew.lock();
    match queue.error.take() {
        // An early stop cancels the tasks that were under way.
        Some(Error::Cancelled) | None if queue.ledger.stopped => Ok(()),
        None if queue.ledger.done == job.tasks() => Ok(()),
        error => Err(error.unwrap_or(Error::Cancelled)),
    }
}

/// Without this, the other workers would wait forever for a panicked one's results.
struct CancelOnPanic<'a>(&'a Cancel<'a>);

impl Drop for CancelOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.set();
        }
    }
}

impl<'a, J: Job> Crew<'a, J> {
    fn lock(&self) -> MutexGuard<'_, Queue<'a, J>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut worker = Default::default();
        let mut size = 1;
        let with_lines = self.lock().ledger.journal.is_some();
        while let Some(numbers) = self.claim(size) {
            let first = numbers.start;
            let started = Instant::now();
            let tasks = numbers.map(|index| self.job.task(index));
            let (batch, result) = Outputs::run(tasks, &mut worker, with_lines, self.cancel);
            size = if started.elapsed() < BATCH_TIME {
                (2 * size).min(MAX_BATCH)
            } else {
                size.div_ceil(2)
            };
            self.hand_in(first, batch, result);
        }
    }

    fn claim(&self, size: u64) -> Option<Range<u64>> {
        while !self.cancel.is_set() {
            let mut queue = self.lock();
            if queue.next == self.job.tasks() || queue.ledger.stopped {
                break;
            } else if queue.waiting.len() < BATCHES_AHEAD * self.size {
                let first = queue.next;
                queue.next = self.job.tasks().min(first.saturating_add(size));
                return Some(first..queue.next);
            }
            drop(self.moved.wait_timeout(queue, POLL_EVERY));
        }
        None
    }

    fn hand_in(&self, first: u64, batch: Outputs<J::Output>, mut result: Result<(), Error>) {
        let queue = &mut *self.lock();
        queue.waiting.insert(first, batch);
        while !queue.ledger.broken
            && let Some(batch) = queue.waiting.remove(&queue.ledger.done)
        {
            result = queue.ledger.commit(self.job, batch).and(result);
        }
        (self.progress)(queue.ledger.done);
        if result.is_err() || queue.ledger.stopped {
            self.cancel.set();
        }
        if queue.error.as_ref().is_none_or(|error| matches!(error, Error::Cancelled)) {
            queue.error = result.err();
        }
        self.moved.notify_all();
    }
}
