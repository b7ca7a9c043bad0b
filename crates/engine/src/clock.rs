use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// Called on the caller's thread about every 20 ms, with the nodes so far. `Break` ends the work.
pub type Watcher<'a> = &'a mut dyn FnMut(u64) -> ControlFlow<()>;

/// The watcher that never interrupts.
pub fn unwatched(_nodes: u64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// A search ran out of time or nodes, or was interrupted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopped;

const WATCH_EVERY: Duration = Duration::from_millis(20);
/// Reading the time costs about as much as a cheap node.
const NODES_PER_CHECK: u64 = 64;

/// Counts one thread's nodes and tells it when to stop.
pub(crate) struct Clock<'a> {
    pub nodes: u64,
    pub node_limit: u64,
    pub deadline: Option<Instant>,
    pub interrupted: bool,
    watcher: Watcher<'a>,
    next_watch: Instant,
}

impl<'a> Clock<'a> {
    pub fn new(watcher: Watcher<'a>) -> Self {
        Self {
            nodes: 0,
            node_limit: u64::MAX,
            deadline: None,
            interrupted: false,
            watcher,
            next_watch: Instant::now() + WATCH_EVERY,
        }
    }

    #[inline(always)]
    pub fn count_node(&mut self) -> Result<(), Stopped> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_CHECK) { self.check() } else { Ok(()) }
    }

    #[inline(never)]
    pub fn check(&mut self) -> Result<(), Stopped> {
        let now = Instant::now();
        if now >= self.next_watch && !self.interrupted {
            self.interrupted = (self.watcher)(self.nodes).is_break();
            self.next_watch = Instant::now() + WATCH_EVERY;
        }
        let late = self.deadline.is_some_and(|deadline| now >= deadline);
        if late || self.interrupted || self.nodes >= self.node_limit {
            Err(Stopped)
        } else {
            Ok(())
        }
    }
}
