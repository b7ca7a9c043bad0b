//! A game's review in brief, for a report.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use virants_arena::Record;
use virants_base::{Cancel, Error};
use virants_engine::{Aim, Analyst, Defeat, Resources, ReviewLimit, ReviewedMove};
use virants_jobs::digest;
use virants_virus::Player;

/// A move that gave up cells: its ply, the cells, a better color, and 1 if that is exact, or 0 if it
/// may have been more.
pub type Loss = [u16; 4];

/// The reviews of some games, by [`Judgement::key`].
pub type Judgements = HashMap<String, Judgement>;

/// What a game's moves cost.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    /// The time that the review had.
    pub seconds: f64,
    /// The cost of every move from this ply on is exact.
    pub exact_from: usize,
    /// In order.
    pub losses: Vec<Loss>,
    /// The loser's last move that turned a win or a draw into a loss. Only release 0.2 wrote
    /// one that was not proved, with `false`.
    pub losing_move: Option<(usize, bool)>,
    /// Whether the loser is proved to have been lost all along.
    pub was_hopeless: bool,
}

impl Judgement {
    /// The same for any two records of the same moves on the same board.
    pub fn key(record: &Record) -> String {
        let game = json!([
            record.board,
            record.rules,
            record.start,
            record.opening,
            record.moves,
            record.outcome
        ]);
        digest([game.to_string().into_bytes()])
    }

    /// Reviews a game within a time.
    pub fn of(record: &Record, time: Duration, cancel: &Cancel) -> Result<Self, Error> {
        let game = record.game().map_err(Error::invalid)?;
        let limit = ReviewLimit::WholeGame(time);
        let watcher = &mut |_| cancel.flow();
        let mut analyst = Analyst::new(Resources::default());
        let moves =
            analyst.review(&game, record.opening, Aim::Margin, limit, watcher, &mut |_| ())?;
        let loss = |one: &ReviewedMove| {
            [one.ply as u16, one.lost.round() as u16, one.best.digit().into(), one.proved.into()]
        };
        let loser = record
            .outcome
            .winner
            .filter(|_| record.fault.is_none())
            .map(|winner| !Player::BOTH[winner]);
        let defeat = loser.and_then(|loser| Defeat::of(&moves, loser));
        Ok(Self {
            seconds: time.as_secs_f64(),
            exact_from: moves.iter().rfind(|one| !one.proved).map_or(0, |one| one.ply + 1),
            losses: moves.iter().filter(|one| one.lost > 0.0).map(loss).collect(),
            losing_move: match defeat {
                Some(Defeat::By(losing)) => Some((losing.ply, true)),
                _ => None,
            },
            was_hopeless: matches!(defeat, Some(Defeat::Hopeless)),
        })
    }
}
