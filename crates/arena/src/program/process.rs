//! A running program: its pipes, read without blocking and in bounded memory, and its end.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use virants_jobs::fork::Uninherited;

use super::echo::Echo;
use super::launch::without_java_notice;
use super::meter::Meter;
use super::reaper::{MARK, kill_marked};
use super::{Sandbox, Usage, Watchdog};

/// How much of standard error is kept.
const STDERR_TAIL: usize = 2000;
/// Standard output is not read past this much that is unanswered.
pub(super) const OUTPUT_LIMIT: usize = 4096;

/// How a process stands, if it is not simply running.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    Exited(i32),
    Killed(i32),
    Stopped,
}

impl std::fmt::Display for Status {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Exited(code) => write!(out, "exited with status {code}"),
            Self::Killed(signal) if signal == Signal::SEGV.as_raw() => {
                write!(
                    out,
                    "was killed by signal {signal} (a bad index or pointer, or endless recursion)"
                )
            }
            Self::Killed(signal) => write!(out, "was killed by signal {signal}"),
            Self::Stopped => write!(out, "stopped itself"),
        }
    }
}

/// Dropping it ends the program and all its descendants.
pub(super) struct Process {
    child: Child,
    input: Option<Uninherited<ChildStdin>>,
    mark: String,
    meter: Meter,
    is_sandboxed: bool,
    watchdog: Arc<Watchdog>,
    /// What it has printed and nobody has taken yet.
    pub output: Vec<u8>,
    /// The tail of its standard error.
    pub errors: Vec<u8>,
    /// Where its standard error also goes.
    pub echo: Option<Echo>,
    /// Set if the system would not let the referee listen, which makes its silence no fault.
    pub trouble: Option<io::Error>,
}

impl Process {
    pub fn spawn(
        mut command: Command,
        is_sandboxed: bool,
        watchdog: Arc<Watchdog>,
    ) -> io::Result<Self> {
        let mark = virants_jobs::fresh_seed().to_string();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.env(MARK, &mark).process_group(0).spawn()?;
        watchdog.update(|groups| groups.push(Pid::from_child(&child)));
        let input = child.stdin.take().map(Uninherited::new);
        let (output, errors) = Default::default();
        let meter =
            Meter::new(Pid::from_child(&child), if is_sandboxed { Sandbox::WRAPPERS } else { 0 });
        let process = Self {
            child,
            input,
            mark,
            meter,
            is_sandboxed,
            watchdog,
            output,
            errors,
            echo: None,
            trouble: None,
        };
        // A program that never reads must not be able to block the referee.
        process.input.iter().try_for_each(|input| rustix::io::ioctl_fionbio(&**input, true))?;
        Ok(process)
    }

    /// A program that has closed its input shows that by not answering, so errors are ignored.
    pub fn send(&mut self, text: &[u8]) {
        let _ = self.input.as_mut().map(|input| input.write_all(text));
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn is_output_closed(&self) -> bool {
        self.child.stdout.is_none()
    }

    /// Waits at most this long for something to read, reads it, and tells whether there was any.
    pub fn listen(&mut self, patience: Duration) -> bool {
        let out = self.child.stdout.as_ref().filter(|_| self.output.len() < OUTPUT_LIMIT);
        let pipes = [out.map(AsFd::as_fd), self.child.stderr.as_ref().map(AsFd::as_fd)];
        let mut waits: Vec<_> =
            pipes.iter().flatten().map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        match poll(&mut waits, patience.try_into().ok().as_ref()) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => self.trouble = Some(error.into()),
        }
        let mut events = waits.iter().map(|wait| !wait.revents().is_empty());
        let ready = pipes.map(|pipe| pipe.is_some() && events.next() == Some(true));
        if ready[0] {
            read_once::<OUTPUT_LIMIT>(&mut self.child.stdout, &mut self.output);
        }
        if ready[1] {
            self.trim_errors();
            let known = self.errors.len();
            read_once::<{ 1 << 16 }>(&mut self.child.stderr, &mut self.errors);
            self.echo.iter_mut().for_each(|echo| echo.add(&self.errors[known..]));
        }
        ready.contains(&true)
    }

    fn trim_errors(&mut self) {
        self.errors.drain(..self.errors.len().saturating_sub(STDERR_TAIL));
    }

    pub fn usage(&mut self) -> Usage {
        self.meter.read(&self.mark)
    }

    /// It leaves the process unreaped, so that its number cannot pass to another.
    pub fn status(&self) -> Option<Status> {
        let options = WaitIdOptions::EXITED
            | WaitIdOptions::STOPPED
            | WaitIdOptions::NOHANG
            | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(Pid::from_child(&self.child)), options).ok()??;
        // Bubblewrap passes on a signal as a shell would.
        let exited = |code| match code {
            129..160 if self.is_sandboxed => Status::Killed(code - 128),
            _ => Status::Exited(code),
        };
        let ended =
            status.exit_status().map(exited).or(status.terminating_signal().map(Status::Killed));
        Some(ended.unwrap_or(Status::Stopped))
    }

    /// Ends the program, and returns the tail of its standard error.
    pub fn finish(&mut self) -> String {
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        // A few reads empty a pipe; a descendant that got away could fill it forever.
        let _ = (0..4).all(|_| self.listen(Duration::ZERO));
        self.trim_errors();
        without_java_notice(&String::from_utf8_lossy(&self.errors))
    }
}

fn read_once<const SIZE: usize>(pipe: &mut Option<impl Read>, into: &mut Vec<u8>) {
    let mut buffer = [0; SIZE];
    match pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
        Some(Ok(count @ 1..)) => into.extend(&buffer[..count]),
        Some(Err(error)) if error.kind() == io::ErrorKind::Interrupted => {}
        _ => *pipe = None,
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let pid = Pid::from_child(&self.child);
        let _ = kill_process_group(pid, Signal::KILL);
        let _ = self.child.kill();
        // The search needs descriptors, which may be just what has run out.
        self.close_input();
        self.child.stdout = None;
        kill_marked(pid, &self.mark);
        self.watchdog.update(|groups| groups.retain(|&group| group != pid));
        let _ = self.child.wait();
    }
}
