//! One game, a move at a time. Matches, the terminal game and the widget all play through it.

use std::time::Duration;

use virants_base::text::shown_name;
use virants_base::{Cancel, Error};
use virants_process::Clock;
use virants_virus::{Color, Game, GameError, Player, Start};

use crate::records::RecordVersion;
use crate::{
    Bot, Briefing, Failure, Farewell, Fault, FaultKind, Forfeit, Record, Seat, Turn, Venue, Verdict,
};

/// A bot forfeited a game that was to be played strictly.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Forfeited(pub(crate) String);

/// A game under way. A bot that breaks the protocol or the time limit forfeits. Any other trouble
/// is an error, after which the game does not count. Dropping the referee ends its programs.
pub struct Referee {
    game: Game,
    seats: [Seat; 2],
    seed: u64,
    /// The number of moves that it began with.
    opening: usize,
    is_strict: bool,
    clock: Clock,
    times: Vec<f32>,
    forfeit: Option<Box<Forfeit>>,
    farewells: [Farewell; 2],
}

impl Referee {
    /// Tells the bots of the game. If it is strict, a forfeit is an error too.
    pub fn begin(
        seats: [Seat; 2],
        game: Game,
        seed: u64,
        is_strict: bool,
        venue: &mut Venue,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let is_timed = seats.iter().any(|seat| seat.time_limit.is_some());
        let clock = if is_timed { venue.clock()? } else { Clock::wall() };
        let mut times = Vec::with_capacity(96);
        let opening = game.moves().len();
        times.resize(opening, 0.0);
        let farewells = Default::default();
        let mut referee =
            Self { game, seats, seed, opening, is_strict, clock, times, forfeit: None, farewells };
        for player in Player::BOTH {
            if !referee.is_over() {
                referee.brief(player, cancel)?;
            }
        }
        Ok(referee)
    }

    fn brief(&mut self, player: Player, cancel: &Cancel) -> Result<(), Error> {
        let Seat { bot: Some(bot), time_limit, .. } = &mut self.seats[player.index()] else {
            return Ok(());
        };
        let seed = Briefing::seed_of(self.seed, player);
        let briefing =
            Briefing { seat: player, seed, time_limit: *time_limit, is_strict: self.is_strict };
        let turn = Turn::new(&self.clock, Duration::ZERO, cancel);
        bot.new_game(&self.game, briefing, &turn)
            .or_else(|failure| self.blame(player, failure, None))
    }

    /// The game as it stands.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether the game has ended, by the rules or by a forfeit.
    pub fn is_over(&self) -> bool {
        self.game.is_over() || self.forfeit.is_some()
    }

    /// Whether the game waits for a person's move.
    pub fn awaits_person(&self) -> bool {
        !self.is_over() && self.seats[self.game.to_move().index()].bot.is_none()
    }

    /// What a bot did wrong, if one did.
    pub fn forfeit(&self) -> Option<&Forfeit> {
        self.forfeit.as_deref()
    }

    /// Something untidy in how a bot ended, which is no fault.
    pub(crate) fn remark(&self, player: Player) -> Option<String> {
        self.farewells[player.index()].remark.clone()
    }

    /// Plays a person's move.
    pub fn play(&mut self, color: Color) -> Result<(), GameError> {
        self.advance(color, Duration::ZERO)
    }

    /// Goes back to an earlier ply. The protocol cannot tell a program of that.
    pub fn take_back(&mut self, ply: usize) -> Result<(), GameError> {
        self.game = self.game.at(ply as i64)?;
        self.times.truncate(ply);
        self.forfeit = None;
        Ok(())
    }

    /// Has the bot that is to move do so. Returns its move, or `None` if it forfeited or no bot
    /// is to move.
    pub fn step(&mut self, cancel: &Cancel) -> Result<Option<Color>, Error> {
        let plies = self.game.moves().len();
        if !self.is_over() && !self.awaits_person() {
            self.ask(self.clock.now(), cancel)?;
        }
        Ok(self.game.moves().get(plies).copied())
    }

    /// Steps for as long as a bot is to move.
    pub fn play_out(&mut self, cancel: &Cancel) -> Result<(), Error> {
        // A quick bot's move costs little more than reading the clock, so one reading serves as
        // the end of a move and the start of the next.
        let mut began = self.clock.now();
        while !self.is_over() && !self.awaits_person() {
            let ended = self.ask(began, cancel)?;
            let was_slow = ended - began > Duration::from_micros(20);
            if was_slow && cancel.is_set() {
                return Err(Error::Cancelled);
            }
            began = if was_slow { self.clock.now() } else { ended };
        }
        Ok(())
    }

