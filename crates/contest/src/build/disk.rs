//! The folders that builds are made in.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use tempfile::TempDir;
use virants_base::Error;
use walkdir::{DirEntry, WalkDir};

/// With less room than this on its disk, a build that fails is not blamed.
const SPARE_MB: usize = 128;
/// What each file counts for at least, so that their number is bounded too.
const FILE_COST: u64 = 1 << 16;

/// What a build has made unreadable may be of any size.
pub(super) fn size_of_folder(folder: &Path) -> u64 {
    let size =
        |found: Result<DirEntry, walkdir::Error>| match found.and_then(|file| file.metadata()) {
            Ok(about) => about.len().max(FILE_COST),
            Err(error) if error.io_error().is_some_and(|it| it.kind() == ErrorKind::NotFound) => 0,
            Err(_) => u64::MAX,
        };
    WalkDir::new(folder).into_iter().map(size).fold(0, u64::saturating_add)
}

/// Removes a file or a folder, if it is there, even one that a build has locked.
pub(super) fn remove(path: &Path) -> Result<(), Error> {
    #[cfg(unix)]
    unlock(path);
    let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    removed.or_else(|error| if path.exists() { Err(Error::io(path)(error)) } else { Ok(()) })
}

#[cfg(unix)]
fn unlock(path: &Path) {
    let mut pending = vec![path.to_owned()];
    while let Some(path) = pending.pop() {
        if path.symlink_metadata().is_ok_and(|about| about.is_dir()) {
            let _ = fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700));
            pending.extend(
                fs::read_dir(path).into_iter().flatten().flatten().map(|found| found.path()),
            );
        }
    }
}

/// Writing shows a quota too, which the disk's free space would not.
pub(super) fn check_room(folder: &Path) -> Result<(), Error> {
    let block = vec![1; 1 << 20];
    let written = tempfile::tempfile_in(folder)
        .and_then(|mut file| (0..SPARE_MB).try_for_each(|_| file.write_all(&block)));
    let trouble = format!(
        "a build failed with under {SPARE_MB} MiB free in {}, which is the organizer's problem",
        folder.display()
    );
    written.map_err(Error::system(&trouble))
}

pub(super) fn scratch_folder() -> Result<TempDir, Error> {
    TempDir::with_prefix("virants-").map_err(Error::system("no folder could be made for a build"))
}
