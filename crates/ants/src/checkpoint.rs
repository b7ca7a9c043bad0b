//! A hill as bytes: the magic line, a version, a postcard body, and a CRC-32 of all that.

use crate::field::NOWHERE;
use crate::hill::State;
use crate::{Ant, Anthill};

const MAGIC: &[u8] = b"virants anthill\n";
/// Any change to [`State`], or to how a run draws from its stream, needs a new version and a
/// reader for this one.
const VERSION: u32 = 1;

/// Bytes that are not a whole checkpoint.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum CheckpointError {
    #[error("this is not an anthill checkpoint")]
    Foreign,
    #[error("this checkpoint has version {0}, and this release reads only {VERSION}")]
    Version(u32),
    #[error("this checkpoint is cut short or damaged")]
    Damaged,
}

impl Anthill {
    /// How many bytes [`check_header`](Self::check_header) needs.
    pub const HEADER_BYTES: usize = MAGIC.len() + 4;

    /// The hill, with an attachment that is kept as it is.
    pub fn to_bytes(&self, attachment: &[u8]) -> Vec<u8> {
        let header = [MAGIC, &VERSION.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(&(&self.state, attachment), header)
            .expect("writing to memory cannot fail");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Tells from its first bytes whether a file is worth reading.
    pub fn check_header(bytes: &[u8]) -> Result<(), CheckpointError> {
        if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
            return Err(CheckpointError::Foreign);
        }
        let version = bytes.get(MAGIC.len()..).and_then(<[u8]>::first_chunk);
        match u32::from_le_bytes(*version.ok_or(CheckpointError::Damaged)?) {
            VERSION => Ok(()),
            other => Err(CheckpointError::Version(other)),
        }
    }

    /// The hill and the attachment that [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Self, &[u8]), CheckpointError> {
        Self::check_header(bytes)?;
        let read = || {
            let (content, sum) = bytes.split_last_chunk()?;
            (crc32fast::hash(content) == u32::from_le_bytes(*sum)).then_some(())?;
            let (state, attachment) =
                postcard::from_bytes(content.get(Self::HEADER_BYTES..)?).ok()?;
            Some((Self::restore(state)?, attachment))
        };
        read().ok_or(CheckpointError::Damaged)
    }

    /// Rebuilds what is derived, and checks all that a run relies on.
    fn restore(state: State) -> Option<Self> {
        let mut hill = Self::new(state.settings, state.seed).ok()?;
        let births = state.lives.len();
        (state.spots.len() == births && births < 1 << 31).then_some(())?;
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
                    spot == NOWHERE && in_time && death.killer.iter().all(known)
                }
                None => {
                    hill.population += 1;
                    hill.scripted += usize::from(life.hooks.any());
                    hill.field.is_free(spot as usize).then(|| hill.field.enter(spot, ant))?;
                    listed[ant.index()] && life.born <= state.tick
                }
            };
            (sound && earlier.is_none_or(|ant| state.spots[ant.index()] == NOWHERE))
                .then_some(())?;
        }
        let sound = state.log.iter().all(|round| round.ants.iter().all(known))
            && state.cursor.is_none_or(|cursor| cursor.next < state.order.len() && state.tick > 0)
            && state.calm.walked <= state.calm.length
            && state.calm.length <= hill.field.shape.steps_per_word();
        sound.then_some(Self { state, ..hill })
    }
}
