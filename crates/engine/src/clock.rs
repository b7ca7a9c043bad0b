use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::time::now;
use crate::{Activity, EngineError, Limit, Spent, Statistics};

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

/// The nodes that some threads may take between them.
#[derive(Clone)]
pub(crate) struct Allowance(Arc<AtomicU64>);

impl Allowance {
    /// Takes some nodes, and tells whether none is left.
    fn spend(&self, nodes: u64) -> bool {
        let rest = |left: u64| (nodes > 0).then(|| left.saturating_sub(nodes));
        let (Ok(left) | Err(left)) = self.0.fetch_update(Relaxed, Relaxed, rest);
        left <= nodes
    }
}

/// Spends all of an allowance when its thread ends, even by a panic.
struct LastCall<'a>(&'a Allowance);

impl Drop for LastCall<'_> {
    fn drop(&mut self) {
        self.0.spend(u64::MAX);
    }
}

pub(crate) struct Mark {
    nodes: u64,
    time: Duration,
}

/// Counts one thread's nodes and tells it when to stop.
pub(crate) struct Clock<'a> {
    pub nodes: u64,
    pub node_limit: u64,
    pub statistics: Statistics,
    /// How many threads the search may use.
    pub threads: usize,
    allowance: Option<Allowance>,
    /// The nodes that it has taken from that.
    reported: u64,
    next_check: u64,
    deadline: Option<Duration>,
    halted: bool,
    interrupted: bool,
    watcher: Watcher<'a>,
    next_watch: Duration,
}

impl<'a> Clock<'a> {
    pub fn limited(limit: Option<Limit>, threads: usize, watcher: Watcher<'a>) -> Self {
        let start = now();
        let (deadline, node_limit) = match limit {
            // A time is a ceiling, so some is kept back for stopping.
            Some(Limit::Time(time)) => {
                (start.checked_add(time - (time / 32).min(WATCH_EVERY)), u64::MAX)
            }
            Some(Limit::Nodes(nodes)) => (None, nodes),
            None => (None, u64::MAX),
        };
        Self {
            nodes: 0,
            node_limit,
            statistics: Statistics::default(),
            threads,
            allowance: None,
            reported: 0,
            next_check: NODES_PER_CHECK.min(node_limit),
            deadline,
            halted: false,
            interrupted: false,
            watcher,
            next_watch: start + WATCH_EVERY,
        }
    }

    #[inline(always)]
    pub fn count_node(&mut self) -> Result<(), Stopped> {
        if self.nodes >= self.next_check {
            self.check()?;
        }
        self.nodes += 1;
        Ok(())
    }

    /// Counts the nodes of a search that gives up once it wants more than are left.
    #[inline(always)]
    pub fn count_nodes(&mut self, wanted: u64) -> Result<(), Stopped> {
        let left = self.nodes_left();
        self.nodes += wanted.min(left);
        if wanted > left { Err(Stopped) } else { Ok(()) }
    }

    #[inline(never)]
    pub fn check(&mut self) -> Result<(), Stopped> {
        let time = now();
        self.next_check = self.node_limit.min(self.nodes + NODES_PER_CHECK);
        if time >= self.next_watch && !self.interrupted {
            self.interrupted = (self.watcher)(self.nodes).is_break();
            self.next_watch = now() + WATCH_EVERY;
        }
        let unreported = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        let stopped = self.halted
            || self.interrupted
            || self.nodes >= self.node_limit
            || self.deadline.is_some_and(|deadline| time >= deadline)
            || self.allowance.as_ref().is_some_and(|allowance| allowance.spend(unreported));
        if stopped { Err(Stopped) } else { Ok(()) }
    }

    /// The start of some work that is to be [charged](Self::charge).
    pub fn mark(&self) -> Mark {
        Mark { nodes: self.nodes, time: now() }
    }

    /// Puts all since a mark down to an activity, and tells how many nodes that was.
    pub fn charge(&mut self, activity: Activity, since: Mark) -> u64 {
        let nodes = self.nodes - since.nodes;
        self.statistics.charge(activity, Spent { nodes, time: now() - since.time });
        nodes
    }

    #[inline(always)]
    pub fn nodes_left(&self) -> u64 {
        self.node_limit.saturating_sub(self.nodes)
    }

    /// The time that is left, if there is a deadline.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_sub(now()))
    }

    /// Ends the search for good, as when there is no room to keep its proofs.
    pub fn halt(&mut self) -> Stopped {
        self.halted = true;
        Stopped
    }

    /// Lets a search that was halted go on, once it has room.
    pub fn resume(&mut self) {
        self.halted = false;
    }

    pub fn is_halted(&self) -> bool {
        self.halted
    }

    /// Runs `work` with at most this many more nodes.
    pub fn within<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let limit = self.node_limit;
        self.node_limit = limit.min(self.nodes.saturating_add(nodes));
        self.next_check = self.next_check.min(self.node_limit);
        let result = work(self);
        self.node_limit = limit;
        result
    }

    /// Its nodes that are left, for several threads.
    pub fn allowance(&self) -> Allowance {
        Allowance(Arc::new(self.nodes_left().into()))
    }

    /// Runs `work` until the allowance is spent, or another thread has ended its own.
    pub fn sharing(&mut self, allowance: &Allowance, work: impl FnOnce(&mut Self)) {
        let _last_call = LastCall(allowance);
        self.reported = self.nodes;
        self.allowance = Some(allowance.clone());
        work(self);
        self.allowance = None;
    }

    /// Runs `work` with a share of the time or nodes that are left.
    pub fn within_share<T>(&mut self, share: f64, work: impl FnOnce(&mut Self) -> T) -> T {
        let deadline = self.deadline;
        let start = now();
        self.deadline = deadline.map(|end| start + end.saturating_sub(start).mul_f64(share));
        let result = self.within((self.nodes_left() as f64 * share) as u64, work);
        self.deadline = deadline;
        result
    }

    /// The result, unless the watcher ended the work.
    pub fn finish<T>(&self, result: T) -> Result<T, EngineError> {
        if self.interrupted { Err(EngineError::Interrupted) } else { Ok(result) }
    }
}
