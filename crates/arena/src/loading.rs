//! A trial move, which shows before any game whether a bot can play at all.

use std::time::Duration;

use virants_base::{Cancel, Error};
use virants_virus::{Board, Game, Rules};

use crate::{BotKind, Entrant, FaultKind, Forfeit, Referee, Seat, Venue};

impl Entrant {
    /// What keeps it from making a game's first move. The first start may be slow for a cold cache,
    /// so lateness is left for the games to judge.
    pub fn try_a_move(
        &self,
        game: Game,
        time_limit: Option<Duration>,
        cancel: &Cancel,
    ) -> Result<Option<Forfeit>, Error> {
        let venue = &mut Venue::default();
        let seats = [self.seat(time_limit, venue)?, Seat::person()];
        let mut referee = Referee::begin(seats, game, 0, false, venue, cancel)?;
        referee.step(cancel)?;
        Ok(referee.forfeit().filter(|one| one.fault.kind != FaultKind::Time).cloned())
    }

    /// Refuses a `file.py:function` that cannot be loaded. Any other bot passes.
    pub(crate) fn check_that_it_loads(
        &self,
        rules: Rules,
        time_limit: Option<Duration>,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let BotKind::Program(program) = &self.kind else { return Ok(()) };
        let Some(trial) = program.loading_only() else { return Ok(()) };
        let game = Game::new(Board::random(0, 16, 20).expect("it is the usual size"), rules);
        let trial = Self::new(BotKind::Program(trial));
        let Some(forfeit) = trial.try_a_move(game, time_limit, cancel)? else { return Ok(()) };
        let cause = forfeit.last_words().unwrap_or_else(|| format!("it {}", forfeit.fault.detail));
        Err(Error::invalid(format!("{} cannot be loaded: {cause}", self.name)))
    }
}
