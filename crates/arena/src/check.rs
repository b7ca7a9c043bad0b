//! Whether a program obeys the protocol, and if not, why.

use std::time::Duration;

use serde::Serialize;
use virants_base::text::printable;
use virants_base::{Cancel, Error};
use virants_jobs::Stream;
use virants_virus::{Board, Color, Game, Overtime, Player, Rules};

use crate::fixture::check_start;
use crate::program::bot::ProgramBot;
use crate::program::mistakes::{fits, other_rules};
use crate::{BotKind, Builtin, Entrant, Forfeit, Referee, Seat, Venue, protocol};

/// The seed of the board on which a contest checks its entries. It is no secret, since no game
/// that counts is played on it.
pub const CHECK_SEED: u64 = 0;
/// A program that seems to follow other rules gets up to this many more games to show it.
const MORE_GAMES: u64 = 20;

/// How a bot behaved in one game.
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
    /// What may lose it games under another jury, or on other boards.
    pub warnings: Vec<String>,
    /// The seed of its board, if that is not the one that was asked for.
    pub seed: Option<u64>,
    /// Whether its opponent took nothing whenever it could, and was not `greedy`.
    pub opponent_passes: bool,
    #[serde(skip)]
    game: Game,
}

/// Plays a bot against `greedy` from both seats, taking the time to find the cause of any fault.
/// If it has made none, it also plays an opponent that passes.
pub fn check(
    entrant: &Entrant,
    start: &Game,
    time_limit: Duration,
    cancel: &Cancel,
) -> Result<Vec<Checkup>, Error> {
    check_start(start, [entrant])?;
    let mut examiner = Examiner { entrant, time_limit, venue: Venue::default(), cancel };
    let both = Player::BOTH
        .into_iter()
        .map(|player| examiner.play(start.clone(), player, Manner::Inquisitive));
    let mut games = both.collect::<Result<Vec<_>, _>>()?;
    if games.iter().any(|game| game.fault.is_some()) {
        return Ok(games);
    }
    let is_program = matches!(entrant.kind, BotKind::Program(_));
    let Some(other) = is_program.then(|| rules_followed(&games, start.rules())).flatten() else {
        games.push(examiner.play(start.clone(), Player::Second, Manner::Passing)?);
        return Ok(games);
    };
    for seed in 0..MORE_GAMES {
        let board = Board::random(seed, start.board().rows(), start.board().cols());
        let start = Game::new(board.expect("it has a board's size"), start.rules());
        let game = examiner.play(start, Player::BOTH[seed as usize % 2], Manner::Plain)?;
        if game.fault.is_some() {
            games.push(Checkup { seed: Some(seed), ..game });
            break;
        }
    }
    let warning = format!("its moves seem meant for other rules: {}", fits(other, start.rules()));
    games.last_mut().expect("it has played").warnings.push(warning);
    Ok(games)
}

/// How the other side of a game behaves.
#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Plain,
    Inquisitive,
    Passing,
}

struct Examiner<'a> {
    entrant: &'a Entrant,
    time_limit: Duration,
    venue: Venue,
    cancel: &'a Cancel<'a>,
}

impl Examiner<'_> {
    fn play(&mut self, start: Game, player: Player, manner: Manner) -> Result<Checkup, Error> {
        let Self { entrant, time_limit, ref mut venue, cancel } = *self;
        let seat = player.index();
        let greedy = Entrant::new(BotKind::Builtin(Builtin::Greedy));
        let opponent_passes = manner == Manner::Passing;
        let opponent = if opponent_passes { Seat::person() } else { greedy.seat(None, venue)? };
        let mut seats = [entrant.seat(Some(time_limit), venue)?, opponent];
        let mut start_time_limit = Duration::ZERO;
        if let BotKind::Program(program) = &entrant.kind {
            start_time_limit = program.start_time_limit;
            let inquisitive = manner == Manner::Inquisitive;
            let bot =
                ProgramBot::new(program.clone(), &entrant.name, inquisitive, venue.watchdog()?);
            seats[0].bot = Some(Box::new(bot));
        }
        seats.rotate_left(seat);
        let seed = Stream::new(0).seed_for(seat as u64);
        let mut referee = Referee::begin(seats, start, seed, false, venue, cancel)?;
        referee.play_out(cancel)?;
        while referee.awaits_person() {
            let gains = Overtime::new(referee.game().clone()).gains();
            let idlest = Color::ALL.into_iter().min_by_key(|color| gains[color.index()]);
            referee.play(idlest.expect("there are colors")).expect("the game is not over");
            referee.play_out(cancel)?;
        }
        let remark = referee.remark(player);
        let game = referee.game().clone();
        let record = referee.into_record(0);
        let times = record.times.iter().skip(seat).step_by(2);
        let moves = times.len();
        let slowest = times.copied().fold(0.0, f32::max);
        let slow_start = (slowest > time_limit.as_secs_f32()).then(|| {
            format!(
                "its first move took {slowest:.3} s, and passes only by the {} s for starting",
                start_time_limit.as_secs_f64()
            )
        });
        let fault = record.fault.map(|fault| *fault);
        let took_nothing = moves > 1 && game.counts()[player] == 1;
        let idleness =
            took_nothing.then(|| "it never took a cell: all its moves were passes".into());
        let warnings = slow_start.into_iter().chain(idleness).collect();
        Ok(Checkup {
            seat,
            moves,
            slowest,
            fault,
            remark,
            warnings,
            seed: None,
            opponent_passes,
            game,
        })
    }
}

/// How a bot's moves look under some rules.
#[derive(Default)]
struct Fit {
    /// Those that take nothing.
    idle: usize,
    /// Those that take less than another would.
    modest: usize,
}

impl Fit {
    fn of(games: &[Checkup], rules: Rules) -> Self {
        let mut fit = Self::default();
        for Checkup { game, seat, .. } in games {
            let mut replay = Overtime::new(Game::new(game.board().clone(), rules));
            for (ply, &color) in game.moves().iter().enumerate() {
                let gains = replay.gains();
                if ply % 2 == *seat {
                    fit.idle += usize::from(gains[color.index()] == 0);
                    fit.modest +=
                        usize::from(gains.iter().any(|&gain| gain > gains[color.index()]));
                }
                replay.play(color);
            }
        }
        fit
    }
}

/// Other rules, under which a bot always captures, or always takes the most, though it does not
/// under the true ones.
fn rules_followed(games: &[Checkup], rules: Rules) -> Option<Rules> {
    let truly = Fit::of(games, rules);
    other_rules(rules).into_iter().find(|&other| {
        let fit = Fit::of(games, other);
        fit.idle == 0 && (truly.idle > 1 || fit.modest == 0 && truly.modest > 1)
    })
}

impl Checkup {
    /// Which game it was, in words that follow "as".
    pub fn role(&self) -> String {
        let opponent = if self.opponent_passes { ", against one who passes" } else { "" };
        format!("the {} player{opponent}", Player::BOTH[self.seat].name())
    }

    /// What the program was sent in the game.
    pub fn input(&self) -> String {
        protocol::input(&self.game, Player::BOTH[self.seat])
    }
}

impl std::fmt::Display for Checkup {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let board =
            self.seed.map(|seed| format!(" on the board of seed {seed}")).unwrap_or_default();
        write!(out, "As {}{board}: ", self.role())?;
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
        self.remark
            .iter()
            .try_for_each(|remark| writeln!(out, "  It {remark}, which is no fault."))?;
        self.warnings.iter().try_for_each(|warning| writeln!(out, "  Warning: {warning}."))
    }
}
