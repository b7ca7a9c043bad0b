//! A running program: what it prints, kept in bounded memory, and its end.

use std::io;
use std::process::Stdio;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use virants_base::{Error, POLL_EVERY};

use crate::echo::Echo;
use crate::os::{self, Child, Ears, Usage};
use crate::{Command, Sandbox, Status, Watchdog, Workplace};

/// How much of standard error is kept.
const STDERR_TAIL: usize = 2000;
/// Standard output is not read past this much that nobody has taken.
pub const OUTPUT_LIMIT: usize = 4096;

/// Why a program is not running.
#[derive(Debug)]
pub enum StartError {
    /// Its file is there and cannot be run. The words follow its name.
    Unfit(String),
    /// It is not to blame, as when the descriptors or the processes have run out.
    System(Error),
}

/// A limit that a program has broken, in words that follow its name.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Excess {
    #[error("ran over {} processes and threads", Sandbox::MAX_THREADS)]
    Threads,
    #[error("used {used_mb} MiB of memory, over the limit of {limit_mb} MiB")]
    Memory { used_mb: u64, limit_mb: u64 },
}

/// Dropping it ends the program and all its descendants, and removes the folder that it was given.
pub struct Process {
    child: Child,
    /// Declared after the child, which must end first.
    _scratch: Option<TempDir>,
    is_sandboxed: bool,
    memory_limit_mb: Option<u64>,
    peak_kb: Option<u64>,
    echo: Option<Echo>,
    /// What it has printed and nobody has taken yet.
    pub output: Vec<u8>,
    /// The tail of its standard error.
    pub errors: Vec<u8>,
    /// Set if the system would not let us listen, so that its silence means nothing.
    pub trouble: Option<io::Error>,
}

impl Process {
    /// Starts a program in its workplace, with some more variables.
    pub fn start(
        command: &Command,
        variables: &[(&str, String)],
        watchdog: Arc<Watchdog>,
    ) -> Result<Self, StartError> {
        let stays = command.workplace == Workplace::Folder;
        Self::spawn(command, stays, variables, watchdog).map_err(|error| blame(command, error))
    }

    /// The same, but in its own folder, where even in the sandbox it may write.
    pub(crate) fn start_at_home(
        command: &Command,
        variables: &[(&str, String)],
        watchdog: Arc<Watchdog>,
    ) -> Result<Self, StartError> {
        Self::spawn(command, true, variables, watchdog).map_err(|error| blame(command, error))
    }

    fn spawn(
        command: &Command,
        stays: bool,
        variables: &[(&str, String)],
        watchdog: Arc<Watchdog>,
    ) -> io::Result<Self> {
        let needs_scratch = !stays && command.workplace == Workplace::EmptyFolder;
        let scratch = needs_scratch.then(|| TempDir::with_prefix("virants-")).transpose()?;
        let mut launch = command.for_system(stays);
        launch.current_dir(scratch.as_ref().map_or(&*command.folder, TempDir::path));
        launch.envs(command.environment.iter().cloned()).envs(variables.iter().cloned());
        launch.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let is_sandboxed = command.sandbox().is_some();
        let wrappers = if is_sandboxed { Sandbox::WRAPPERS } else { 0 };
        Ok(Self {
            child: Child::spawn(launch, wrappers, watchdog)?,
            _scratch: scratch,
            is_sandboxed,
            memory_limit_mb: command.memory_limit_mb,
            peak_kb: None,
            echo: None,
            output: Vec::new(),
            errors: Vec::new(),
            trouble: None,
        })
    }

    /// Passes its standard error on to ours, under a name.
    pub fn echo_as(&mut self, name: &str) {
        self.echo = Some(Echo::new(name));
    }

    /// Writes to its input, and never waits.
    pub fn send(&mut self, text: &[u8]) {
        self.child.send(text);
    }

    /// Its input ends here.
    pub fn close_input(&mut self) {
        self.child.close_input();
    }

    /// Whether all of its output has been read.
    pub fn is_output_closed(&self) -> bool {
        self.child.is_output_closed()
    }

    /// Waits at most this long for something to read, reads it, and tells whether there was any.
    pub fn listen(&mut self, patience: Duration) -> bool {
        let mut errors = Vec::new();
        let output = Some(&mut self.output).filter(|output| output.len() < OUTPUT_LIMIT);
        let heard = self.child.listen(patience, Ears { output, errors: &mut errors });
        if !errors.is_empty() {
            self.echo.iter_mut().for_each(|echo| echo.add(&errors));
            self.trim_errors();
            self.errors.extend(errors);
        }
        heard.map_err(|error| self.trouble = Some(error)).unwrap_or(false)
    }

    fn trim_errors(&mut self) {
        self.errors.drain(..self.errors.len().saturating_sub(STDERR_TAIL));
    }

    /// Measures a program that has limits, and tells which it has broken.
    pub fn excess(&mut self) -> Option<Excess> {
        if self.memory_limit_mb.is_none() && !self.is_sandboxed {
            return None;
        }
        let Usage { memory_kb, threads } = self.child.usage();
        self.peak_kb = self.peak_kb.max(Some(memory_kb).filter(|&memory| memory > 0));
        if self.is_sandboxed && threads > Sandbox::MAX_THREADS {
            return Some(Excess::Threads);
        }
        let used_mb = self.peak_kb.unwrap_or(0).div_ceil(1024);
        let limit_mb = self.memory_limit_mb.filter(|&limit| used_mb > limit)?;
        Some(Excess::Memory { used_mb, limit_mb })
    }

    /// The most memory that [`excess`](Self::excess) has seen it hold.
    pub fn peak_kb(&self) -> Option<u64> {
        self.peak_kb
    }

    /// `None` while it runs.
    pub fn status(&mut self) -> Option<Status> {
        match self.child.status()? {
            // Bubblewrap passes on a signal as a shell would.
            Status::Exited(code @ 129..160) if self.is_sandboxed => {
                Some(Status::Killed(code - 128))
            }
            status => Some(status),
        }
    }

    /// Listens for at most this long, until it no longer runs.
    pub fn await_exit(&mut self, patience: Duration) -> Option<Status> {
        let deadline = Instant::now() + patience;
        let mut nap = Duration::from_micros(200);
        while self.status().is_none() && Instant::now() < deadline {
            // The pipes close a moment before the exit can be seen.
            if !self.listen(if self.is_output_closed() { nap } else { POLL_EVERY }) {
                nap = POLL_EVERY.min(2 * nap);
            }
        }
        self.status()
    }

    /// Ends the program, and returns the tail of its standard error.
    pub fn finish(&mut self) -> String {
        self.child.kill();
        // A few reads empty a pipe; a descendant that got away could fill it forever.
        let _ = (0..4).all(|_| self.listen(Duration::ZERO));
        self.trim_errors();
        String::from_utf8_lossy(&self.errors).replace("\r\n", "\n")
    }
}

fn blame(command: &Command, error: io::Error) -> StartError {
    let is_unfit = os::is_unfit(&error);
    if is_unfit && command.executable().is_file() && command.folder.is_dir() {
        return StartError::Unfit(format!("could not be started ({}): {error}", os::WHY_NO_START));
    }
    let advice = if is_unfit { "" } else { " (try fewer workers)" };
    let trouble = format!("the referee could not start {}{advice}", command.name());
    StartError::System(Error::System { trouble, error })
}
