//! The contest protocol, from the bot's side.

use std::io::{self, BufRead, Write};
use std::time::Duration;

use virants_jobs::Cancel;
use virants_virus::text::{Lines, TextError, quoted, read_opening};
use virants_virus::{Color, Game, Rules};

use crate::{Bot, Briefing, Failure};

/// Why a bot cannot go on with a game.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum ProtocolError {
    #[error(transparent)]
    Input(#[from] TextError),
    #[error("line {line}: a move is one digit from 1 to 5, not {text}")]
    Move { line: usize, text: String },
    #[error("cannot write the move: {0}")]
    Output(io::Error),
    /// With the bot's traceback, if it has one.
    #[error("{1}{0}")]
    Bot(Failure, String),
}

/// Reads a move: one digit, with any spaces around it.
pub(crate) fn parse_move(line: &str) -> Option<Color> {
    Some(line.trim()).filter(|text| text.len() == 1)?.parse().ok()
}

/// Plays one game over a pair of streams, and returns when the protocol says to exit.
pub fn serve(
    bot: &mut dyn Bot,
    rules: Rules,
    (time_limit, seed): (Option<Duration>, u64),
    input: impl BufRead,
    mut output: impl Write,
    cancel: &Cancel,
) -> Result<(), ProtocolError> {
    let mut lines = Lines::new(input);
    let (board, seat) = read_opening(&mut lines)?;
    let mut game = Game::new(board, rules);
    let briefing = Briefing { seat, seed, time_limit };
    let failed = |bot: &mut dyn Bot, game: &Game, failure| {
        ProtocolError::Bot(failure, bot.end_game(game).stderr)
    };
    bot.new_game(&game, briefing, cancel).map_err(|failure| failed(bot, &game, failure))?;
    // With one ply left and the opponent to move, this bot has made its last move.
    while !game.is_over() && (game.to_move() == seat || game.plies_left() > 1) {
        let color = if game.to_move() == seat {
            let color = bot.choose(&game, cancel).map_err(|failure| failed(bot, &game, failure))?;
            let sent = output.write_all(&[b'0' + color.digit(), b'\n']);
            sent.and_then(|()| output.flush()).map_err(ProtocolError::Output)?;
            color
        } else {
            let Some(color) = read_move(&mut lines)? else { break };
            color
        };
        game.play(color).expect("the game is not over");
    }
    Ok(())
}

fn read_move(lines: &mut Lines<impl BufRead>) -> Result<Option<Color>, ProtocolError> {
    while let Some(line) = lines.next_line()? {
        if !line.text.trim().is_empty() {
            let bad = || ProtocolError::Move { line: line.number, text: quoted(&line.text) };
            return parse_move(&line.text).map(Some).ok_or_else(bad);
        }
    }
    Ok(None)
}
