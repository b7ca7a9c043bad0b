//! A checkpoint's envelope: a magic line, a version, a postcard body, and a CRC-32 of all that.

use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use virants_base::memory::{self, OutOfMemory};
use virants_base::{Cancel, Error, Input, read_up_to};

const MAX_BYTES: u64 = 4 << 30;

/// Bytes that are not a whole checkpoint.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum CheckpointError {
    #[error("this is not an {0} checkpoint")]
    Foreign(&'static str),
    #[error("this checkpoint has version {found}, and this release reads up to version {newest}")]
    Version { found: u32, newest: u32 },
    #[error("this checkpoint is cut short or damaged")]
    Damaged,
    #[error("this checkpoint is over 4 GiB, the most that one can be")]
    TooLarge,
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}

/// The checkpoints of one world.
pub(crate) struct Format {
    pub world: &'static str,
    /// The version that is written. All before it are read too.
    pub version: u32,
}

/// The body of a checkpoint whose checksum is right.
pub(crate) struct Body<'a> {
    pub version: u32,
    pub bytes: &'a [u8],
}

impl<'a> Body<'a> {
    pub fn parse<T: Deserialize<'a>>(&self) -> Result<T, CheckpointError> {
        postcard::from_bytes(self.bytes).map_err(|_| CheckpointError::Damaged)
    }
}

impl Format {
    fn magic(&self) -> Vec<u8> {
        format!("virants {}\n", self.world).into_bytes()
    }

    fn header_bytes(&self) -> usize {
        self.magic().len() + size_of::<u32>()
    }

    pub fn seal(&self, content: &impl Serialize) -> Result<Vec<u8>, CheckpointError> {
        let size = postcard::serialize_with_flavor(content, postcard::ser_flavors::Size::default());
        let size = self.header_bytes() + size.expect("counting cannot fail") + size_of::<u32>();
        if size as u64 > MAX_BYTES {
            return Err(CheckpointError::TooLarge);
        }
        let mut header = self.magic();
        memory::reserve(&mut header, size, "this checkpoint")?;
        header.extend(self.version.to_le_bytes());
        let mut bytes =
            postcard::to_extend(content, header).expect("writing to memory cannot fail");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<Body<'a>, CheckpointError> {
        let version = self.version_of(bytes)?;
        let (content, sum) = bytes.split_last_chunk().ok_or(CheckpointError::Damaged)?;
        let is_intact = crc32fast::hash(content) == u32::from_le_bytes(*sum);
        let body = content.get(self.header_bytes()..).filter(|_| is_intact);
        Ok(Body { version, bytes: body.ok_or(CheckpointError::Damaged)? })
    }

    /// What `read` makes of a file's bytes.
    pub fn load<T>(
        &self,
        path: &Path,
        cancel: &Cancel,
        read: impl FnOnce(&[u8]) -> Result<T, CheckpointError>,
    ) -> Result<T, Error> {
        let refuse = |error| match error {
            CheckpointError::Memory(error) => error.into(),
            other => Error::file(path, other),
        };
        let mut input = Input::open(path, cancel)?;
        // A foreign or an overlong file is refused unread.
        let header = read_up_to(self.header_bytes(), &mut input, path)?;
        self.version_of(&header).map_err(refuse)?;
        let length = input.length().unwrap_or(0);
        if length > MAX_BYTES {
            return Err(refuse(CheckpointError::TooLarge));
        }
        memory::claim(2 * length as usize, "this checkpoint")?;
        let bytes = read_up_to(MAX_BYTES as usize, header.as_slice().chain(input), path)?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(refuse(CheckpointError::TooLarge));
        }
        read(&bytes).map_err(refuse)
    }

    /// Tells from its first bytes whether a file is worth reading.
    fn version_of(&self, bytes: &[u8]) -> Result<u32, CheckpointError> {
        let magic = self.magic();
        if !bytes.starts_with(&magic) && !magic.starts_with(bytes) {
            return Err(CheckpointError::Foreign(self.world));
        }
        let version = bytes.get(magic.len()..).and_then(<[u8]>::first_chunk);
        match u32::from_le_bytes(*version.ok_or(CheckpointError::Damaged)?) {
            found if (1..=self.version).contains(&found) => Ok(found),
            found => Err(CheckpointError::Version { found, newest: self.version }),
        }
    }
}
