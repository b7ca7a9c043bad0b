//! A file that one run at a time appends to.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use virants_base::Error;
use virants_base::fork::Uninherited;

use super::syncer::Syncer;

pub(super) struct LockedFile {
    file: Arc<Uninherited<File>>,
    path: PathBuf,
    syncer: Syncer,
}

type Locking = Result<Uninherited<File>, TryLockError>;

#[cfg(unix)]
fn open_alone(options: &mut OpenOptions, path: &Path) -> io::Result<Locking> {
    let file = Uninherited::new(options.open(path)?);
    Ok(file.try_lock().map(|()| file))
}

/// A lock would keep readers out too, so the file is shared for reading alone.
#[cfg(windows)]
fn open_alone(options: &mut OpenOptions, path: &Path) -> io::Result<Locking> {
    use std::os::windows::fs::OpenOptionsExt;

    use windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION;
    use windows_sys::Win32::Storage::FileSystem::FILE_SHARE_READ;
    match options.share_mode(FILE_SHARE_READ).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32) => {
            Ok(Err(TryLockError::WouldBlock))
        }
        opened => opened.map(Uninherited::new).map(Ok),
    }
}

impl LockedFile {
    pub fn open(path: &Path) -> Result<Self, Error> {
        if path.metadata().is_ok_and(|about| !about.is_file()) || path == Path::new("-") {
            return Err(Error::file(path, "a journal must be a regular file"));
        }
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        match open_alone(&mut options, path).map_err(Error::io(path))? {
            Ok(file) => {
                let file = Arc::new(file);
                let syncer = Syncer::new(Arc::clone(&file));
                Ok(Self { file, path: path.into(), syncer })
            }
            Err(TryLockError::WouldBlock) => Err(Error::file(path, "another run is writing to it")),
            Err(TryLockError::Error(error)) => Err(Error::file(
                path,
                format!("it cannot be locked ({error}); choose a file on another disk"),
            )),
        }
    }

    pub fn reader(&self) -> io::BufReader<&File> {
        io::BufReader::with_capacity(1 << 16, &self.file)
    }

    /// Drops all that follows an offset, and goes on from there.
    pub fn keep(&mut self, length: u64) -> Result<(), Error> {
        use io::Seek;
        let cut = |mut file: &File| {
            if file.metadata()?.len() != length {
                file.set_len(length)?;
            }
            file.seek(io::SeekFrom::End(0))
        };
        cut(&self.file).map_err(Error::io(&self.path))?;
        if length == 0 {
            // A new file's name is part of its folder. Not every system can sync one.
            let folder = std::path::absolute(&self.path).map(|path| path.with_file_name(""));
            let _ = folder.and_then(File::open).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let mut file: &File = &self.file;
        file.write_all(bytes).map_err(Error::io(&self.path))?;
        self.syncer.wrote(bytes.len()).map_err(Error::io(&self.path))
    }

    pub fn sync(&mut self) -> Result<(), Error> {
        self.syncer.finish().map_err(Error::io(&self.path))
    }
}

impl Drop for LockedFile {
    fn drop(&mut self) {
        // A program that is just being started shares the lock, and closing would leave it held.
        let _ = self.file.unlock();
    }
}
