use virants_base::Error;

/// The system ends a job when its last handle closes, so nothing has to keep watch.
pub struct Watchdog;

impl Watchdog {
    /// It cannot fail here.
    pub fn start() -> Result<Self, Error> {
        Ok(Self)
    }
}
