use std::sync::Arc;
use std::time::Duration;

use crate::Bot;

/// Who plays one side. [`Entrant::seat`](crate::Entrant::seat) makes one for a bot.
pub struct Seat {
    pub(crate) name: Arc<str>,
    /// `None` for a person.
    pub(crate) bot: Option<Box<dyn Bot>>,
    pub(crate) time_limit: Option<Duration>,
}

impl Seat {
    /// Someone whose moves come through [`Referee::play`](crate::Referee::play).
    pub fn person() -> Self {
        Self { name: "you".into(), bot: None, time_limit: None }
    }
}
