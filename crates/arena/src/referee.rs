//! One game between two bots.

use std::time::{Duration, Instant};

use virants_jobs::{Cancel, JobError, Stream};
use virants_virus::{Color, Game, Player};

use crate::exclusive::Reservation;
use crate::record::Version;
use crate::{
    Bot, Briefing, Entrant, Failure, Farewell, Fault, FaultKind, Forfeit, Record, Verdict,
};

/// Plays one game from its first move. A bot that breaks the protocol or the time limit forfeits.
pub fn play(
    entrants: [&Entrant; 2],
    game: Game,
    seed: u64,
    time_limit: Option<Duration>,
    cancel: &Cancel,
) -> Result<Record, JobError> {
    let [mut first, mut second] = entrants.map(Entrant::bot);
    Table { entrants, bots: [&mut *first, &mut *second], seed, time_limit }
        .play(game, cancel)
        .map(|(record, _)| record)
}

/// Two bots, seated for a game.
pub(crate) struct Table<'a> {
    pub entrants: [&'a Entrant; 2],
    pub bots: [&'a mut dyn Bot; 2],
    pub seed: u64,
    pub time_limit: Option<Duration>,
}

impl Table<'_> {
    pub fn play(
        mut self,
        mut game: Game,
        cancel: &Cancel,
    ) -> Result<(Record, [Farewell; 2]), JobError> {
        let _reserved = Reservation::wait_for(self.entrants, cancel)?;
        let mut times = Vec::with_capacity(96);
        let stopped = self.run(&mut game, &mut times, cancel);
        let farewells = self.bots.each_mut().map(|bot| bot.end_game(&game));
        let fault = match stopped {
            Ok(()) => None,
            Err((_, Failure::Cancelled)) => return Err(JobError::Cancelled),
            Err((seat, Failure::Fault(fault))) => {
                let stderr = farewells[seat.index()].stderr.clone();
                Some(Box::new(Forfeit { player: seat.index(), fault, stderr }))
            }
        };
        let record = Record {
            version: Version,
            index: 0,
            board: game.board().clone(),
            rules: game.rules(),
            bots: self.entrants.map(|entrant| entrant.name.clone()),
            seed: self.seed,
            moves: Color::moves_text(game.moves()),
            times,
            outcome: Verdict::of(&game, fault.as_deref())
                .expect("the game ended, or was forfeited"),
            fault,
        };
        Ok((record, farewells))
    }

    fn run(
        &mut self,
        game: &mut Game,
        times: &mut Vec<f32>,
        cancel: &Cancel,
    ) -> Result<(), (Player, Failure)> {
        let limits = self.entrants.map(|entrant| entrant.time_limit(self.time_limit));
        for seat in Player::BOTH.into_iter().filter(|_| !game.is_over()) {
            let seed = Stream::new(self.seed).seed_for(seat.index() as u64);
            let briefing = Briefing { seat, seed, time_limit: limits[seat.index()] };
            self.bots[seat.index()]
                .new_game(game, briefing, cancel)
                .map_err(|failure| (seat, failure))?;
        }
        let mut began = Instant::now();
        while !game.is_over() {
            let seat = game.to_move();
            let bot = &mut self.bots[seat.index()];
            let limit =
                limits[seat.index()].map(|limit| (limit, limit.saturating_add(bot.allowance())));
            let color = bot.choose(game, cancel).map_err(|failure| (seat, failure))?;
            let now = Instant::now();
            let time = now - std::mem::replace(&mut began, now);
            if let Some((limit, _)) = limit.filter(|&(_, allowed)| time > allowed) {
                let (time, limit) = (time.as_secs_f64(), limit.as_secs_f64());
                let detail = format!("answered after {time:.3} s, over the limit of {limit} s");
                return Err((seat, Fault::new(FaultKind::Time, detail).into()));
            }
            times.push((time.as_nanos() as u64 / 1000) as f32 / 1e6);
            game.play(color).expect("the game is not over");
            // Slow moves are rare enough to afford a look at Ctrl-C, which is on nobody's clock.
            if time > Duration::from_micros(20) {
                if cancel.is_set() {
                    return Err((seat, Failure::Cancelled));
                }
                began = Instant::now();
            }
        }
        Ok(())
    }
}
