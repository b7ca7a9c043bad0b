use std::ops::Range;

use virants_base::{Cancel, Error};

use crate::journal::Writer;
use crate::ledger::Ledger;
use crate::outputs::Outputs;
use crate::resume::open_journal;
use crate::workers::work;
use crate::{Job, JournalLine, Out};

/// A job under way.
pub struct Session<J: Job> {
    job: J,
    ledger: Ledger<J>,
    resumed: u64,
}

/// A job that has ended.
#[allow(missing_docs)]
pub struct Finished<J: Job> {
    pub job: J,
    pub tally: J::Tally,
    /// How many of the results are new. The others came from the journal.
    pub fresh: u64,
}

impl<J: Job> Session<J> {
    /// The most workers.
    pub const MAX_WORKERS: usize = 1024;

    /// Starts a job, or with a journal that exists, resumes it.
    pub fn open(job: J, out: Option<&Out>, cancel: &Cancel) -> Result<Self, Error> {
        let mut ledger = Ledger::new(job.empty_tally(out.is_some()));
        let mut replay = |line: &JournalLine| {
            let output = line.parse()?;
            if ledger.stopped || ledger.done == job.tasks() {
                return Err(Error::invalid("it holds more results than these settings ask for"));
            } else if !job.is_output_of(ledger.done, &output) {
                return Err(Error::invalid(format!(
                    "this is not the result of task {}",
                    ledger.done
                )));
            }
            ledger.count(&job, output)
        };
        let journal = out.map(|out| open_journal(&job, out, cancel, &mut replay)).transpose()?;
        ledger.journal = journal;
        Ok(Self { resumed: ledger.done, job, ledger })
    }

    /// The job.
    pub fn job(&self) -> &J {
        &self.job
    }

    /// The tasks that are left.
    pub fn remaining(&self) -> Range<u64> {
        self.ledger.done..if self.ledger.stopped { self.ledger.done } else { self.job.tasks() }
    }

    /// Does the rest here. `progress` gets the count done.
    pub fn run(
        &mut self,
        workers: Option<usize>,
        cancel: &Cancel,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<(), Error> {
        let most = Self::MAX_WORKERS;
        let workers = workers.unwrap_or_else(|| self.job.default_workers().min(most));
        if !(1..=most).contains(&workers) {
            return Err(Error::invalid(format!("workers must be from 1 to {most}, not {workers}")));
        }
        let tasks = self.remaining();
        let workers = (workers as u64).min(tasks.end - tasks.start) as usize;
        work(&self.job, &mut self.ledger, workers, cancel, progress)
    }

    /// Takes the lines of the tasks that come next, from
    /// [`run_for_another`](crate::run_for_another).
    pub fn accept(&mut self, lines: Vec<u8>) -> Result<(), Error> {
        let parse = |(index, line)| {
            let output = serde_json::from_slice(line).ok();
            output.filter(|output| self.job.is_output_of(index, output))
        };
        let numbered = (self.ledger.done..).zip(lines.split_inclusive(|&byte| byte == b'\n'));
        let outputs = numbered.map(parse).collect::<Option<_>>();
        let stray = || Error::invalid("a worker's result does not fit: is it another release?");
        let batch = Outputs { outputs: outputs.ok_or_else(stray)?, lines };
        self.ledger.commit(&self.job, batch)
    }

    /// Closes the journal. Dropping the session does so too, but reports no error.
    pub fn finish(mut self) -> Result<Finished<J>, Error> {
        self.ledger.journal.as_mut().map_or(Ok(()), Writer::sync)?;
        let fresh = self.ledger.done - self.resumed;
        Ok(Finished { job: self.job, tally: self.ledger.tally, fresh })
    }
}
