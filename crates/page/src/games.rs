//! The games, as the page's script gets them. Each start is written once.

use std::collections::HashMap;

use serde::Serialize;
use virants_analysis::review::{Judgement, Judgements, Subject};
use virants_arena::Record;
use virants_base::Error;
use virants_base::text::{message, printable, shown_name};
use virants_virus::{Color, Game};

#[derive(Default, Serialize)]
pub(crate) struct Games {
    pub names: Vec<String>,
    pub starts: Vec<Game>,
    pub games: Vec<Played>,
    /// For a page of one game: what its address begins with, beside that game.
    pub opens: String,
}

#[derive(Default, Serialize)]
pub(crate) struct Played {
    /// Its number in the journal.
    id: u64,
    pub seats: [usize; 2],
    start: usize,
    #[serde(skip)]
    first_mover: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub opening: usize,
    pub moves: String,
    scores: [u16; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<Fault>,
    /// For each move.
    #[serde(skip_serializing_if = "Option::is_none")]
    stderr: Option<Vec<String>>,
    #[serde(skip)]
    pub review: Option<Judgement>,
    /// The ply of the move that a review found to have lost it.
    #[serde(skip_serializing_if = "Option::is_none")]
    losing: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hopeless: bool,
}

#[derive(Serialize)]
struct Fault {
    seat: usize,
    /// Words that follow the loser's name.
    detail: String,
    /// What its standard error comes to.
    stderr: String,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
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
                starts.push(start_of(&record.game().map_err(Error::invalid)?));
            }
            // A key takes time to make.
            let review = match judgements.is_empty() {
                true => None,
                false => judgements.get(&Judgement::key(record)),
            };
            games.push(Played {
                id: record.index,
                seats,
                start,
                first_mover: starts[start].to_move().index(),
                opening: record.opening,
                moves: record.moves.clone(),
                scores: record.outcome.scores,
                fault: record.fault.as_ref().map(|forfeit| Fault {
                    seat: forfeit.player,
                    detail: message(&forfeit.fault.detail),
                    stderr: forfeit.last_words().unwrap_or_default(),
                }),
                stderr: record
                    .stderr
                    .as_deref()
                    .map(|texts| texts.iter().map(|text| printable_lines(text)).collect()),
                review: review.cloned(),
                losing: review.and_then(|review| review.losing_move).map(|(ply, _)| ply),
                hopeless: review.is_some_and(|review| review.was_hopeless),
            });
        }
        Ok(Self { names, starts, games, ..Self::default() })
    }

    pub fn of_record(record: &Record) -> Result<Self, Error> {
        let names = record.bots.iter().map(|name| shown_name(name)).collect();
        Self::new(names, std::slice::from_ref(record), &[[0, 1]], &HashMap::new())
    }

    /// Of one game that no referee saw.
    pub fn of_game(game: &Game) -> Self {
        let played =
            Played { seats: [0, 1], moves: Color::moves_text(game.moves()), ..Played::default() };
        let names = Subject::from(game.clone()).bots.iter().map(ToString::to_string).collect();
        Self { names, starts: vec![start_of(game)], games: vec![played], ..Self::default() }
    }
}

fn start_of(game: &Game) -> Game {
    game.at(0).expect("every game has a start")
}

fn printable_lines(text: &str) -> String {
    text.replace('\t', "    ").lines().map(printable).collect::<Vec<_>>().join("\n")
}

impl Played {
    /// The entrant that made a move.
    pub fn mover(&self, ply: usize) -> usize {
        self.seats[(self.first_mover + ply) % 2]
    }
}
