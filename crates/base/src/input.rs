//! Files and pipes, read so that a request to stop is heard.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::{Cancel, Error};

/// Something to read. Once it is cancelled, reading fails with an error that
/// [`Error::io`] knows.
pub struct Input<'a> {
    file: File,
    length: Option<u64>,
    cancel: &'a Cancel<'a>,
}

impl<'a> Input<'a> {
    /// Opens a file, pipe or device.
    pub fn open(path: &Path, cancel: &'a Cancel) -> Result<Self, Error> {
        Self::of(platform::open(path), cancel).map_err(Error::io(path))
    }

    /// The same, but `-` is standard input.
    pub fn open_or_stdin(path: &Path, cancel: &'a Cancel) -> Result<Self, Error> {
        match path == Path::new("-") {
            true => Self::of(platform::stdin(), cancel).map_err(Error::io(path)),
            false => Self::open(path, cancel),
        }
    }

    fn of(opened: io::Result<File>, cancel: &'a Cancel) -> io::Result<Self> {
        let file = opened?;
        let about =
            file.metadata().ok().filter(|about| about.is_file() && platform::is_on_disk(&file));
        let length = about.map(|about| about.len());
        Ok(Self { file, length, cancel })
    }

    /// The size of a regular file. A pipe or a device has none.
    pub fn length(&self) -> Option<u64> {
        self.length
    }
}

/// Reads all of an input, but stops one byte past a limit. So a longer result means too long a file.
pub fn read_up_to(limit: usize, input: impl Read, path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    input.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(Error::io(path))?;
    Ok(bytes)
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.cancel.is_set() {
            if self.length.is_some() || platform::is_ready(&self.file)? {
                match self.file.read(buffer) {
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                    result => return result,
                }
            }
        }
        Err(io::Error::other(Error::Cancelled))
    }
}

#[cfg(unix)]
mod platform {
    use std::os::fd::AsFd;
    use std::os::unix::fs::OpenOptionsExt;

    use rustix::event::{PollFd, PollFlags, poll};

    use super::{File, Path, io};

    /// Opening a named pipe would otherwise wait for its writer.
    pub fn open(path: &Path) -> io::Result<File> {
        File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)
    }

    pub fn stdin() -> io::Result<File> {
        io::stdin().as_fd().try_clone_to_owned().map(File::from)
    }

    /// Here a regular file always is.
    pub fn is_on_disk(_: &File) -> bool {
        true
    }

    /// Waits a moment for something to read.
    pub fn is_ready(file: &File) -> io::Result<bool> {
        let patience = crate::POLL_EVERY.try_into().ok();
        match poll(&mut [PollFd::new(file, PollFlags::IN)], patience.as_ref()) {
            Err(rustix::io::Errno::INTR) => Ok(false),
            ready => Ok(ready? > 0),
        }
    }
}

#[cfg(windows)]
#[allow(unsafe_code)]
mod platform {
    use std::os::windows::io::{AsHandle, AsRawHandle};
    use std::ptr::null_mut;

    use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, GetFileType};
    use windows_sys::Win32::System::Pipes::PeekNamedPipe;

    use super::{File, Path, io};

    pub fn open(path: &Path) -> io::Result<File> {
        File::open(path)
    }

    pub fn stdin() -> io::Result<File> {
        io::stdin().as_handle().try_clone_to_owned().map(File::from)
    }

    /// A pipe's metadata calls it a regular file.
    pub fn is_on_disk(file: &File) -> bool {
        // SAFETY: the handle is open.
        unsafe { GetFileType(file.as_raw_handle()) == FILE_TYPE_DISK }
    }

    /// Waits a moment for something to read. Ctrl-C ends a console's read by itself.
    pub fn is_ready(file: &File) -> io::Result<bool> {
        let mut waiting = 0;
        // SAFETY: the handle is open, and only the count is asked for.
        let is_open_pipe = unsafe {
            PeekNamedPipe(
                file.as_raw_handle(),
                null_mut(),
                0,
                null_mut(),
                &raw mut waiting,
                null_mut(),
            ) != 0
        };
        let is_ready = !is_open_pipe || waiting > 0;
        if !is_ready {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        Ok(is_ready)
    }
}
