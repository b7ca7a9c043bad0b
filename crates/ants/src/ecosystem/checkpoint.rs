//! An ecosystem as bytes.

use std::path::Path;

use serde::Deserialize;
use virants_base::{Cancel, Error, memory};

use super::cells::EMPTY;
use super::clock::{Clock, rounded};
use super::history::History;
use super::world::{Ecosystem, State};
use super::{Laws, Partners, Rate, Reactions, Shorthand, Species, Terrain};
use crate::checkpoint::{CheckpointError, Format};

/// Any change to [`State`], or to how a draw is made, needs a new version and a reader for this one.
const FORMAT: Format = Format { world: "ecosystem", version: 2 };

impl Ecosystem {
    /// Its checkpoint.
    pub fn to_bytes(&self) -> Result<Vec<u8>, CheckpointError> {
        FORMAT.seal(&self.state)
    }

    /// The ecosystem in a file.
    pub fn load(path: &Path, cancel: &Cancel) -> Result<Self, Error> {
        FORMAT.load(path, cancel, Self::from_bytes)
    }

    /// The ecosystem that [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CheckpointError> {
        let body = FORMAT.open(bytes)?;
        memory::claim(3 * body.bytes.len(), "this checkpoint's ecosystem")?;
        let state =
            if body.version == 1 { body.parse::<Version1>()?.upgrade() } else { body.parse()? };
        if !is_sound(&state) {
            return Err(CheckpointError::Damaged);
        }
        Self::restore(state).or(Err(CheckpointError::Damaged))
    }
}

fn is_sound(State { terrain, laws, clock, history, cells, .. }: &State) -> bool {
    let fits = |(cell, &value): (usize, &u8)| {
        usize::from(value) <= laws.species.count() && (value == EMPTY || !terrain.is_wall(cell))
    };
    terrain.check().is_ok()
        && laws.are_sound(terrain)
        && cells.len() == terrain.area()
        && cells.iter().enumerate().all(fits)
        && clock.is_sound()
        && history.is_sound(rounded(clock.time))
}

/// It has only the shorthand, and no names, walls or zones.
#[derive(Deserialize)]
struct Version1 {
    rows: u32,
    cols: u32,
    partners: Partners,
    torus: bool,
    shorthand: Shorthand,
    swap: f64,
    seed: u64,
    clock: Clock,
    history: History,
    cells: Vec<u8>,
}

impl Version1 {
    fn upgrade(self) -> State {
        let Self { rows, cols, partners, torus, shorthand, swap, seed, clock, history, cells } =
            self;
        let terrain = Terrain { rows, cols, partners, torus, walls: None, habitat: None };
        let laws = Laws {
            species: Species::numbered(shorthand.beats.len()),
            reactions: Reactions::Shorthand(shorthand),
            swap: Rate::ForAll(swap),
        };
        State { terrain, laws, seed, clock, history, cells }
    }
}
