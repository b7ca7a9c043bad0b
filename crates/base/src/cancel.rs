use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// How long a wait may last before it must look at its [`Cancel`].
pub const POLL_EVERY: Duration = Duration::from_millis(20);
/// A worker's stack: as much as a main thread has, since searches recurse.
pub const STACK_BYTES: usize = 8 << 20;

/// A request to stop, shared by every thread of a job.
#[derive(Default)]
pub struct Cancel<'a> {
    stop: AtomicBool,
    poller: Option<Poller<'a>>,
}

struct Poller<'a> {
    thread: ThreadId,
    due: Mutex<Instant>,
    poll: &'a (dyn Fn() -> ControlFlow<()> + Sync),
}

impl<'a> Cancel<'a> {
    /// `poll` is asked now and then whether to go on. Only the thread that makes this value calls
    /// it, because Python handles signals on its main thread alone.
    pub fn polling(poll: &'a (dyn Fn() -> ControlFlow<()> + Sync)) -> Self {
        let due = Mutex::new(Instant::now() + POLL_EVERY);
        let poller = Poller { thread: thread::current().id(), due, poll };
        Self { stop: AtomicBool::new(false), poller: Some(poller) }
    }

    /// Asks every thread to stop.
    pub fn set(&self) {
        self.stop.store(true, Relaxed);
    }

    fn poller_here(&self) -> Option<&Poller<'a>> {
        self.poller.as_ref().filter(|poller| poller.thread == thread::current().id())
    }

    /// Whether to stop.
    pub fn is_set(&self) -> bool {
        if !self.stop.load(Relaxed)
            && let Some(poller) = self.poller_here()
            && let Ok(mut due) = poller.due.try_lock()
            && Instant::now() >= *due
        {
            if (poller.poll)().is_break() {
                self.set();
            }
            *due = Instant::now() + POLL_EVERY;
        }
        self.stop.load(Relaxed)
    }

    /// [`is_set`](Self::is_set), as a search's watcher gives it.
    pub fn flow(&self) -> ControlFlow<()> {
        if self.is_set() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Runs `work` on a thread that does not poll, while this one does. Python's poll waits for
    /// the interpreter, which work that is on a clock must not.
    pub fn aside<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let mut work = Some(work);
        let mut result = None;
        if self.poller_here().is_some() {
            self.poll_during(&mut || result = work.take().map(|work| work()));
        }
        // Still to do if the system refused a thread, or none was needed.
        work.map(|work| work()).or(result).expect("the work was done")
    }

    fn poll_during(&self, work: &mut (dyn FnMut() + Send)) {
        thread::scope(|scope| {
            let (alive, gone) = mpsc::channel();
            let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let _alive = alive;
                work();
            });
            self.poll_until_closed(gone);
        });
    }

    /// Nothing is sent: the channel closes when the last thread that holds its other end is gone.
    pub fn poll_until_closed(&self, gone: mpsc::Receiver<()>) {
        while gone.recv_timeout(POLL_EVERY) == Err(mpsc::RecvTimeoutError::Timeout) {
            self.is_set();
        }
    }
}
