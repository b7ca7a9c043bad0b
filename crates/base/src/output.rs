//! Files, written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::Error;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// Replaces a file's content. If that fails, the old content stays.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<(), Error> {
    replace(path, content).map_err(Error::io(path))
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let permissions = match fs::metadata(path) {
        // A pipe or a device cannot be replaced, and a folder should give the usual error.
        Ok(old) if !old.is_file() => return fs::write(path, content),
        // Replacing a file needs only the right to its folder, which would undo a `chmod 444`.
        Ok(old) => File::options().write(true).open(path).map(|_| Some(old.permissions()))?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = link_target(path);
    let mut draft = tempfile::Builder::new()
        .prefix(".virants-")
        .suffix(".tmp")
        .make_in(target.parent().unwrap_or(&target), |name| File::create_new(name))?;
    draft.as_file_mut().write_all(content)?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file().sync_all()?;
    Ok(draft.persist(&target).map(drop)?)
}

/// Where a link leads, even if no file is there yet.
fn link_target(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MAX_LINKS + 1).last().expect("it begins with the path")
}
