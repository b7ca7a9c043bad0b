use virants_base::Error;

use crate::Job;
use crate::journal::Writer;
use crate::outputs::Outputs;

/// The results so far: those of the tasks before `done`.
pub(crate) struct Ledger<J: Job> {
    pub done: u64,
    /// The job has ended early, by its own rule.
    pub stopped: bool,
    /// A commit failed half way, so nothing more may follow it.
    pub broken: bool,
    pub journal: Option<Writer>,
    pub tally: J::Tally,
}

impl<J: Job> Ledger<J> {
    pub fn new(tally: J::Tally) -> Self {
        Self { done: 0, stopped: false, broken: false, journal: None, tally }
    }

    pub fn count(&mut self, job: &J, output: J::Output) -> Result<(), Error> {
        self.stopped = job.count(&mut self.tally, output)?.is_break();
        self.done += 1;
        Ok(())
    }

    /// Counts and journals the results that come next, up to an early stop.
    pub fn commit(&mut self, job: &J, batch: Outputs<J::Output>) -> Result<(), Error> {
        let mut lines = batch.lines.split(|&byte| byte == b'\n');
        let counted = batch.outputs.into_iter().try_for_each(|output| {
            if self.stopped {
                return Ok(());
            }
            if let Some(journal) = &mut self.journal {
                job.check_authors_of(&output)?;
                journal.add_line(lines.next().expect("each result has a line"));
            }
            self.count(job, output)
        });
        let written = self.journal.as_mut().map_or(Ok(()), Writer::flush);
        counted.and(written).inspect_err(|_| self.broken = true)
    }
}
