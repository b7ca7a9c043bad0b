//! What a checkpoint of version 1 holds: a hill without kinds or walls.

use serde::Deserialize;
use virants_jobs::Stream;

use super::state;
use crate::hill::accelerators::Calm;
use crate::hill::ant::Grave;
use crate::hill::field::Spot;
use crate::hill::plain::Cursor;
use crate::{Ant, Death, Fights, Hooks, Kind, KindNumber, Neighbors, Round};

#[derive(Deserialize)]
pub(super) struct State {
    settings: Settings,
    seed: u64,
    stream: Stream,
    tick: u64,
    turns: u64,
    cursor: Option<Cursor>,
    calm: Calm,
    order: Vec<Ant>,
    roster: Vec<Ant>,
    ways: Vec<u8>,
    spots: Vec<Spot>,
    lives: Vec<Life>,
    log: Vec<Round>,
}

#[derive(Deserialize)]
struct Settings {
    rows: u32,
    cols: u32,
    neighbors: Neighbors,
    torus: bool,
    fights: Fights,
    max_id: u32,
}

#[derive(Deserialize)]
struct Life {
    id: u32,
    born: u64,
    death: Option<Death>,
    wins: u32,
    chooses_moves: bool,
    chooses_throws: bool,
}

pub(super) fn upgrade(old: State) -> state::State<'static> {
    let Settings { rows, cols, neighbors, torus, fights, max_id } = old.settings;
    let life = |Life { id, born, death, wins, chooses_moves, chooses_throws }| {
        let hooks = Hooks { moves: chooses_moves, throws: chooses_throws, ..Hooks::default() };
        crate::Life { id, born, death, wins, hooks, grave: Grave::default() }
    };
    state::State {
        settings: crate::Settings { rows, cols, neighbors, torus, fights, max_id, max_ties: 100 },
        walls: None,
        kinds: if old.lives.is_empty() { Vec::new() } else { vec![Kind::plain()] }.into(),
        seed: old.seed,
        stream: old.stream,
        tick: old.tick,
        turns: old.turns,
        cursor: old.cursor,
        calm: old.calm,
        order: old.order.into(),
        roster: old.roster.into(),
        ways: old.ways.into(),
        spots: old.spots.into(),
        kind_of: vec![KindNumber(0); old.lives.len()].into(),
        lives: old.lives.into_iter().map(life).collect(),
        log: old.log.into(),
        untold: Vec::new().into(),
    }
}
