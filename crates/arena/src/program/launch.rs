//! Starting a program in its place, and holding it to its limits.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use tempfile::TempDir;

use super::os::Usage;
use super::process::Process;
use super::{Place, Program, Sandbox, Watchdog};
use crate::{Fault, FaultKind};

/// A running program. Dropping it ends the program, and removes the folder that it was given.
pub(super) struct Launched {
    pub process: Process,
    /// Declared after the process, which must end first.
    _scratch: Option<TempDir>,
    memory_limit_mb: Option<u64>,
    is_sandboxed: bool,
    /// `None` until it has been measured.
    pub peak_kb: Option<u64>,
}

impl Program {
    /// The file or folder that an argument names, if there is one.
    pub(super) fn named_by(&self, word: &OsString) -> Option<PathBuf> {
        let path = std::path::absolute(self.folder.join(word)).ok()?;
        (!word.is_empty() && path.exists()).then_some(path)
    }

    /// Starts it in its place, or for a build, in its own folder.
    pub(super) fn launch(
        &self,
        variables: &[(&str, String)],
        is_build: bool,
        watchdog: Arc<Watchdog>,
    ) -> io::Result<Launched> {
        let stays = is_build || self.place == Place::Folder;
        let needs_scratch = !stays && self.place == Place::EmptyFolder;
        let scratch = needs_scratch.then(|| TempDir::with_prefix("virants-")).transpose()?;
        let mut command = match self.sandbox() {
            None => Command::new(&self.executable),
            Some(sandbox) if is_build => {
                // Inside, the folder has another path.
                let own = self
                    .executable
                    .strip_prefix(&self.folder)
                    .map(|name| Path::new(".").join(name));
                sandbox.command(&own.unwrap_or(self.executable.clone()), Some(&self.folder))
            }
            Some(sandbox) => sandbox.command(&self.executable, None),
        };
        for word in &self.command[1..] {
            command.arg(self.named_by(word).filter(|_| !stays).map_or(word.clone(), Into::into));
        }
        command.current_dir(scratch.as_ref().map_or(&*self.folder, TempDir::path));
        command.envs(self.memory_limit_mb.map(|limit| (JAVA_OPTIONS, java_heap(limit))));
        command.envs(self.environment.iter().cloned()).envs(variables.iter().cloned());
        let is_sandboxed = self.sandbox().is_some();
        Ok(Launched {
            process: Process::spawn(command, is_sandboxed, watchdog)?,
            _scratch: scratch,
            memory_limit_mb: self.memory_limit_mb,
            is_sandboxed,
            peak_kb: None,
        })
    }
}

const JAVA_OPTIONS: &str = "JAVA_TOOL_OPTIONS";

/// Java would let garbage fill a quarter of the machine before collecting it.
fn java_heap(limit_mb: u64) -> String {
    format!("-Xmx{}m", (limit_mb / 4 * 3).saturating_sub(32).max(8))
}

/// Java announces its options, which would then seem to be the program's last words.
pub(super) fn without_java_notice(printed: &str) -> String {
    let notice = format!("Picked up {JAVA_OPTIONS}");
    printed.split_inclusive('\n').filter(|line| !line.starts_with(&notice)).collect()
}

impl Launched {
    /// Measures a program that has limits, and tells which it has broken.
    pub fn excess(&mut self) -> Option<Fault> {
        if self.memory_limit_mb.is_none() && !self.is_sandboxed {
            return None;
        }
        let Usage { memory_kb, threads } = self.process.usage();
        self.peak_kb = self.peak_kb.max(Some(memory_kb).filter(|&memory| memory > 0));
        let used = self.peak_kb.unwrap_or(0).div_ceil(1024);
        if self.is_sandboxed && threads > Sandbox::MAX_THREADS {
            let detail = format!("ran over {} processes and threads", Sandbox::MAX_THREADS);
            return Some(Fault::new(FaultKind::Crash, detail));
        }
        let limit = self.memory_limit_mb.filter(|&limit| used > limit)?;
        let detail = format!("used {used} MiB of memory, over the limit of {limit} MiB");
        Some(Fault::new(FaultKind::Memory, detail))
    }

    /// Java does not go over the limit, but fails when its heap is full.
    pub fn full_heap(&self) -> Option<Fault> {
        let printed = String::from_utf8_lossy(&self.process.errors);
        let limit =
            self.memory_limit_mb.filter(|_| printed.contains("java.lang.OutOfMemoryError"))?;
        let detail = format!("ran out of the memory that Java has under the limit of {limit} MiB");
        Some(Fault::new(FaultKind::Memory, detail))
    }
}
