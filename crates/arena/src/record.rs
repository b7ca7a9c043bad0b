//! A played game, as it is stored.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use virants_jobs::{Header, JobError, JsonLines, open_text};
use virants_virus::{Board, Color, Game, Outcome, Player, Rules};

use crate::Fault;

/// How a refereed game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    /// 0, 1, or `None` for a draw.
    pub winner: Option<usize>,
    /// Each player's cells. A forfeit gives the whole board to the opponent.
    pub scores: [u16; 2],
    /// The rules' ending, or "forfeit".
    pub reason: Cow<'static, str>,
}

impl From<Outcome> for Verdict {
    fn from(outcome: Outcome) -> Self {
        Self {
            winner: outcome.winner().map(Player::index),
            scores: outcome.scores.0,
            reason: outcome.ending.name().into(),
        }
    }
}

impl Verdict {
    pub(crate) fn of(game: &Game, forfeit: Option<&Forfeit>) -> Option<Self> {
        let Some(forfeit) = forfeit else { return game.outcome().map(Self::from) };
        let (winner, mut scores) = (1usize.checked_sub(forfeit.player)?, [0; 2]);
        scores[winner] = game.board().area() as u16;
        Some(Self { winner: Some(winner), scores, reason: "forfeit".into() })
    }

    /// The first player's cells minus the second's.
    pub fn lead(&self) -> i32 {
        i32::from(self.scores[0]) - i32::from(self.scores[1])
    }
}

/// A fault, and whose it was.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forfeit {
    /// The seat of the bot that is to blame.
    pub player: usize,
    /// What it did.
    #[serde(flatten)]
    pub fault: Fault,
    /// The tail of its standard error.
    pub stderr: String,
}

/// The version of the format. Only this one parses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub(crate) struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        1
    }
}

impl TryFrom<u32> for Version {
    type Error = String;
    fn try_from(version: u32) -> Result<Self, String> {
        let unknown =
            || format!("this record has version {version}, and this release reads only 1");
        (version == 1).then_some(Self).ok_or_else(unknown)
    }
}

/// One game: a line of JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Record {
    pub(crate) version: Version,
    /// Its number in a match or tournament.
    pub index: u64,
    pub board: Board,
    pub rules: Rules,
    /// The names, by seat.
    pub bots: [Arc<str>; 2],
    /// The seed from which both bots' seeds came.
    pub seed: u64,
    /// As digits.
    pub moves: String,
    /// The wall time of each move, in seconds.
    pub times: Vec<f32>,
    pub outcome: Verdict,
    pub fault: Option<Box<Forfeit>>,
}

impl Record {
    /// Replays the moves, and checks that they lead to the recorded outcome.
    pub fn game(&self) -> Result<Game, String> {
        let moves = Color::parse_moves(&self.moves).map_err(|error| error.to_string())?;
        let game = Game::new(self.board.clone(), self.rules)
            .with_moves(&moves)
            .map_err(|error| error.to_string())?;
        if self.times.len() != moves.len() {
            return Err(format!("there are {} moves but {} times", moves.len(), self.times.len()));
        }
        let agrees = Verdict::of(&game, self.fault.as_deref()).as_ref() == Some(&self.outcome);
        agrees.then_some(game).ok_or_else(|| "the moves do not lead to the recorded outcome".into())
    }

    /// The JSON line, with its end.
    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("a record is plain data") + "\n"
    }
}

/// Who played and what happened, in a sentence.
impl std::fmt::Display for Record {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [first, second] = self.bots.each_ref().map(|name| printable(name));
        write!(out, "{first} against {second}: ")?;
        let ([a, b], plies) = (self.outcome.scores, self.moves.len());
        match (&self.fault, self.outcome.winner.map(|seat| printable(&self.bots[seat]))) {
            (Some(forfeit), _) => {
                let (name, detail) =
                    (printable(&self.bots[forfeit.player]), printable(&forfeit.fault.detail));
                write!(out, "{name} forfeits after {plies} moves: it {detail}")
            }
            (None, Some(winner)) => write!(out, "{winner} wins, {a} : {b}, in {plies} moves"),
            (None, None) => write!(out, "a draw, {a} : {b}, in {plies} moves"),
        }
    }
}

/// A stranger's text, with no character that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// Passes each record in a file to `take`, until that returns `false`. The file may be a journal,
/// even one that is being written, or hold a single record spread over many lines.
pub fn read_records(path: &Path, mut take: impl FnMut(Record) -> bool) -> Result<(), JobError> {
    let (mut lines, mut is_journal) = (JsonLines::new(open_text(path)?, path), false);
    while lines.advance()? {
        if !lines.text().starts_with(b"{\"version\"") && Header::parse(lines.text()).is_some() {
            is_journal = true;
            continue;
        }
        if lines.text() == b"{" {
            lines.join_the_rest()?;
        }
        let record: Record = match lines.parse() {
            Err(_) if is_journal && !lines.is_whole() => break,
            parsed => parsed?,
        };
        record.game().map_err(|problem| lines.error(problem))?;
        if !take(record) {
            break;
        }
    }
    Ok(())
}
