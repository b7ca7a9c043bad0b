//! Stand-ins for a system on which [`Program::new`](super::Program::new) makes no program.

use virants_jobs::JobError;

#[derive(Clone, Copy)]
pub(crate) enum Watchdog {}

impl Watchdog {
    pub fn start() -> Result<Self, JobError> {
        Err(JobError::invalid("the referee runs programs only on Unix systems"))
    }
}
