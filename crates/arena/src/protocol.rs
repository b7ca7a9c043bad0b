//! The protocol, from the bot's side.

use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

use virants_base::text::quoted;
use virants_base::{Cancel, decoded};
use virants_process::Clock;
use virants_virus::text::{Line, Lines, TextError, parse_move, read_board_and_seat};
use virants_virus::{Color, Game, Overtime, Player, Rules};

use crate::{Bot, Briefing, Failure, Turn};

/// The usual time for a move.
pub const TIME_LIMIT: Duration = Duration::from_secs(1);

/// Why a bot cannot go on with a game.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum ProtocolError {
    #[error(transparent)]
    Input(#[from] TextError),
    #[error("line {line}: a move is one digit from 1 to 5, not {text}")]
    Move { line: usize, text: String },
    #[error("the input is over 1 MiB long with no move in it")]
    NoMove,
    #[error("cannot write the move: {0}")]
    Output(io::Error),
    /// With the bot's traceback, if it has one.
    #[error("{1}{0}")]
    Bot(Failure, String),
}

/// What a program is sent before any move.
pub(crate) fn opening(game: &Game, seat: Player) -> String {
    format!("{}{}\n", game.board(), seat.index())
}

/// All that a program in this seat is sent in a game.
pub fn input(game: &Game, seat: Player) -> String {
    let theirs = game.moves().iter().skip((!seat).index()).step_by(2);
    let moves: String = theirs.map(|color| format!("{}\n", color.digit())).collect();
    opening(game, seat) + &moves
}

/// What a served bot knows of its game beside what the protocol tells it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Conditions {
    pub rules: Rules,
    pub time_limit: Option<Duration>,
    pub seed: u64,
}

/// Plays one game over a pair of streams. It returns when the bot is blocked or has made its last
/// move, or the input ends.
pub fn serve(
    bot: &mut dyn Bot,
    Conditions { rules, time_limit, seed }: Conditions,
    input: impl Read,
    mut output: impl Write,
    cancel: &Cancel,
) -> Result<(), ProtocolError> {
    let mut lines = Lines::new(decoded(input));
    let (board, seat) = read_board_and_seat(&mut lines)?;
    let mut play = Overtime::new(Game::new(board, rules));
    let clock = Clock::wall();
    let mut turn = Turn::new(&clock, Duration::ZERO, cancel);
    let failed = |bot: &mut dyn Bot, game: &Game, failure| {
        ProtocolError::Bot(failure, bot.end_game(game).stderr)
    };
    let briefing = Briefing { seat, seed, time_limit, is_strict: false };
    let briefed = bot.new_game(play.game(), briefing, &turn);
    briefed.map_err(|failure| failed(bot, play.game(), failure))?;
    while play.is_playing(seat) {
        let game = play.game();
        if game.to_move() != seat {
            let Some(color) = read_move(&mut lines)? else { break };
            play.play(color);
            continue;
        }
        // Once the opponent is blocked the result is fixed, and the bot is not asked.
        let color = match game.is_over() {
            true => play.largest_capture(),
            false => bot.choose(game, &mut turn).map_err(|failure| failed(bot, game, failure))?,
        };
        let sent = output.write_all(&[b'0' + color.digit(), b'\n']);
        sent.and_then(|()| output.flush()).map_err(ProtocolError::Output)?;
        play.play(color);
    }
    Ok(())
}

/// A line that should be a move. The caller [renews the limit](Lines::renew_limit) for each move.
pub fn next_line(lines: &mut Lines<impl BufRead>) -> Result<Option<Line>, ProtocolError> {
    lines.next_line().map_err(|error| match error {
        TextError::TooLong => ProtocolError::NoMove,
        other => other.into(),
    })
}

fn read_move(lines: &mut Lines<impl BufRead>) -> Result<Option<Color>, ProtocolError> {
    lines.renew_limit();
    while let Some(line) = next_line(lines)? {
        if !line.text.trim().is_empty() {
            let bad = || ProtocolError::Move { line: line.number, text: quoted(&line.text) };
            return parse_move(&line.text).map(Some).ok_or_else(bad);
        }
    }
    Ok(None)
}
