//! A program's job and pipes.

use std::io;
use std::os::windows::process::CommandExt;
use std::process::Command;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use super::Watchdog;
use super::family::Family;
use super::job::Job;
use super::pipes::{self, Inbox};
use crate::os::reading::{Ears, Status};

/// An exit code with both of these bits is that of an exception.
const SEVERE: u32 = 0xC000_0000;
/// As `return -1` gives it.
const SMALL_NEGATIVE: std::ops::Range<i32> = -(1 << 16)..0;

pub struct Child {
    child: std::process::Child,
    job: Arc<Job>,
    input: Option<mpsc::Sender<Vec<u8>>>,
    inbox: Inbox,
}

impl Child {
    /// The command has three pipes. There is no sandbox here, so there are no wrappers.
    pub fn spawn(mut command: Command, _wrappers: usize, _: Arc<Watchdog>) -> io::Result<Self> {
        let job = Arc::new(Job::new()?);
        // It must be in the job before it can start others. In its own group, it hears no Ctrl-C.
        let mut child =
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        // Unlike a failure to spawn, none of these is the program's fault.
        let mut set_up = || {
            let piped = "it was piped";
            let input = pipes::writer(child.stdin.take().expect(piped))?;
            let inbox =
                Inbox::new(child.stdout.take().expect(piped), child.stderr.take().expect(piped))?;
            job.adopt_and_resume(&child)?;
            io::Result::Ok((input, inbox))
        };
        match set_up() {
            Ok((input, inbox)) => Ok(Self { child, job, input: Some(input), inbox }),
            Err(error) => {
                let _ = child.kill();
                Err(io::Error::other(error))
            }
        }
    }

    /// A program that has closed its input shows that by not answering, so errors are ignored.
    pub fn send(&mut self, text: &[u8]) {
        let _ = self.input.as_ref().map(|input| input.send(text.to_vec()));
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn is_output_closed(&self) -> bool {
        self.inbox.is_output_closed()
    }

    /// Waits at most this long for something to read, reads it, and tells whether there was any.
    pub fn listen(&mut self, patience: Duration, ears: Ears) -> io::Result<bool> {
        // The last words of a program that has ended may still be on their way through a thread.
        let is_due = self.status().is_some() && self.job.is_empty();
        self.inbox.take(patience, is_due, ears)
    }

    pub fn family(&self) -> Family {
        Family::new(self.job.clone())
    }

    pub fn status(&mut self) -> Option<Status> {
        let code = self.child.try_wait().ok()??.code()?;
        let is_exception = code as u32 & SEVERE == SEVERE && !SMALL_NEGATIVE.contains(&code);
        Some(if is_exception { Status::Killed(code) } else { Status::Exited(code) })
    }

    pub fn kill(&mut self) {
        self.job.end();
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}
