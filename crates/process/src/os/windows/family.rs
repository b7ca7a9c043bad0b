//! A program's job, for the thread that oversees it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::job::Job;
use crate::os::reading::{Effort, Usage};

pub struct Family {
    job: Arc<Job>,
    effort: Effort,
    last_reading: Instant,
}

impl Family {
    pub(super) fn new(job: Arc<Job>) -> Self {
        Self { job, effort: Effort::default(), last_reading: Instant::now() }
    }

    /// Windows does not count a wait for a processor. A program that has run at all since the last
    /// reading is taken to have waited for the rest of that time.
    pub fn usage(&mut self) -> Usage {
        let processor = self.processor_time();
        let used = processor.saturating_sub(self.effort.processor);
        let passed = std::mem::replace(&mut self.last_reading, Instant::now()).elapsed();
        self.effort.processor = processor;
        if !used.is_zero() {
            self.effort.waiting += passed.saturating_sub(used);
        }
        Usage { memory_kb: self.job.bytes_in_use() / 1024, threads: 0, effort: self.effort }
    }

    pub fn processor_time(&mut self) -> Duration {
        self.job.processor_time()
    }

    /// A job cannot be stopped.
    pub fn pause(&mut self) {}

    pub fn resume(&mut self) {}

    pub fn kill(&mut self) {
        self.job.end();
    }
}
