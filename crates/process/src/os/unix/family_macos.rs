//! A program's process group, as macOS tells of it.
#![allow(unsafe_code)]

use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

use crate::os::reading::Usage;

/// More processes than this are not looked at.
const MAX_MEMBERS: usize = 1024;

pub struct Family {
    group: Pid,
}

impl Family {
    /// There is no sandbox here, so there are no wrappers.
    pub(super) fn new(root: Pid, _wrappers: usize, _mark: &str) -> Self {
        Self { group: root }
    }

    pub fn usage(&mut self) -> Usage {
        let mut members = [0i32; MAX_MEMBERS];
        let room = size_of_val(&members) as i32;
        // SAFETY: it writes no more bytes than it is told that the list has.
        unsafe {
            libc::proc_listpgrppids(self.group.as_raw_pid(), members.as_mut_ptr().cast(), room)
        };
        let mut usage = Usage::default();
        let mut peak = 0;
        for member in members.into_iter().filter(|&pid| pid != 0).map(usage_of) {
            let running = member.ri_user_time + member.ri_system_time;
            let reaped = member.ri_child_user_time + member.ri_child_system_time;
            peak = peak.max(member.ri_lifetime_max_phys_footprint / 1024);
            usage.memory_kb += member.ri_phys_footprint / 1024;
            usage.effort.processor += duration(running + reaped);
            usage.effort.waiting += duration(member.ri_runnable_time.saturating_sub(running));
        }
        usage.memory_kb = usage.memory_kb.max(peak);
        usage
    }

    pub fn processor_time(&mut self) -> Duration {
        self.usage().effort.processor
    }

    pub fn pause(&mut self) {
        let _ = kill_process_group(self.group, Signal::STOP);
    }

    pub fn resume(&mut self) {
        let _ = kill_process_group(self.group, Signal::CONT);
    }

    pub fn kill(&mut self) {
        let _ = kill_process_group(self.group, Signal::KILL);
    }
}

/// It is all 0 for a process that has gone.
fn usage_of(pid: i32) -> libc::rusage_info_v4 {
    // SAFETY: the structure is plain numbers, and is the one that its flavor fills.
    unsafe {
        let mut usage: libc::rusage_info_v4 = std::mem::zeroed();
        libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V4, (&raw mut usage).cast());
        usage
    }
}

/// Times come in the machine's own ticks.
#[allow(deprecated, reason = "libc would have us add a crate for this one call")]
fn duration(ticks: u64) -> Duration {
    let mut scale = libc::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: it fills the one structure that it is given.
    unsafe { libc::mach_timebase_info(&raw mut scale) };
    Duration::from_nanos(ticks) * scale.numer / scale.denom
}
