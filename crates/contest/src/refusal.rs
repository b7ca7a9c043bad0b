use virants_base::Error;

/// Why an entry does not play.
pub enum Refusal {
    /// It is to blame, for this reason.
    Entry(String),
    /// It would be, had it not had to wait for a processor.
    HeldUp(String),
    /// It is not, and the contest stops.
    Organizer(Error),
}

/// Parts refusals by who is to blame. The inner error is the entry's.
pub fn by_blame<T>(result: Result<T, Refusal>) -> Result<Result<T, String>, Error> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Refusal::Entry(reason) | Refusal::HeldUp(reason)) => Ok(Err(reason)),
        Err(Refusal::Organizer(error)) => Err(error),
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Organizer(error)
    }
}

impl From<String> for Refusal {
    fn from(reason: String) -> Self {
        Self::Entry(reason)
    }
}
