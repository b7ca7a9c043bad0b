//! Ending processes that try to stay.

use rustix::process::{Pid, Signal, kill_process};

/// The variable that marks a program and all its descendants.
pub(super) const MARK: &str = "VIRANTS_PROCESS";

/// The numbers that were given out since a process began, oldest first, and the newest of all.
/// Some may be threads, or gone. Without Linux's `/proc` it is `None`.
pub(super) fn processes_after(known: i32) -> Option<(Vec<i32>, i32)> {
    let load = std::fs::read_to_string("/proc/loadavg").ok()?;
    let newest: i32 = load.split_whitespace().last()?.parse().ok()?;
    if (0..48).contains(&(newest - known)) {
        return Some(((known + 1..=newest).collect(), newest));
    }
    let all = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = all.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    // The numbers may have wrapped around.
    let mut younger: Vec<i32> =
        pids.filter(|&pid| pid > known || (newest < known && pid <= newest)).collect();
    younger.sort_by_key(|&pid| (pid <= known, pid));
    Some((younger, newest))
}

pub(super) fn is_marked(pid: i32, mark: &str) -> bool {
    let entry = format!("{MARK}={mark}");
    let variables = std::fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
    variables.split(|&byte| byte == 0).any(|variable| variable == entry.as_bytes())
}

/// Kills the descendants that left a program's process group, which only the mark can find.
pub(super) fn kill_marked(root: Pid, mark: &str) {
    // One may fork while the others are killed.
    for _ in 0..100 {
        let Some((younger, _)) = processes_after(root.as_raw_pid()) else { return };
        let marked = younger.into_iter().filter(|&pid| is_marked(pid, mark));
        let pids = marked.filter_map(Pid::from_raw);
        if pids.filter(|&pid| kill_process(pid, Signal::KILL).is_ok()).count() == 0 {
            return;
        }
    }
}
