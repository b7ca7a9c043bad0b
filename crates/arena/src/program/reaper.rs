//! Ending processes that try to stay.

use rustix::process::{Pid, Signal, kill_process};

/// The variable that marks a program and all its descendants.
pub(super) const MARK: &str = "VIRANTS_PROCESS";

/// Kills the descendants that left a program's process group, which only the mark can find.
/// Without Linux's `/proc` it finds none.
pub(super) fn kill_marked(root: Pid, mark: &str) {
    let entry = format!("{MARK}={mark}");
    // One may fork while the others are killed.
    for _ in 0..100 {
        let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
        let Some(newest) = load.split_whitespace().last().and_then(|pid| pid.parse::<i32>().ok())
        else {
            return;
        };
        let root = root.as_raw_pid();
        // Only processes younger than the program matter. Their numbers may have wrapped around.
        let younger: Vec<i32> = match newest - root {
            0..16 => (root + 1..=newest).collect(),
            _ => {
                let all = std::fs::read_dir("/proc").into_iter().flatten().flatten();
                let pids = all.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
                pids.filter(|&pid| pid > root || (newest < root && pid <= newest)).collect()
            }
        };
        let is_marked = |pid: &i32| {
            let variables = std::fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
            variables.split(|&byte| byte == 0).any(|variable| variable == entry.as_bytes())
        };
        let marked = younger.into_iter().filter(is_marked).filter_map(Pid::from_raw);
        if marked.filter(|&pid| kill_process(pid, Signal::KILL).is_ok()).count() == 0 {
            return;
        }
    }
}
