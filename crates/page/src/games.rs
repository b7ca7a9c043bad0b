//! The games, as the page's script gets them. Each start is written once.

use std::collections::HashMap;

use serde::Serialize;
use virants_analysis::review::{Judgement, Judgements, Loss, Subject};
use virants_arena::{Reason, Record};
use virants_base::Error;
use virants_base::text::message;
use virants_draw::palette::{Rgb, VIRUSES, healthy};
use virants_virus::{Capture, Color, Game, Layout, Player};

#[derive(Serialize)]
pub(crate) struct Games {
    pub names: Vec<String>,
    colors: [Paint; 5],
    viruses: [Paint; 2],
    starts: Vec<Start>,
    pub games: Vec<Played>,
}

#[derive(Serialize)]
struct Paint {
    name: &'static str,
    fill: String,
    ink: String,
}

#[derive(Serialize)]
struct Start {
    /// Digits, and the players' marks.
    rows: Vec<String>,
    mover: usize,
    capture: Capture,
    layout: Layout,
}

#[derive(Serialize)]
pub(crate) struct Played {
    /// Its number in the journal.
    id: u64,
    pub seats: [usize; 2],
    start: usize,
    #[serde(skip)]
    pub first_mover: usize,
    #[serde(skip)]
    pub opening: usize,
    pub moves: String,
    scores: [u16; 2],
    /// `None` if it is unfinished.
    end: Option<Reason>,
    /// What the loser did, and what its standard error comes to.
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<(String, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Review>,
}

#[derive(Serialize)]
pub(crate) struct Review {
    pub exact: usize,
    pub losses: Vec<Loss>,
    losing: Option<(usize, bool)>,
    hopeless: bool,
}

impl Games {
    pub fn new(
        names: Vec<String>,
        records: &[Record],
        seats: &[[usize; 2]],
        judgements: &Judgements,
    ) -> Result<Self, Error> {
        let mut starts = Vec::new();
        let mut numbers = HashMap::new();
        let mut games = Vec::new();
        for (record, &seats) in records.iter().zip(seats) {
            let start = *numbers
                .entry((&record.board, record.rules, &record.start))
                .or_insert(starts.len());
            if start == starts.len() {
                let game = record.game().map_err(Error::invalid)?;
                starts.push(Start::of(&game.at(0).expect("every game has a start")));
            }
            let judgement =
                (!judgements.is_empty()).then(|| judgements.get(&Judgement::key(record)));
            games.push(Played {
                id: record.index,
                seats,
                start,
                first_mover: starts[start].mover,
                opening: record.opening,
                moves: record.moves.clone(),
                scores: record.outcome.scores,
                end: Some(record.outcome.reason),
                fault: record.fault.as_ref().map(|forfeit| {
                    (message(&forfeit.fault.detail), forfeit.last_words().unwrap_or_default())
                }),
                review: judgement.flatten().map(|judgement| Review {
                    exact: judgement.exact_from,
                    losses: judgement.losses.clone(),
                    losing: judgement.losing_move,
                    hopeless: judgement.was_hopeless,
                }),
            });
        }
        Ok(Self::with(names, starts, games))
    }

    /// Of one game that no referee saw.
    pub fn of_game(Subject { game, bots, .. }: &Subject) -> Self {
        let start = Start::of(&game.at(0).expect("every game has a start"));
        let played = Played {
            id: 0,
            seats: [0, 1],
            start: 0,
            first_mover: start.mover,
            opening: 0,
            moves: Color::moves_text(game.moves()),
            scores: game.outcome().map_or(game.counts(), |outcome| outcome.scores).0,
            end: game.outcome().map(|outcome| outcome.ending.into()),
            fault: None,
            review: None,
        };
        let names = bots.iter().map(ToString::to_string).collect();
        Self::with(names, vec![start], vec![played])
    }

    fn with(names: Vec<String>, starts: Vec<Start>, games: Vec<Played>) -> Self {
        Self {
            names,
            colors: Color::ALL.map(|color| Paint::new(color.name(), healthy(color))),
            viruses: Player::BOTH.map(|player| Paint::new(player.name(), VIRUSES[player])),
            starts,
            games,
        }
    }
}

impl Paint {
    fn new(name: &'static str, fill: Rgb) -> Self {
        Self { name, fill: fill.to_string(), ink: fill.contrast().to_string() }
    }
}

impl Start {
    fn of(game: &Game) -> Self {
        let board = game.board();
        let mark =
            |cell| game.owner(cell).map_or(char::from(b'0' + board.digit(cell)), Player::mark);
        let row = |row| (0..board.cols()).map(|col| mark((row, col))).collect();
        Self {
            rows: (0..board.rows()).map(row).collect(),
            mover: game.to_move().index(),
            capture: game.rules().capture,
            layout: game.rules().layout,
        }
    }
}

impl Played {
    /// The entrant that made a move.
    pub fn mover(&self, ply: usize) -> usize {
        self.seats[(self.first_mover + ply) % 2]
    }
}
