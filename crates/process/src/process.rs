//! A running program: what it prints, kept in bounded memory, and its end.

use std::io;
use std::path::{MAIN_SEPARATOR, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, MutexGuard};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use virants_base::{Error, POLL_EVERY};

use crate::echo::Echo;
use crate::launch::Launch;
use crate::os::{self, Child, Ears};
use crate::overseer::{Limits, Overseer, Watch};
use crate::sandbox::BEGUN;
use crate::{Command, Effort, Excess, Sandbox, Status, Watchdog};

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

/// Dropping it ends the program and all its descendants, and removes the folder that it was given.
pub struct Process {
    /// Only a program with limits has one. It must end before the child's number is given up.
    overseer: Option<Overseer>,
    child: Child,
    /// Declared after the child, which must end first.
    _scratch: Option<TempDir>,
    /// Its working folder, if that is not the user's.
    strange_folder: Option<PathBuf>,
    is_sandboxed: bool,
    /// Whether any sandbox has said that it is set up.
    has_begun: bool,
    /// The start and the end of its standard error, since that was last taken.
    recent_errors: Vec<u8>,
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
        Self::spawn(command, false, variables, watchdog).map_err(|error| blame(command, error))
    }

    /// The same for a build, which even in the sandbox may write in its own folder.
    pub(crate) fn start_build(
        command: &Command,
        variables: &[(&str, String)],
        watchdog: Arc<Watchdog>,
    ) -> Result<Self, StartError> {
        Self::spawn(command, true, variables, watchdog).map_err(|error| blame(command, error))
    }

    fn spawn(
        command: &Command,
        is_build: bool,
        variables: &[(&str, String)],
        watchdog: Arc<Watchdog>,
    ) -> io::Result<Self> {
        // Whatever keeps the copy from being made, it is not the program's fault.
        let Launch { command: mut launch, folder, scratch } =
            Launch::new(command, is_build).map_err(io::Error::other)?;
        launch.envs(variables.iter().cloned());
        launch.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let is_sandboxed = command.sandbox.is_some();
        if is_sandboxed || !command.sees_our_variables {
            os::withhold_descriptors(&mut launch)?;
        }
        let wrappers = if is_sandboxed { Sandbox::WRAPPERS } else { 0 };
        let spawn = move || Child::spawn(launch, wrappers, watchdog);
        let threads = is_sandboxed.then_some(Sandbox::MAX_THREADS);
        let limits = Limits { memory_mb: command.memory_limit_mb, threads };
        let (child, overseer) = if is_sandboxed || limits.memory_mb.is_some() {
            let (child, overseer) = Overseer::start(limits, spawn)?;
            (child, Some(overseer))
        } else {
            (spawn()?, None)
        };
        let is_strange = is_build || folder != command.folder;
        Ok(Self {
            overseer,
            child,
            _scratch: scratch,
            strange_folder: is_strange.then_some(folder),
            is_sandboxed,
            has_begun: !is_sandboxed,
            recent_errors: Vec::new(),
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
        if !self.has_begun
            && let Some(at) = errors.iter().position(|&byte| byte == BEGUN)
        {
            errors.remove(at);
            self.has_begun = true;
        }
        if !errors.is_empty() {
            self.echo.iter_mut().for_each(|echo| echo.add(&errors));
            self.trim_errors();
            self.errors.extend(&errors);
            self.recent_errors.extend(errors);
            let end = self.recent_errors.len().saturating_sub(STDERR_TAIL);
            self.recent_errors.drain(STDERR_TAIL.min(end)..end);
        }
        heard.map_err(|error| self.trouble = Some(error)).unwrap_or(false)
    }

    fn trim_errors(&mut self) {
        self.errors.drain(..self.errors.len().saturating_sub(STDERR_TAIL));
    }

    /// What it has written to standard error since the last call, less the middle if that is long.
    pub fn take_recent_errors(&mut self) -> String {
        let errors = std::mem::take(&mut self.recent_errors);
        self.as_text(&errors)
    }

    /// Something that it printed, with no mention of a folder that means nothing to its author.
    pub(crate) fn as_text(&self, printed: &[u8]) -> String {
        let text = String::from_utf8_lossy(printed).replace("\r\n", "\n");
        let Some(folder) = self.strange_folder.as_ref().filter(|_| !text.is_empty()) else {
            return text;
        };
        let folder = format!("{}{MAIN_SEPARATOR}", folder.display());
        text.replace(&format!("{folder}./"), "").replace(&folder, "")
    }

    fn watch(&self) -> Option<MutexGuard<'_, Watch>> {
        self.overseer.as_ref().map(Overseer::watch)
    }

    /// Measures a program that has limits now. That is also done every 20 ms.
    pub fn measure(&self) {
        self.watch().into_iter().for_each(|mut watch| watch.measure());
    }

    /// The limit that it has been seen to break, and was killed for.
    pub fn excess(&self) -> Option<Excess> {
        self.watch()?.excess
    }

    /// The most memory that it has been seen to hold.
    pub fn peak_kb(&self) -> Option<u64> {
        self.watch()?.peak_kb
    }

    /// Since its start, if it has limits.
    pub fn effort(&self) -> Option<Effort> {
        Some(self.watch()?.effort())
    }

    /// Stops a program that has limits, with its descendants, where the system can.
    pub fn pause(&self) {
        self.watch().into_iter().for_each(|mut watch| watch.pause());
    }

    /// Ends any pause.
    pub fn resume(&self) {
        self.watch().into_iter().for_each(|mut watch| watch.resume());
    }

    /// Refuses a run that has ended before its sandbox was set up, for which no program is to blame.
    pub fn check_that_it_began(&mut self) -> Result<(), Error> {
        if self.has_begun || !matches!(self.status(), Some(Status::Exited(_))) {
            return Ok(());
        }
        let cause = self.finish();
        match self.has_begun {
            true => Ok(()),
            false => {
                Err(Error::invalid(format!("the sandbox could not be set up: {}", cause.trim())))
            }
        }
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
        self.as_text(&self.errors)
    }
}

fn blame(command: &Command, error: io::Error) -> StartError {
    let is_unfit = os::is_unfit(&error);
    if is_unfit && command.executable().is_file() && command.folder.is_dir() {
        return StartError::Unfit(format!("could not be started ({}): {error}", os::WHY_NO_START));
    }
    let is_crowded = !is_unfit && error.raw_os_error().is_some();
    let advice = if is_crowded { " (try fewer workers)" } else { "" };
    let trouble = format!("the referee could not start {}{advice}", command.name());
    StartError::System(Error::System { trouble, error })
}
