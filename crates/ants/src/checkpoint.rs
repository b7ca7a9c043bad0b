//! A hill as bytes: the magic line, a version, a postcard body, and a CRC-32 of all that.

use std::io::Read;
use std::path::Path;

use virants_jobs::memory::{self, OutOfMemory};
use virants_jobs::{Cancel, Input, JobError};

use crate::field::NOWHERE;
use crate::hill::State;
use crate::{Ant, Anthill, HillError};

const MAGIC: &[u8] = b"virants anthill\n";
/// Any change to [`State`], or to how a run draws from its stream, needs a new version and a
/// reader for this one.
const VERSION: u32 = 1;
const HEADER_BYTES: usize = MAGIC.len() + 4;
const MAX_BYTES: u64 = 4 << 30;
/// About how many times larger a hill is in memory than in a checkpoint, while it is being read.
const EXPANSION: usize = 6;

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
    #[error("this checkpoint is over 4 GiB, the most that one can be")]
    TooLarge,
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}

impl Anthill {
    /// The hill, with an attachment that is kept as it is.
    pub fn to_bytes(&self, attachment: &[u8]) -> Result<Vec<u8>, CheckpointError> {
        let content = (&self.state, attachment);
        let size =
            postcard::serialize_with_flavor(&content, postcard::ser_flavors::Size::default());
        let size = HEADER_BYTES + size.expect("counting cannot fail") + size_of::<u32>();
        if size as u64 > MAX_BYTES {
            return Err(CheckpointError::TooLarge);
        }
        let mut header = Vec::new();
        memory::reserve(&mut header, size, "this checkpoint")?;
        header.extend([MAGIC, &VERSION.to_le_bytes()].concat());
        let mut bytes =
            postcard::to_extend(&content, header).expect("writing to memory cannot fail");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// The hill and the attachment in a file.
    pub fn load(path: &Path, cancel: &Cancel) -> Result<(Self, Vec<u8>), JobError> {
        let refuse = |error| match error {
            CheckpointError::Memory(error) => error.into(),
            other => JobError::file(path, other),
        };
        let mut input = Input::open(path, cancel)?;
        let length = input.length().unwrap_or(0);
        let mut bytes = Vec::new();
        let mut piece = HEADER_BYTES;
        loop {
            memory::reserve(&mut bytes, piece, "this checkpoint")?;
            let read = (&mut input).take(piece as u64).read_to_end(&mut bytes);
            let read = read.map_err(JobError::io(path))?;
            Self::check_header(&bytes).map_err(refuse)?;
            if length.max(bytes.len() as u64) > MAX_BYTES {
                return Err(refuse(CheckpointError::TooLarge));
            } else if read < piece {
                let (hill, attachment) = Self::from_bytes(&bytes).map_err(refuse)?;
                return Ok((hill, attachment.to_vec()));
            }
            piece = (length as usize).saturating_sub(bytes.len()) + (1 << 20);
        }
    }

    /// Tells from its first bytes whether a file is worth reading.
    fn check_header(bytes: &[u8]) -> Result<(), CheckpointError> {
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
        let (content, sum) = bytes.split_last_chunk().ok_or(CheckpointError::Damaged)?;
        let is_intact = crc32fast::hash(content) == u32::from_le_bytes(*sum);
        let body = content.get(HEADER_BYTES..).filter(|_| is_intact);
        let body = body.ok_or(CheckpointError::Damaged)?;
        memory::claim(EXPANSION * body.len(), "this checkpoint's hill")?;
        let (state, attachment): (State, _) =
            postcard::from_bytes(body).map_err(|_| CheckpointError::Damaged)?;
        let empty = Self::new(state.settings, state.seed).map_err(|error| match error {
            HillError::Memory(error) => error.into(),
            _ => CheckpointError::Damaged,
        })?;
        Ok((Self::restore(empty, state).ok_or(CheckpointError::Damaged)?, attachment))
    }

    /// Rebuilds what is derived, and checks all that a run relies on.
    fn restore(mut hill: Self, state: State) -> Option<Self> {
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
