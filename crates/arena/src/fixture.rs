use std::time::Duration;

use serde::{Deserialize, Serialize};
use virants_jobs::{Cancel, JobError, Task};
use virants_virus::{Board, Game, Rules};

use crate::exclusive::Reservation;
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
    pub board: Board,
    pub rules: Rules,
    pub seed: u64,
    /// With `None`, only programs have a limit.
    pub time_limit: Option<Duration>,
}

impl Task for Fixture<'_> {
    type Output = Record;
    type Worker = Venue;

    fn run(self, venue: &mut Venue, cancel: &Cancel) -> Result<Record, JobError> {
        let Terms { index, board, rules, seed, time_limit } = self.terms;
        let _reserved = Reservation::wait_for(self.entrants, time_limit.is_some(), cancel)?;
        let [first, second] = self.entrants;
        let seats = [first.seat(time_limit, venue)?, second.seat(time_limit, venue)?];
        let mut referee = Referee::begin(seats, Game::new(board, rules), seed, venue, cancel)?;
        referee.play_out(cancel)?;
        Ok(referee.into_record(index))
    }

    fn calls_host(&self) -> bool {
        self.entrants.iter().any(|entrant| entrant.is_foreign())
    }
}
