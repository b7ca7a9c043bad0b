//! A hill as bytes.

use std::path::Path;

use virants_base::{Cancel, Error, memory};

use super::field::{NOWHERE, STAY};
use super::{Ant, Anthill, HillError, State, version_1};
use crate::checkpoint::{CheckpointError, Format};

/// Any change to [`State`], or to how a run draws from its stream, needs a new version and a
/// reader for this one.
const FORMAT: Format = Format { world: "anthill", version: 2 };
/// About how many times larger a hill is in memory than in a checkpoint, while it is being read.
const EXPANSION: usize = 9;

impl Anthill {
    /// The hill, with an attachment that is kept as it is.
    pub fn to_bytes(&self, attachment: &[u8]) -> Result<Vec<u8>, CheckpointError> {
        FORMAT.seal(&(&self.state, attachment))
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
        Ok((Self::restore(empty, state).ok_or(CheckpointError::Damaged)?, attachment))
    }

    /// Rebuilds what is derived, and checks all that a run relies on.
    fn restore(mut hill: Self, state: State) -> Option<Self> {
        let births = state.lives.len();
        (state.spots.len() == births && births < 1 << 31).then_some(())?;
        let has_kinds = state.kind_of.len() == births
            && state.kind_of.iter().all(|kind| kind.index() < state.kinds.len())
            && state.kinds.iter().all(|kind| kind.throws.is_sound());
        has_kinds.then_some(())?;
        let known = |ant: &Ant| ant.index() < births;

        let mut listed = Vec::new();
        for list in [&state.order[..], state.everyone()] {
            listed = vec![false; births];
            for ant in list {
                (!std::mem::replace(listed.get_mut(ant.index())?, true)).then_some(())?;
            }
        }
        for (ant, (life, &spot)) in (0..).map(Ant).zip(state.lives.iter().zip(&state.spots)) {
            hill.valid_id(life.id.into()).ok()?;
            let earlier = hill.holders.get(life.id);
            hill.holders.insert(life.id, ant);
            let sound = match life.death {
                Some(death) => {
                    let in_time = (life.born..=state.tick).contains(&death.tick);
                    let has_grave =
                        life.grave.0 == NOWHERE || hill.field.shape.is_cell(life.grave.0);
                    spot == NOWHERE && in_time && has_grave && death.killer.iter().all(known)
                }
                None => {
                    hill.population += 1;
                    hill.field.is_free(spot as usize).then(|| hill.field.enter(spot, ant))?;
                    listed[ant.index()] && life.born <= state.tick
                }
            };
            (sound && earlier.is_none_or(|ant| state.spots[ant.index()] == NOWHERE))
                .then_some(())?;
        }
        let sound = state.log.iter().all(|round| round.ants.iter().all(known))
            && state.cursor.is_none_or(|cursor| cursor.next < state.order.len() && state.tick > 0)
            && state.untold.iter().all(known)
            && state.ways.iter().all(|&way| way <= STAY)
            && state.calm.walked <= state.calm.length
            && state.calm.length <= hill.field.shape.steps_per_word();
        let mut hill = sound.then_some(Self { state, ..hill })?;
        hill.take_census();
        if hill.state.cursor.is_none() {
            hill.end_tick();
        }
        Some(hill)
    }
}