    /// Returns the time at which the bot answered.
    #[inline(always)]
    fn ask(&mut self, began: Duration, cancel: &Cancel) -> Result<Duration, Error> {
        let player = self.game.to_move();
        let Seat { bot, time_limit, .. } = &mut self.seats[player.index()];
        let bot = bot.as_deref_mut().expect("a bot is to move");
        let mut turn = Turn::new(&self.clock, began, cancel);
        let (answer, ended) = match *time_limit {
            None => (bot.choose(&self.game, &mut turn), turn.now()),
            Some(limit) if bot.calls_host() => ask_in_time(bot, &self.game, &mut turn, limit),
            Some(limit) => cancel.aside(|| ask_in_time(bot, &self.game, &mut turn, limit)),
        };
        let time = ended - turn.began;
        match answer {
            Ok(color) => self.advance(color, time).expect("the game is not over"),
            Err(failure) => self.blame(player, failure, Some(time))?,
        }
        Ok(ended)
    }

    #[inline(always)]
    fn advance(&mut self, color: Color, time: Duration) -> Result<(), GameError> {
        self.game.play(color)?;
        self.times.push((time.as_micros() as u64) as f32 / 1e6);
        if self.game.is_over() {
            self.dismiss();
        }
        Ok(())
    }

    fn dismiss(&mut self) {
        let dismiss = |seat: &mut Seat| seat.bot.as_mut().map(|bot| bot.end_game(&self.game));
        self.farewells = self.seats.each_mut().map(dismiss).map(Option::unwrap_or_default);
    }

    fn blame(
        &mut self,
        player: Player,
        failure: Failure,
        time: Option<Duration>,
    ) -> Result<(), Error> {
        let fault = match failure {
            Failure::Fault(fault) => fault,
            Failure::Referee(error) => return Err(*error),
        };
        // A rival that has broken a limit meanwhile did so first, and may be the cause of this.
        let rival = self.seats[(!player).index()].bot.as_ref();
        let (player, fault) = match rival.and_then(|rival| rival.misconduct()) {
            Some(misconduct) => (!player, misconduct),
            None => (player, fault),
        };
        self.dismiss();
        let farewell = &mut self.farewells[player.index()];
        let stderr = std::mem::take(&mut farewell.stderr);
        let was_held_up = farewell.was_held_up;
        let late = time.filter(|_| fault.kind == FaultKind::Time);
        let seconds = late.map(|time| time.as_micros() as f64 / 1e6);
        let forfeit = Forfeit { player: player.index(), fault, stderr, seconds, was_held_up };
        let forfeit = self.forfeit.insert(Box::new(forfeit));
        if self.is_strict {
            let name = shown_name(&self.seats[player.index()].name);
            let ply = self.game.moves().len();
            let account = format!("at ply {ply}, {name} {}", forfeit.account(None));
            return Err(Error::other(Forfeited(account)));
        }
        Ok(())
    }

    /// The record of a game that is over.
    pub(crate) fn into_record(self, index: u64) -> Record {
        let outcome = Verdict::of(&self.game, self.forfeit.as_deref());
        let start = Start::of(&self.game).map(Box::new);
        let peaks = self.farewells.each_ref().map(|farewell| farewell.peak_kb);
        let peak_kb = peaks.iter().any(Option::is_some).then(|| Box::new(peaks));
        let plies = self.times.len();
        let [first, second] = &self.farewells;
        let processor_times = by_ply(plies, [&first.processor_times, &second.processor_times]);
        let stderr = by_ply(plies, [&first.stderr_by_move, &second.stderr_by_move])
            .map(|texts| texts.into_iter().map(Option::unwrap_or_default).collect::<Box<[_]>>())
            .filter(|texts| texts.iter().any(|text| !text.is_empty()));
        let is_plain = start.is_none() && self.opening == 0 && peak_kb.is_none();
        Record {
            version: if is_plain { RecordVersion::One } else { RecordVersion::Two },
            index,
            board: self.game.board().clone(),
            rules: self.game.rules(),
            start,
            opening: self.opening,
            bots: self.seats.map(|seat| seat.name),
            seed: self.seed,
            moves: Color::moves_text(self.game.moves()),
            times: self.times,
            processor_times,
            stderr,
            outcome: outcome.expect("the game ended, or was forfeited"),
            fault: self.forfeit,
            peak_kb,
            round: None,
        }
    }
}

/// One list of what each seat has for its own moves, unless neither has any. Only programs do, and
/// their games begin at the start.
fn by_ply<T: Clone>(plies: usize, seats: [&[T]; 2]) -> Option<Box<[Option<T>]>> {
    let has_any = seats.iter().any(|own| !own.is_empty());
    has_any.then(|| (0..plies).map(|ply| seats[ply % 2].get(ply / 2).cloned()).collect())
}

/// The answer, unless it was late, and the time at which it came.
fn ask_in_time(
    bot: &mut dyn Bot,
    game: &Game,
    turn: &mut Turn,
    limit: Duration,
) -> (Result<Color, Failure>, Duration) {
    turn.restart();
    let allowance = bot.allowance();
    let answer = bot.choose(game, turn);
    let ended = turn.now();
    let time = ended - turn.began;
    if answer.is_ok() && time > limit.saturating_add(allowance) {
        return (Err(Fault::late(time, limit, allowance).into()), ended);
    }
    (answer.and_then(|color| bot.rest().map(|()| color)), ended)
}
