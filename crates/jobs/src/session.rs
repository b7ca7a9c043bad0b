use std::ops::Range;
use std::path::Path;

use crate::journal::{Header, Journal};
use crate::workers::{Batch, work};
use crate::{Cancel, Job, JobError};

/// A job under way.
pub struct Session<J: Job> {
    job: J,
    ledger: Ledger<J>,
}

/// The results so far: those of the tasks before `done`.
pub(crate) struct Ledger<J: Job> {
    pub done: u64,
    pub stopped: bool,
    pub journal: Option<Journal>,
    tally: J::Tally,
}

impl<J: Job> Ledger<J> {
    fn count(&mut self, job: &J, output: J::Output) {
        self.done += 1;
        self.stopped = job.count(&mut self.tally, output).is_break();
    }

    /// Counts and journals the results that come next, up to an early stop.
    pub fn commit(&mut self, job: &J, batch: Batch<J>) -> Result<(), JobError> {
        let mut end = 0;
        for (output, line_end) in batch.outputs {
            if !self.stopped {
                self.count(job, output);
                end = line_end;
            }
        }
        self.journal.as_mut().map_or(Ok(()), |journal| journal.append(&batch.lines[..end]))
    }
}

impl<J: Job> Session<J> {
    /// The most workers.
    pub const MAX_WORKERS: usize = 1024;

    /// Starts a job, or with a journal that exists, resumes it.
    pub fn open(job: J, out: Option<&Path>, cancel: &Cancel) -> Result<Self, JobError> {
        let tally = job.empty_tally(out.is_some());
        let mut ledger = Ledger { done: 0, stopped: false, journal: None, tally };
        let replay = |output| {
            if ledger.done % 1024 == 0 && cancel.is_set() {
                return Err(JobError::Cancelled);
            } else if ledger.stopped || ledger.done == job.tasks() {
                return Err(JobError::invalid("it holds more results than these settings ask for"));
            } else if !job.is_output_of(ledger.done, &output) {
                return Err(JobError::invalid(format!("result {} should be here", ledger.done)));
            }
            ledger.count(&job, output);
            Ok(())
        };
        let journal =
            out.map(|path| Journal::open(path, &Header::new(J::KIND, job.settings()), replay));
        ledger.journal = journal.transpose()?;
        Ok(Self { job, ledger })
    }

    /// The tasks that are left.
    pub fn remaining(&self) -> Range<u64> {
        self.ledger.done..if self.ledger.stopped { self.ledger.done } else { self.job.tasks() }
    }

    /// Does the rest here. One worker runs on the calling thread. `progress` gets the count done.
    pub fn run(
        &mut self,
        workers: Option<usize>,
        cancel: &Cancel,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<(), JobError> {
        let workers = workers.unwrap_or_else(|| self.job.default_workers().min(Self::MAX_WORKERS));
        if !(1..=Self::MAX_WORKERS).contains(&workers) {
            let most = Self::MAX_WORKERS;
            return Err(JobError::invalid(format!(
                "workers must be from 1 to {most}, not {workers}"
            )));
        }
        let tasks = self.remaining();
        let workers = (workers as u64).min(tasks.end - tasks.start) as usize;
        work(&self.job, &mut self.ledger, workers, cancel, progress)
    }

    /// Does some tasks for a session elsewhere, and returns their lines for its
    /// [`accept`](Self::accept).
    pub fn run_for_another(&self, tasks: Range<u64>, cancel: &Cancel) -> Result<Vec<u8>, JobError> {
        let (batch, result) = Batch::run(&self.job, &mut J::Worker::default(), tasks, true, cancel);
        result.map(|()| batch.lines)
    }

    /// Takes the lines of the tasks that come next.
    pub fn accept(&mut self, lines: Vec<u8>) -> Result<(), JobError> {
        let (mut outputs, mut end) = (Vec::new(), 0);
        for (index, line) in (self.ledger.done..).zip(lines.split_inclusive(|&byte| byte == b'\n'))
        {
            let output = serde_json::from_slice(line)
                .ok()
                .filter(|output| self.job.is_output_of(index, output));
            let stray =
                || JobError::invalid("a worker's result does not fit: is it another release?");
            end += line.len();
            outputs.push((output.ok_or_else(stray)?, end));
        }
        self.ledger.commit(&self.job, Batch { outputs, lines })
    }

    /// Closes the journal, and returns the job and its tally.
    pub fn finish(self) -> (J, J::Tally) {
        (self.job, self.ledger.tally)
    }
}
