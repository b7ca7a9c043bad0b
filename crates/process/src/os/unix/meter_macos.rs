//! What a program's process group uses, as macOS tells it.
#![allow(unsafe_code)]

use rustix::process::Pid;

use crate::os::reading::Usage;

/// More processes than this are not looked at.
const MAX_MEMBERS: usize = 1024;

pub(super) struct Meter {
    group: i32,
}

impl Meter {
    /// There is no sandbox here, so there are no wrappers.
    pub fn new(root: Pid, _wrappers: usize) -> Self {
        Self { group: root.as_raw_pid() }
    }

    pub fn read(&mut self, _mark: &str) -> Usage {
        let mut members = [0i32; MAX_MEMBERS];
        // SAFETY: it writes no more bytes than it is told that the list has.
        unsafe {
            libc::proc_listpgrppids(
                self.group,
                members.as_mut_ptr().cast(),
                size_of_val(&members) as i32,
            )
        };
        let bytes: u64 = members.into_iter().filter(|&pid| pid != 0).map(peak_bytes).sum();
        Usage { memory_kb: bytes / 1024, threads: 0 }
    }
}

/// It is 0 for a process that has gone.
fn peak_bytes(pid: i32) -> u64 {
    // SAFETY: the structure is plain numbers, and is the one that its flavor fills.
    unsafe {
        let mut usage: libc::rusage_info_v4 = std::mem::zeroed();
        libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V4, (&raw mut usage).cast());
        usage.ri_lifetime_max_phys_footprint
    }
}
