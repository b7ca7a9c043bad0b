//! A hill as bytes.

mod state;
mod version_1;

use std::path::Path;

use virants_base::{Cancel, Error, memory};

use self::state::State;
use super::{Ant, Anthill, HillError, Hooks, Kind};
use crate::checkpoint::{CheckpointError, Format};

/// Any change to [`State`], or to how a run draws from its stream, needs a new version and a
/// reader for this one.
const FORMAT: Format = Format { world: "anthill", version: 2 };
/// About how many times larger a hill is in memory than in a checkpoint, while it is being read.
const EXPANSION: usize = 9;

impl Anthill {
    /// The hill, with an attachment that is kept as it is.
    pub fn to_bytes(&self, attachment: &[u8]) -> Result<Vec<u8>, CheckpointError> {
        FORMAT.seal(&(State::of(self), attachment))
    }

    /// The hill and the attachment in a file.
    pub fn load(path: &Path, cancel: &Cancel) -> Result<(Self, Vec<u8>), Error> {
        FORMAT.load(path, cancel, |bytes| {
            Self::from_bytes(bytes).map(|(hill, attachment)| (hill, attachment.to_vec()))
        })
    }

    /// The hill and the attachment that [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Self, &[u8]), CheckpointError> {
        let body = FORMAT.open(bytes)?;
        memory::claim(EXPANSION * body.bytes.len(), "this checkpoint's hill")?;
        let (state, attachment): (State, _) = match body.version {
            1 => body.parse().map(|(old, attachment)| (version_1::upgrade(old), attachment))?,
            _ => body.parse()?,
        };
        let empty = Self::with_walls(state.settings, state.walls.clone(), state.seed);
        let mut empty = empty.map_err(|error| match error {
            HillError::Memory(error) => error.into(),
            _ => CheckpointError::Damaged,
        })?;
        empty.lacks_kinds = body.version == 1;
        Ok((state.restore(empty).ok_or(CheckpointError::Damaged)?, attachment))
    }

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
        self.colony.ants.kinds.clear();
        for ant in (0..self.colony.ants.lives.len() as u32).map(Ant) {
            let own = scripted.next_if(|(other, ..)| *other == ant);
            self.colony.ants.kind_of[ant.index()] =
                self.enroll(own.map_or(&plain, |(_, kind, _)| kind))?;
            if let Some(&(.., Hooks { turn, destroy, .. })) = own {
                let hooks = &mut self.colony.ants.lives[ant.index()].hooks;
                *hooks = Hooks { turn, destroy, ..*hooks };
            }
        }
        self.colony.ants.recount();
        self.colony.quadtree = None;
        self.lacks_kinds = false;
        Ok(())
    }
}
