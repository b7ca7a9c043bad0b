//! An ecosystem as bytes.

use std::path::Path;

use virants_base::{Cancel, Error, memory};

use super::{Ecosystem, State};
use crate::checkpoint::{CheckpointError, Format};

/// Any change to [`State`], or to how a draw is made, needs a new version and a reader for this one.
const FORMAT: Format = Format { world: "ecosystem", version: 1 };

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
        let state: State = body.parse()?;
        let is_sound = state.model.is_sound()
            && state.cells.len() == state.model.area()
            && state.cells.iter().all(|&value| usize::from(value) <= state.model.species())
            && state.clock.is_sound()
            && state.history.is_sound(super::clock::rounded(state.clock.time));
        is_sound.then(|| Self::restore(state)).ok_or(CheckpointError::Damaged)
    }
}
