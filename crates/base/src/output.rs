//! Files, written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::{Error, decoded};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// How every journal begins.
pub const JOURNAL_OPENING: &[u8] = br#"{"format":"virants-journal","version":"#;

/// Replaces a file's content. If that fails, the old content stays. A journal is never replaced.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<(), Error> {
    if is_journal(path) {
        return Err(Error::file(path, "it is a journal, which would be lost: choose another file"));
    }
    replace(path, content).map_err(Error::io(path))
}

fn is_journal(path: &Path) -> bool {
    let mut start = [0; JOURNAL_OPENING.len()];
    let mut read = |file| decoded(file).read_exact(&mut start);
    path.is_file() && File::open(path).and_then(&mut read).is_ok() && start == JOURNAL_OPENING
}

/// Takes the result of syncing a file. A Mac's network drive supports only the plain kind of sync,
/// and some file systems none. That must not keep a file from being saved there.
#[cfg_attr(windows, allow(unused_variables))]
pub fn or_plain_sync(file: &File, synced: io::Result<()>) -> io::Result<()> {
    #[cfg(unix)]
    {
        let is_unsupported = |result: &io::Result<()>| {
            let code = result.as_ref().err().and_then(io::Error::raw_os_error);
            code.is_some_and(|code| [libc::ENOTSUP, libc::EOPNOTSUPP, libc::ENOSYS].contains(&code))
        };
        if is_unsupported(&synced) {
            let plain = rustix::fs::fsync(file).map_err(io::Error::from);
            return if is_unsupported(&plain) { Ok(()) } else { plain };
        }
    }
    synced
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
    or_plain_sync(draft.as_file(), draft.as_file().sync_all())?;
    Ok(draft.persist(&target).map(drop)?)
}

/// Where a link leads, even if no file is there yet.
fn link_target(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MAX_LINKS + 1).last().expect("it begins with the path")
}
