//! What a program and its descendants use, as Linux's `/proc` tells it.

use rustix::process::Pid;

use super::reaper::{is_marked, processes_after};
use crate::os::reading::Usage;

/// Follows a tree of processes from one reading to the next.
pub(super) struct Meter {
    /// Parents come before their children.
    members: Vec<i32>,
    newest_seen: i32,
    /// How many of the first members are the sandbox's own.
    wrappers: usize,
}

struct ProcessStatus(String);

impl ProcessStatus {
    fn of(pid: i32) -> Option<Self> {
        // A process chooses its own name, which need not be UTF-8.
        let bytes = std::fs::read(format!("/proc/{pid}/status")).ok()?;
        Some(Self(String::from_utf8_lossy(&bytes).into_owned()))
    }

    fn number(&self, key: &str) -> u64 {
        let line = self.0.lines().find_map(|line| line.strip_prefix(key));
        line.and_then(|rest| rest.split_whitespace().next()?.parse().ok()).unwrap_or(0)
    }
}

impl Meter {
    pub fn new(root: Pid, wrappers: usize) -> Self {
        Self { members: vec![root.as_raw_pid()], newest_seen: root.as_raw_pid(), wrappers }
    }

    /// Each process counts with its own peak, so that no burst is missed between two readings.
    pub fn read(&mut self, mark: &str) -> Usage {
        self.add_newcomers(mark);
        let mut usage = Usage::default();
        let mut place = 0;
        self.members.retain(|&pid| {
            place += 1;
            if place <= self.wrappers {
                return true;
            }
            let Some(status) = ProcessStatus::of(pid) else { return false };
            usage.memory_kb += status.number("VmHWM:");
            usage.threads += status.number("Threads:");
            true
        });
        usage
    }

    fn add_newcomers(&mut self, mark: &str) {
        let Some((newcomers, newest)) = processes_after(self.newest_seen) else { return };
        // A process has its number a moment before it can be seen, so the newest is tried again.
        self.newest_seen = newest - i32::from(ProcessStatus::of(newest).is_none());
        for pid in newcomers {
            let Some(status) = ProcessStatus::of(pid) else { continue };
            let is_thread = status.number("Tgid:") != pid as u64;
            let is_child = self.members.contains(&(status.number("PPid:") as i32));
            if !is_thread && !self.members.contains(&pid) && (is_child || is_marked(pid, mark)) {
                self.members.push(pid);
            }
        }
    }
}
