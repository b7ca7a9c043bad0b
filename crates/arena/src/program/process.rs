//! A running program: what it prints, kept in bounded memory, and its end.

use std::io;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use super::echo::Echo;
use super::launch::without_java_notice;
use super::os::{Child, Ears, Status, Usage};
use super::{Sandbox, Watchdog};

/// How much of standard error is kept.
const STDERR_TAIL: usize = 2000;
/// Standard output is not read past this much that is unanswered.
pub(super) const OUTPUT_LIMIT: usize = 4096;

/// Dropping it ends the program and all its descendants.
pub(super) struct Process {
    child: Child,
    is_sandboxed: bool,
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
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let wrappers = if is_sandboxed { Sandbox::WRAPPERS } else { 0 };
        let child = Child::spawn(command, wrappers, watchdog)?;
        Ok(Self {
            child,
            is_sandboxed,
            output: Vec::new(),
            errors: Vec::new(),
            echo: None,
            trouble: None,
        })
    }

    pub fn send(&mut self, text: &[u8]) {
        self.child.send(text);
    }

    pub fn close_input(&mut self) {
        self.child.close_input();
    }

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

    pub fn usage(&mut self) -> Usage {
        self.child.usage()
    }

    pub fn status(&mut self) -> Option<Status> {
        match self.child.status()? {
            // Bubblewrap passes on a signal as a shell would.
            Status::Exited(code @ 129..160) if self.is_sandboxed => {
                Some(Status::Killed(code - 128))
            }
            status => Some(status),
        }
    }

    /// Ends the program, and returns the tail of its standard error.
    pub fn finish(&mut self) -> String {
        self.child.kill();
        // A few reads empty a pipe; a descendant that got away could fill it forever.
        let _ = (0..4).all(|_| self.listen(Duration::ZERO));
        self.trim_errors();
        without_java_notice(&String::from_utf8_lossy(&self.errors)).replace("\r\n", "\n")
    }
}
