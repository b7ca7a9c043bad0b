//! A thread that holds a program to its limits, whatever its caller is busy with.

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use virants_base::POLL_EVERY;

use crate::Sandbox;
use crate::os::{CAN_PAUSE, Child, Effort, Family};

/// A paused program may finish a call to the system. One that uses this much processor time, and
/// is seen at it this often, has found a way to wake itself.
const RESTLESS_TIME: Duration = Duration::from_millis(100);
const RESTLESS_READINGS: u32 = 5;

/// A limit that a program has broken, in words that follow its name.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Excess {
    #[error("ran over {} processes and threads", Sandbox::MAX_THREADS)]
    Threads,
    #[error("used {used_mb} MiB of memory, over the limit of {limit_mb} MiB")]
    Memory { used_mb: u64, limit_mb: u64 },
    #[error("went on running while it was stopped")]
    Restless,
}

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub memory_mb: Option<u64>,
    pub threads: Option<u64>,
}

/// Dropping it ends the program.
pub(crate) struct Overseer {
    watch: Arc<Mutex<Watch>>,
    /// The thread ends when its channel closes.
    thread: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

/// What is known of the program.
pub(crate) struct Watch {
    family: Family,
    limits: Limits,
    pause: Option<Pause>,
    effort: Effort,
    pub peak_kb: Option<u64>,
    /// The first limit that it broke, for which it was killed.
    pub excess: Option<Excess>,
}

struct Pause {
    processor_at_start: Duration,
    busy_readings: u32,
}

fn lock(watch: &Mutex<Watch>) -> MutexGuard<'_, Watch> {
    watch.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Overseer {
    /// The new thread starts the program, since a sandbox dies with the thread that started it.
    pub fn start(
        limits: Limits,
        spawn: impl FnOnce() -> io::Result<Child> + Send + 'static,
    ) -> io::Result<(Child, Self)> {
        let (announce, started) = mpsc::channel();
        let (alive, gone) = mpsc::channel();
        let oversee = move || {
            let child = match spawn() {
                Ok(child) => child,
                Err(error) => return drop(announce.send(Err(error))),
            };
            let watch = Arc::new(Mutex::new(Watch::new(child.family(), limits)));
            let _ = announce.send(Ok((child, watch.clone())));
            while gone.recv_timeout(POLL_EVERY) == Err(RecvTimeoutError::Timeout) {
                lock(&watch).measure();
            }
        };
        let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(oversee)?;
        let (child, watch) = started.recv().map_err(io::Error::other)??;
        Ok((child, Self { watch, thread: Some((alive, thread)) }))
    }

    pub fn watch(&self) -> MutexGuard<'_, Watch> {
        lock(&self.watch)
    }
}

impl Drop for Overseer {
    fn drop(&mut self) {
        self.watch().family.kill();
        if let Some((alive, thread)) = self.thread.take() {
            drop(alive);
            let _ = thread.join();
        }
    }
}

impl Watch {
    fn new(family: Family, limits: Limits) -> Self {
        Self { family, limits, pause: None, effort: Effort::default(), peak_kb: None, excess: None }
    }

    pub fn measure(&mut self) {
        let usage = self.family.usage();
        let was_busy = usage.effort.processor > self.effort.processor;
        self.effort.waiting = usage.effort.waiting;
        self.effort.processor = self.effort.processor.max(usage.effort.processor);
        self.peak_kb = self.peak_kb.max(Some(usage.memory_kb).filter(|&memory| memory > 0));

        let used_mb = self.peak_kb.unwrap_or(0).div_ceil(1024);
        let excess = if self.limits.threads.is_some_and(|most| usage.threads > most) {
            Some(Excess::Threads)
        } else if let Some(limit_mb) = self.limits.memory_mb.filter(|&limit| used_mb > limit) {
            Some(Excess::Memory { used_mb, limit_mb })
        } else if was_busy {
            self.hold_still()
        } else {
            None
        };
        self.excess = self.excess.or(excess);
        if self.excess.is_some() {
            self.family.kill();
        }
    }

    /// Stops a program again that has run during a pause.
    fn hold_still(&mut self) -> Option<Excess> {
        let pause = self.pause.as_mut()?;
        self.family.pause();
        pause.busy_readings += 1;
        let used = self.effort.processor - pause.processor_at_start;
        (pause.busy_readings > RESTLESS_READINGS && used > RESTLESS_TIME)
            .then_some(Excess::Restless)
    }

    /// Its processor time is read now, and its waiting is that of the last measurement.
    pub fn effort(&mut self) -> Effort {
        self.effort.processor = self.effort.processor.max(self.family.processor_time());
        self.effort
    }

    pub fn pause(&mut self) {
        if CAN_PAUSE {
            self.family.pause();
            let processor_at_start = self.effort().processor;
            self.pause = Some(Pause { processor_at_start, busy_readings: 0 });
        }
    }

    pub fn resume(&mut self) {
        if self.pause.take().is_some() {
            self.family.resume();
        }
    }
}
