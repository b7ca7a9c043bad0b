use std::time::Duration;

use virants_base::Cancel;
use virants_process::Clock;

/// A bot's turn to act, by the referee's clock.
pub struct Turn<'a> {
    /// A bot that waits or thinks for long must look at this.
    pub cancel: &'a Cancel<'a>,
    clock: &'a Clock,
    pub(crate) began: Duration,
}

impl<'a> Turn<'a> {
    #[inline]
    pub(crate) fn new(clock: &'a Clock, began: Duration, cancel: &'a Cancel) -> Self {
        Self { cancel, clock, began }
    }

    pub(crate) fn now(&self) -> Duration {
        self.clock.now()
    }

    /// Starts the turn over, for a bot that was kept waiting by no fault of its own.
    pub fn restart(&mut self) {
        self.began = self.now();
    }
}
