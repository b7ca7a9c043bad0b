//! A tiny process that kills the programs if this process dies without the chance to.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use rustix::process::Pid;
use virants_base::Error;
use virants_base::fork::Uninherited;

use super::reaper::MARK;

/// It reads lists of process groups, and when its input closes, kills those in the last one. Then
/// on Linux it kills what has left those groups, which has `$1` among its variables.
const SCRIPT: &str = r#"while read -r line; do last=$line; done
[ -n "$last" ] || exit
kill -s KILL -- $last
for round in 1 2 3; do
  for file in $(grep -lsF "$1" /proc/[0-9]*/environ); do file=${file%/*}; kill -s KILL ${file##*/}; done
done"#;

/// Ends the programs if this process dies.
pub struct Watchdog {
    shell: Child,
    input: Uninherited<ChildStdin>,
    groups: Mutex<Vec<Pid>>,
    /// How the marks of all its programs begin.
    prefix: u64,
    marks: AtomicU64,
}

impl Watchdog {
    /// One serves any number of programs.
    pub fn start() -> Result<Self, Error> {
        let prefix = getrandom::u64().expect("the system has a source of randomness");
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT, "sh", &format!("{MARK}={prefix}-")]).process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let trouble = "the referee could not start its watchdog (try fewer workers)";
        let mut shell = command.spawn().map_err(Error::system(trouble))?;
        let input = Uninherited::new(shell.stdin.take().expect("it was piped"));
        Ok(Self { shell, input, groups: Mutex::default(), prefix, marks: AtomicU64::new(0) })
    }

    pub(super) fn new_mark(&self) -> String {
        format!("{}-{}", self.prefix, self.marks.fetch_add(1, Relaxed))
    }

    pub(super) fn update(&self, change: impl FnOnce(&mut Vec<Pid>)) {
        let groups = &mut *self.groups.lock().unwrap_or_else(PoisonError::into_inner);
        change(groups);
        let line: String = groups.iter().map(|group| format!("-{} ", group.as_raw_pid())).collect();
        let _ = (&*self.input).write_all((line + "\n").as_bytes());
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = self.shell.kill().and_then(|()| self.shell.wait());
    }
}
