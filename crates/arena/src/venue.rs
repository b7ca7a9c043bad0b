use std::sync::Arc;

use virants_base::Error;
use virants_process::{Clock, Watchdog};

/// What one game after another can share. Each part is set up when a game first needs it.
#[derive(Default)]
pub struct Venue {
    clock: Option<Clock>,
    watchdog: Option<Arc<Watchdog>>,
}

impl Venue {
    /// The clock for games with a time limit.
    pub(crate) fn clock(&mut self) -> Result<Clock, Error> {
        let clock = self.clock.take().map_or_else(Clock::waking, Ok)?;
        Ok(self.clock.insert(clock).clone())
    }

    pub(crate) fn watchdog(&mut self) -> Result<Arc<Watchdog>, Error> {
        let watchdog = self.watchdog.take().map_or_else(|| Watchdog::start().map(Arc::new), Ok)?;
        Ok(self.watchdog.insert(watchdog).clone())
    }
}
