use std::time::Duration;

use serde::Serialize;
use virants_jobs::{Cancel, JobError, Stream};
use virants_virus::text::printable;
use virants_virus::{Game, Player};

use crate::fixture::check_start;
use crate::{Builtin, Entrant, Forfeit, Kind, Referee, Venue};

/// How a bot behaved in one seat.
#[derive(Clone, Debug, Serialize)]
pub struct Checkup {
    /// 0 or 1.
    pub seat: usize,
    /// How many moves it made.
    pub moves: usize,
    /// Its slowest, in seconds. The first includes its start.
    pub slowest: f32,
    /// What would lose it a game.
    pub fault: Option<Forfeit>,
    /// What is untidy, but no fault.
    pub remark: Option<String>,
}

/// Plays a bot against `greedy` from both seats, taking the time to find the cause of any fault.
pub fn check(
    entrant: &Entrant,
    game: &Game,
    time_limit: Duration,
    cancel: &Cancel,
) -> Result<Vec<Checkup>, JobError> {
    check_start(game, [entrant])?;
    let greedy = Entrant::new(Kind::Builtin(Builtin::Greedy));
    let venue = &mut Venue::default();
    let examine = |player: Player| {
        let seat = player.index();
        let mut seats = [entrant.seat(Some(time_limit), venue)?, greedy.seat(None, venue)?];
        if let Kind::Program(program) = &entrant.kind {
            seats[0].bot = Some(program.bot(&entrant.name, true, venue)?);
        }
        seats.rotate_left(seat);
        let seed = Stream::new(0).seed_for(seat as u64);
        let mut referee = Referee::begin(seats, game.clone(), seed, false, venue, cancel)?;
        referee.play_out(cancel)?;
        let remark = referee.remark(player);
        let record = referee.into_record(0);
        let times = record.times.iter().skip(seat).step_by(2);
        let moves = times.len();
        let slowest = times.copied().fold(0.0, f32::max);
        Ok(Checkup { seat, moves, slowest, fault: record.fault.map(|fault| *fault), remark })
    };
    Player::BOTH.into_iter().map(examine).collect()
}

impl std::fmt::Display for Checkup {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "As the {} player: ", Player::BOTH[self.seat].name())?;
        match &self.fault {
            None => {
                writeln!(out, "{} good moves, the slowest in {:.3} s.", self.moves, self.slowest)?
            }
            Some(forfeit) => {
                writeln!(out, "after {} good moves, it {}.", self.moves, forfeit.fault.detail)?;
                forfeit
                    .stderr
                    .lines()
                    .try_for_each(|line| writeln!(out, "  stderr | {}", printable(line)))?;
            }
        }
        self.remark.iter().try_for_each(|remark| writeln!(out, "  It {remark}, which is no fault."))
    }
}
