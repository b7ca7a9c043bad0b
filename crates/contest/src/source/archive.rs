//! A zip, whose paths and sizes are not to be trusted. Nothing is unpacked to a disk.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use virants_base::Error;
use virants_base::text::quoted;
use zip::ZipArchive;

use super::litter::normalized;
use crate::refusal::Refusal;

/// There is room for an IDE's folders.
const MAX_MB: u64 = 256;

pub(super) struct Archive(ZipArchive<BufReader<File>>);

fn damaged(error: impl std::fmt::Display) -> String {
    format!("its zip cannot be read ({error}): pack it again, as a plain zip with no password")
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, Refusal> {
        let file = File::open(path).map_err(Error::io(path))?;
        if file.metadata().map_err(Error::io(path))?.len() > MAX_MB << 20 {
            return Err(format!("its zip is over {MAX_MB} MiB").into());
        }
        Ok(Self(ZipArchive::new(BufReader::new(file)).map_err(damaged)?))
    }

    /// Each file's path, and its number. A link has none.
    pub fn list(&mut self, most: usize) -> Result<Vec<(String, Option<usize>)>, String> {
        if self.0.len() > most {
            return Err(format!("its zip has over {most} files"));
        }
        let mut listed = Vec::new();
        for number in 0..self.0.len() {
            let file = self.0.by_index_raw(number).map_err(damaged)?;
            // Some of Windows's packers write its own separator.
            let name = normalized(file.name_raw()).replace('\\', "/");
            let parts: Vec<&str> =
                name.split('/').filter(|part| !["", "."].contains(part)).collect();
            let has_drive = parts.iter().any(|part| part.get(1..2) == Some(":"));
            if name.starts_with('/') || has_drive || parts.contains(&"..") {
                return Err(format!("its zip has a path that leaves it: {}", quoted(&name)));
            } else if name
                .contains(|letter| letter == '\0' || cfg!(windows) && r#"<>:"|?*"#.contains(letter))
            {
                return Err(format!("its zip has a name that no file can have: {}", quoted(&name)));
            } else if !name.ends_with('/') && !parts.is_empty() {
                listed.push((parts.join("/"), (!file.is_symlink()).then_some(number)));
            }
        }
        Ok(listed)
    }

    /// It stops one byte past `most`, whatever size the zip states.
    pub fn read(&mut self, number: usize, most: usize) -> Result<Vec<u8>, String> {
        let mut content = Vec::new();
        let file = self.0.by_index(number).map_err(damaged)?;
        file.take(most as u64 + 1).read_to_end(&mut content).map_err(damaged)?;
        Ok(content)
    }
}
