//! A program and its descendants, as Linux's `/proc` tells of them.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::memory;
use super::procfs::{self, Stat};
use super::reaper::{is_marked, processes_after};
use crate::os::reading::{Effort, Usage};

/// After a longer time, a member's number may have passed to a stranger.
const STALE: Duration = Duration::from_millis(100);

/// Follows a tree of processes from one reading to the next.
pub struct Family {
    /// Parents come before their children.
    members: Vec<Member>,
    /// How many of the first members are the sandbox's own.
    wrappers: usize,
    mark: String,
    /// The newest process of all at the last search, and at the last roll call.
    newest_seen: i32,
    newest_called: i32,
    last_roll_call: Instant,
    /// Each living thread's wait for a processor, and the sum of all that there have been.
    waits: HashMap<i32, Duration>,
    waiting: Duration,
}

struct Member {
    pid: i32,
    stat: Stat,
    processor: Duration,
}

impl Family {
    pub(super) fn new(root: Pid, wrappers: usize, mark: &str) -> Self {
        let pid = root.as_raw_pid();
        let root = Stat::of(pid).map(|stat| Member { pid, stat, processor: Duration::ZERO });
        Self {
            members: Vec::from_iter(root),
            wrappers,
            mark: mark.into(),
            newest_seen: pid,
            newest_called: pid,
            last_roll_call: Instant::now(),
            waits: HashMap::new(),
            waiting: Duration::ZERO,
        }
    }

    pub fn usage(&mut self) -> Usage {
        self.call_the_roll();
        let mut usage = Usage::default();
        let mut waits = HashMap::new();
        let mut holders = Vec::new();
        for (place, member) in self.members.iter().enumerate() {
            let threads = procfs::threads(member.pid);
            for &thread in &threads {
                let Some(wait) = procfs::waiting_time(thread) else { continue };
                let before = self.waits.get(&thread).copied().unwrap_or_default();
                self.waiting += wait.saturating_sub(before);
                waits.insert(thread, wait);
            }
            if place >= self.wrappers {
                usage.threads += threads.len() as u64;
                // A first thread that has ended shows no memory, though the others go on.
                let living = if member.stat.size[0] > 0 { threads.first() } else { threads.get(1) };
                holders.extend(living.filter(|_| !self.borrows_memory(member)));
            }
        }
        self.waits = waits;
        usage.memory_kb = memory::in_use_kb(&holders, self.wrappers > 0);
        usage.effort = Effort { processor: self.processor_time(), waiting: self.waiting };
        usage
    }

    /// Between `vfork` and `exec`, a child's memory is its parent's own.
    fn borrows_memory(&self, child: &Member) -> bool {
        let is_lender =
            |other: &Member| other.pid == child.stat.parent && other.stat.size == child.stat.size;
        child.stat.size[0] > 0 && self.members.iter().any(is_lender)
    }

    pub fn processor_time(&mut self) -> Duration {
        let mut sum = Duration::ZERO;
        for (place, member) in self.members.iter_mut().enumerate() {
            if place >= self.wrappers {
                member.processor = procfs::processor_time(member.pid).unwrap_or(member.processor);
            }
            sum += member.processor + member.stat.reaped;
        }
        sum
    }

    pub fn pause(&mut self) {
        self.add_newcomers(self.newest_seen);
        self.signal(self.wrappers, Signal::STOP);
    }

    pub fn resume(&mut self) {
        self.signal(self.wrappers, Signal::CONT);
    }

    pub fn kill(&mut self) {
        self.signal(0, Signal::KILL);
    }

    fn signal(&mut self, skipped: usize, signal: Signal) {
        if self.last_roll_call.elapsed() > STALE {
            self.call_the_roll();
        }
        for pid in self.members.iter().skip(skipped).filter_map(|member| Pid::from_raw(member.pid))
        {
            let _ = kill_process(pid, signal);
        }
    }

    /// Drops the members that have gone, and finds the new ones.
    fn call_the_roll(&mut self) {
        self.members.retain_mut(|member| {
            let stat = Stat::of(member.pid).filter(|stat| stat.birth == member.stat.birth);
            stat.map(|stat| member.stat = stat).is_some()
        });
        // A process has its number a moment before it can be seen, so each is looked for twice.
        let since = std::mem::replace(&mut self.newest_called, self.newest_seen);
        self.add_newcomers(since);
        self.last_roll_call = Instant::now();
    }

    fn add_newcomers(&mut self, since: i32) {
        let Some((newcomers, newest)) = processes_after(since) else { return };
        self.newest_seen = newest;
        for pid in newcomers {
            let is_member = |pid| self.members.iter().any(|member| member.pid == pid);
            let Some(stat) = Stat::of(pid).filter(|stat| !stat.is_thread && !is_member(pid)) else {
                continue;
            };
            // In a sandbox, an orphan passes to the first process, which is a member.
            if is_member(stat.parent) || self.wrappers == 0 && is_marked(pid, &self.mark) {
                self.members.push(Member { pid, stat, processor: Duration::ZERO });
            }
        }
    }
}
