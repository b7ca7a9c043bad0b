use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// How long a wait may last before it must look at its [`Cancel`].
pub const POLL_EVERY: Duration = Duration::from_millis(20);

type Poll<'a> = Box<dyn FnMut() -> ControlFlow<()> + Send + 'a>;

/// A request to stop, shared by every thread of a job.
pub struct Cancel<'a> {
    stop: AtomicBool,
    owner: ThreadId,
    poll: Mutex<(Instant, Poll<'a>)>,
}

impl<'a> Cancel<'a> {
    /// `poll` is asked now and then whether to go on. Only the thread that makes this value calls
    /// it, because Python handles signals on its main thread alone.
    pub fn polling(poll: impl FnMut() -> ControlFlow<()> + Send + 'a) -> Self {
        Self {
            stop: AtomicBool::new(false),
            owner: thread::current().id(),
            poll: Mutex::new((Instant::now() + POLL_EVERY, Box::new(poll))),
        }
    }

    /// Asks every thread to stop.
    pub fn set(&self) {
        self.stop.store(true, Relaxed);
    }

    /// Whether to stop.
    pub fn is_set(&self) -> bool {
        if !self.stop.load(Relaxed)
            && thread::current().id() == self.owner
            && let Ok(mut guard) = self.poll.try_lock()
            && Instant::now() >= guard.0
        {
            if (guard.1)().is_break() {
                self.set();
            }
            guard.0 = Instant::now() + POLL_EVERY;
        }
        self.stop.load(Relaxed)
    }

    /// [`is_set`](Self::is_set), in the form that the engine's watcher returns.
    pub fn flow(&self) -> ControlFlow<()> {
        if self.is_set() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Default for Cancel<'_> {
    fn default() -> Self {
        Self::polling(|| ControlFlow::Continue(()))
    }
}
