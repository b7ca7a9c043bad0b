//! Ending processes that try to stay.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, Weak};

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

/// A tiny process that kills the programs if the referee dies without the chance to.
///
/// It reads lists of process groups, and when its input closes, kills those in the last one.
pub(super) struct Watchdog(Mutex<(Option<Child>, Vec<Pid>)>);

const SCRIPT: &str =
    r#"while read -r line; do last=$line; done; [ -z "$last" ] || kill -s KILL -- $last"#;

impl Watchdog {
    /// The one that all programs share. It ends with the last of them.
    pub fn shared() -> Arc<Self> {
        static CURRENT: Mutex<Weak<Watchdog>> = Mutex::new(Weak::new());
        let mut current = CURRENT.lock().unwrap_or_else(PoisonError::into_inner);
        current.upgrade().unwrap_or_else(|| {
            let mut shell = Command::new("/bin/sh");
            shell
                .args(["-c", SCRIPT])
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            let watchdog =
                Arc::new(Self(Mutex::new((shell.process_group(0).spawn().ok(), Vec::new()))));
            *current = Arc::downgrade(&watchdog);
            watchdog
        })
    }

    pub fn update(&self, change: impl FnOnce(&mut Vec<Pid>)) {
        let (shell, groups) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        change(groups);
        if let Some(input) = shell.as_mut().and_then(|shell| shell.stdin.as_mut()) {
            let line: String =
                groups.iter().map(|group| format!("-{} ", group.as_raw_pid())).collect();
            let _ = input.write_all((line + "\n").as_bytes());
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.0.get_mut().unwrap_or_else(PoisonError::into_inner).0 {
            let _ = shell.kill().and_then(|()| shell.wait());
        }
    }
}
