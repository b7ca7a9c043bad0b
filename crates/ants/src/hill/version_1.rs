//! What a checkpoint of version 1 holds: a hill without kinds or walls.

use serde::Deserialize;
use virants_jobs::Stream;

use super::accelerators::Calm;
use super::field::Spot;
use super::history::Grave;
use super::tick::Cursor;
use super::{Ant, Anthill, Death, Fights, HillError, Hooks, Kind, KindNumber, Neighbors, Round};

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

pub(super) fn upgrade(old: State) -> super::State {
    let Settings { rows, cols, neighbors, torus, fights, max_id } = old.settings;
    let life = |Life { id, born, death, wins, chooses_moves, chooses_throws }| {
        let hooks = Hooks { moves: chooses_moves, throws: chooses_throws, ..Hooks::default() };
        super::Life { id, born, death, wins, hooks, grave: Grave::default() }
    };
    super::State {
        settings: super::Settings { rows, cols, neighbors, torus, fights, max_id, max_ties: 100 },
        walls: None,
        kinds: if old.lives.is_empty() { Vec::new() } else { vec![Kind::plain()] },
        seed: old.seed,
        stream: old.stream,
        tick: old.tick,
        turns: old.turns,
        cursor: old.cursor,
        calm: old.calm,
        order: old.order,
        roster: old.roster,
        ways: old.ways,
        spots: old.spots,
        kind_of: vec![KindNumber(0); old.lives.len()],
        lives: old.lives.into_iter().map(life).collect(),
        log: old.log,
        untold: Vec::new(),
    }
}

impl Anthill {
    /// Whether it was read from version 1, where every ant is plain until it is
    /// [told otherwise](Self::restore_kinds).
    pub fn lacks_kinds(&self) -> bool {
        self.lacks_kinds
    }

    /// Gives scripted ants the kinds and duties that their classes would have given them at birth.
    /// They are listed in the order of birth.
    pub fn restore_kinds(&mut self, scripted: &[(Ant, Kind, Hooks)]) -> Result<(), HillError> {
        let plain = Kind::plain();
        let mut scripted = scripted.iter().peekable();
        self.state.kinds.clear();
        for ant in (0..self.state.lives.len() as u32).map(Ant) {
            let own = scripted.next_if(|(other, ..)| *other == ant);
            self.state.kind_of[ant.index()] =
                self.enroll(own.map_or(&plain, |(_, kind, _)| kind))?;
            if let Some(&(.., Hooks { turn, destroy, .. })) = own {
                let hooks = &mut self.state.lives[ant.index()].hooks;
                *hooks = Hooks { turn, destroy, ..*hooks };
            }
        }
        self.take_census();
        self.lacks_kinds = false;
        Ok(())
    }
}
