//! A played game, as it is stored.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use virants_base::memory::{self, OutOfMemory};
use virants_base::text::shown_name;
use virants_virus::{Board, Ending, Game, Outcome, Player, Rules, Start};

use crate::Forfeit;

/// Why a refereed game ended: one of the rules' [endings](Ending), or a forfeit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Reason {
    Filled,
    Blocked,
    MoveLimit,
    Forfeit,
}

impl From<Ending> for Reason {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Filled => Self::Filled,
            Ending::Blocked => Self::Blocked,
            Ending::MoveLimit => Self::MoveLimit,
        }
    }
}

impl Reason {
    /// The name that users see.
    pub fn name(self) -> &'static str {
        ["filled", "blocked", "move-limit", "forfeit"][self as usize]
    }
}

/// How a refereed game ended.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Verdict {
    /// 0, 1, or `None` for a draw.
    pub winner: Option<usize>,
    /// Each player's cells. A forfeit gives the whole board to the opponent.
    pub scores: [u16; 2],
    /// Why it ended.
    pub reason: Reason,
}

impl From<Outcome> for Verdict {
    fn from(outcome: Outcome) -> Self {
        Self {
            winner: outcome.winner().map(Player::index),
            scores: outcome.scores.0,
            reason: outcome.ending.into(),
        }
    }
}

impl Verdict {
    pub(crate) fn of(game: &Game, forfeit: Option<&Forfeit>) -> Option<Self> {
        let Some(forfeit) = forfeit else { return game.outcome().map(Self::from) };
        let (winner, mut scores) = (1usize.checked_sub(forfeit.player)?, [0; 2]);
        scores[winner] = game.board().area() as u16;
        Some(Self { winner: Some(winner), scores, reason: Reason::Forfeit })
    }

    /// The first player's cells minus the second's.
    pub fn lead(&self) -> i32 {
        i32::from(self.scores[0]) - i32::from(self.scores[1])
    }
}

/// The version of the format. A record has the lowest one that can hold it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub(crate) enum RecordVersion {
    One = 1,
    /// It may start from a position, and tell of memory.
    Two = 2,
}

impl From<RecordVersion> for u32 {
    fn from(version: RecordVersion) -> Self {
        version as u32
    }
}

impl TryFrom<u32> for RecordVersion {
    type Error = String;
    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            1 => Ok(Self::One),
            2 => Ok(Self::Two),
            _ => Err(format!("this record has version {version}, and this release reads 1 and 2")),
        }
    }
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

/// One game: a line of JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Record {
    pub(crate) version: RecordVersion,
    /// Its number in a match or tournament.
    pub index: u64,
    pub board: Board,
    pub rules: Rules,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Box<Start>>,
    /// How many of the moves were given, before the bots took over.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub opening: usize,
    /// The names, by seat.
    pub bots: [Arc<str>; 2],
    /// The seed from which both bots' seeds came.
    pub seed: u64,
    /// As digits.
    pub moves: String,
    /// The wall time of each move, in seconds.
    pub times: Vec<f32>,
    /// The processor time of each, for a program with limits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub processor_times: Option<Box<[Option<f32>]>>,
    /// What a program wrote to standard error for each, if any did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Box<[String]>>,
    pub outcome: Verdict,
    pub fault: Option<Box<Forfeit>>,
    /// The most memory that each player held, in KiB, where that was measured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peak_kb: Option<Box<[Option<u64>; 2]>>,
    /// In a contest, the number of its board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
}

impl Record {
    /// Replays the moves, and checks that they lead to the recorded outcome.
    pub fn game(&self) -> Result<Game, String> {
        let game =
            Start::replay(self.start.as_deref(), self.board.clone(), self.rules, &self.moves)?;
        let moves = game.moves().len();
        if self.times.len() != moves {
            return Err(format!("there are {moves} moves but {} times", self.times.len()));
        } else if self.processor_times.as_ref().is_some_and(|times| times.len() != moves) {
            return Err(format!("there are {moves} moves, but not as many processor_times"));
        } else if self.stderr.as_ref().is_some_and(|texts| texts.len() != moves) {
            return Err(format!("there are {moves} moves, but not as many texts in stderr"));
        } else if self.opening > moves {
            return Err(format!("there are {moves} moves but an opening of {}", self.opening));
        } else if self.version == RecordVersion::One && (self.start.is_some() || self.opening > 0) {
            return Err("a record of version 1 cannot start from a position".into());
        }
        let agrees = Verdict::of(&game, self.fault.as_deref()).as_ref() == Some(&self.outcome);
        agrees.then_some(game).ok_or_else(|| "the moves do not lead to the recorded outcome".into())
    }

    /// What makes it the game that it is, however long the moves took.
    pub fn essence(&self) -> impl Hash + Eq {
        let start = (&self.board, self.rules, &self.start, self.opening);
        (start, &self.bots, self.seed, &self.moves, &self.outcome)
    }

    /// Makes it a game of a contest.
    pub fn set_round(&mut self, round: u32) {
        self.round = Some(round);
        self.version = RecordVersion::Two;
    }

    /// Adds it to a list, if there is the memory. A user may ask for more games than fit.
    pub fn keep_in(self, list: &mut Vec<Self>, purpose: &'static str) -> Result<(), OutOfMemory> {
        let fault = self.fault.as_ref().map_or(0, |one| one.stderr.len() + one.fault.detail.len());
        let names = self.bots[0].len() + self.bots[1].len();
        let times =
            4 * self.times.capacity() + self.processor_times.as_deref().map_or(0, size_of_val);
        let stderr: usize = self.stderr.iter().flatten().map(|text| text.len() + 24).sum();
        memory::claim(self.moves.len() + times + stderr + fault + names + 256, purpose)?;
        memory::reserve(list, 1, purpose)?;
        list.push(self);
        Ok(())
    }

    /// The JSON line, with its end.
    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("a record is plain data") + "\n"
    }
}

/// Who played and what happened, in a sentence.
impl std::fmt::Display for Record {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names = self.bots.each_ref().map(|name| shown_name(name));
        let [a, b] = self.outcome.scores;
        let plies = self.moves.len();
        write!(out, "{} against {}: ", names[0], names[1])?;
        match (&self.fault, self.outcome.winner) {
            (Some(forfeit), _) => {
                let name = &names[forfeit.player];
                write!(out, "{name} forfeits after {plies} moves: it {}", forfeit.account(None))
            }
            (None, Some(seat)) => write!(out, "{} wins, {a} : {b}, in {plies} moves", names[seat]),
            (None, None) => write!(out, "a draw, {a} : {b}, in {plies} moves"),
        }
    }
}

/// Tells one series of games from another. It is good only within one build.
#[derive(Clone, Debug, Default)]
pub struct Fingerprint(DefaultHasher);

impl Fingerprint {
    /// Takes the next game.
    pub fn add(&mut self, record: &Record) {
        record.essence().hash(&mut self.0);
    }

    /// Of the games so far.
    pub fn value(&self) -> u64 {
        self.0.finish()
    }
}
