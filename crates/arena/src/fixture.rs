use std::time::Duration;

use serde::{Deserialize, Serialize};
use virants_base::{Cancel, Error};
use virants_jobs::Task;
use virants_virus::Game;

use crate::bots::Reservation;
use crate::{Entrant, Record, Referee, Venue};

/// One game that is to be played between two bots.
pub struct Fixture<'a> {
    /// By seat.
    pub entrants: [&'a Entrant; 2],
    /// All else.
    pub terms: Terms,
}

/// What decides a game, but for its players.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Terms {
    /// Its number in a match or tournament.
    pub index: u64,
    /// The position from which the bots play on.
    pub start: Game,
    pub seed: u64,
    /// With `None`, only programs have a limit.
    pub time_limit: Option<Duration>,
    /// Whether a forfeit is an error.
    pub is_strict: bool,
}

/// Refuses a position from which some bots cannot play.
pub(crate) fn check_start<'a>(
    start: &Game,
    entrants: impl IntoIterator<Item = &'a Entrant>,
) -> Result<(), Error> {
    if start.is_unplayed() {
        return Ok(());
    } else if start.is_over() {
        return Err(Error::invalid("a game cannot start from a position in which it is over"));
    }
    entrants.into_iter().try_for_each(Entrant::check_that_it_joins_midway)
}

impl Task for Fixture<'_> {
    type Output = Record;
    type Worker = Venue;

    fn run(self, venue: &mut Venue, cancel: &Cancel) -> Result<Record, Error> {
        let Terms { index, start, seed, time_limit, is_strict } = self.terms;
        check_start(&start, self.entrants)?;
        let _reserved = Reservation::wait_for(self.entrants, time_limit.is_some(), cancel)?;
        let [first, second] = self.entrants;
        let seats = [first.seat(time_limit, venue)?, second.seat(time_limit, venue)?];
        let mut referee = Referee::begin(seats, start, seed, is_strict, venue, cancel)?;
        referee.play_out(cancel)?;
        Ok(referee.into_record(index))
    }

    fn calls_host(&self) -> bool {
        self.entrants.iter().any(|entrant| entrant.is_foreign())
    }
}
