//! Files and pipes, read so that a request to stop is heard.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use crate::{Cancel, JobError};

/// Something to read. Once it is cancelled, reading fails with an error that
/// [`JobError::io`] knows.
pub struct Input<'a> {
    file: File,
    length: Option<u64>,
    cancel: &'a Cancel<'a>,
}

impl<'a> Input<'a> {
    /// Opens a file, pipe or device.
    pub fn open(path: &Path, cancel: &'a Cancel) -> Result<Self, JobError> {
        Self::of(platform::open(path), cancel).map_err(JobError::io(path))
    }

    /// The same, but `-` is standard input.
    pub fn open_or_stdin(path: &Path, cancel: &'a Cancel) -> Result<Self, JobError> {
        match path == Path::new("-") {
            true => Self::of(platform::stdin(), cancel).map_err(JobError::io(path)),
            false => Self::open(path, cancel),
        }
    }

    fn of(opened: io::Result<File>, cancel: &'a Cancel) -> io::Result<Self> {
        let file = opened?;
        let length = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
        Ok(Self { file, length, cancel })
    }

    /// The size of a regular file. A pipe or a device has none.
    pub fn length(&self) -> Option<u64> {
        self.length
    }

    /// Its text as UTF-8, whatever its byte-order mark says it is.
    pub fn text(self) -> impl BufRead + use<'a> {
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        BufReader::with_capacity(1 << 16, decoder.utf8_passthru(true).strip_bom(true).build(self))
    }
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
        Err(io::Error::other(JobError::Cancelled))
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
mod platform {
    use std::os::windows::io::AsHandle;

    use super::{File, Path, io};

    pub fn open(path: &Path) -> io::Result<File> {
        File::open(path)
    }

    pub fn stdin() -> io::Result<File> {
        io::stdin().as_handle().try_clone_to_owned().map(File::from)
    }

    /// Here a read simply waits.
    pub fn is_ready(_: &File) -> io::Result<bool> {
        Ok(true)
    }
}
