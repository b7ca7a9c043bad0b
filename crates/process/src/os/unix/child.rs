//! A program's process group and pipes.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{ChildStdin, Command};
use std::sync::Arc;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use virants_base::fork::Uninherited;

use super::Watchdog;
use super::family::Family;
use super::reaper::{MARK, kill_marked};
use crate::os::reading::{ERRORS_PIECE, Ears, OUTPUT_PIECE, Status};

pub struct Child {
    child: std::process::Child,
    input: Option<Uninherited<ChildStdin>>,
    mark: String,
    wrappers: usize,
    watchdog: Arc<Watchdog>,
}

impl Child {
    /// The command has three pipes. Its first `wrappers` processes are not the program's own.
    pub fn spawn(
        mut command: Command,
        wrappers: usize,
        watchdog: Arc<Watchdog>,
    ) -> io::Result<Self> {
        let mark = watchdog.new_mark();
        let mut child = command.env(MARK, &mark).process_group(0).spawn()?;
        watchdog.update(|groups| groups.push(Pid::from_child(&child)));
        let input = child.stdin.take().map(Uninherited::new);
        let child = Self { child, input, mark, wrappers, watchdog };
        // A program that never reads must not be able to block this process.
        child.input.iter().try_for_each(|input| rustix::io::ioctl_fionbio(&**input, true))?;
        Ok(child)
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
    pub fn listen(&mut self, patience: Duration, ears: Ears) -> io::Result<bool> {
        let out = self.child.stdout.as_ref().filter(|_| ears.output.is_some());
        let pipes = [out.map(AsFd::as_fd), self.child.stderr.as_ref().map(AsFd::as_fd)];
        let mut waits: Vec<_> =
            pipes.iter().flatten().map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        match poll(&mut waits, patience.try_into().ok().as_ref()) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let mut events = waits.iter().map(|wait| !wait.revents().is_empty());
        let [has_output, has_errors] =
            pipes.map(|pipe| pipe.is_some() && events.next() == Some(true));
        if let Some(output) = ears.output.filter(|_| has_output) {
            read_once::<OUTPUT_PIECE>(&mut self.child.stdout, output);
        }
        if has_errors {
            read_once::<ERRORS_PIECE>(&mut self.child.stderr, ears.errors);
        }
        Ok(has_output || has_errors)
    }

    pub fn family(&self) -> Family {
        Family::new(Pid::from_child(&self.child), self.wrappers, &self.mark)
    }

    /// It leaves the process unreaped, so that its number cannot pass to another.
    pub fn status(&mut self) -> Option<Status> {
        let options = WaitIdOptions::EXITED
            | WaitIdOptions::STOPPED
            | WaitIdOptions::NOHANG
            | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(Pid::from_child(&self.child)), options).ok()??;
        let killed = status.terminating_signal().map(Status::Killed);
        Some(status.exit_status().map(Status::Exited).or(killed).unwrap_or(Status::Stopped))
    }

    pub fn kill(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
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

impl Drop for Child {
    fn drop(&mut self) {
        let pid = Pid::from_child(&self.child);
        self.kill();
        let _ = self.child.kill();
        // The search needs descriptors, which may be just what has run out.
        self.close_input();
        self.child.stdout = None;
        kill_marked(pid, &self.mark);
        self.watchdog.update(|groups| groups.retain(|&group| group != pid));
        let _ = self.child.wait();
    }
}
