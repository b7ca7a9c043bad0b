//! Gets a growing file onto the disk, on another thread, so that its writers need not wait.

use std::fs::File;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use std::{io, mem, panic, process, thread};

use virants_base::fork::Uninherited;
use virants_base::or_plain_sync;

/// A power cut loses the results of about this long.
const SYNC_EVERY: Duration = Duration::from_secs(1);
/// A quick job syncs sooner, so that little is left to wait for at its end.
const SYNC_BYTES: usize = 2 << 20;

pub(super) struct Syncer {
    file: Arc<Uninherited<File>>,
    began: Instant,
    /// The bytes written since the last sync began.
    unsynced: usize,
    underway: Option<Underway>,
}

struct Underway {
    thread: JoinHandle<io::Result<()>>,
    process: u32,
}

impl Syncer {
    pub fn new(file: Arc<Uninherited<File>>) -> Self {
        Self { file, began: Instant::now(), unsynced: 0, underway: None }
    }

    /// Counts a write, and begins a sync if one is due. An error may be that of an earlier sync.
    pub fn wrote(&mut self, bytes: usize) -> io::Result<()> {
        self.unsynced += bytes;
        let is_idle = self.underway.as_ref().is_none_or(|underway| underway.thread.is_finished());
        let is_large = self.unsynced >= SYNC_BYTES;
        // Then even a busy disk is waited for, or the loss would have no bound.
        let is_old = self.unsynced > 0 && self.began.elapsed() >= SYNC_EVERY;
        if is_old || (is_large && is_idle) { self.begin() } else { Ok(()) }
    }

    /// Waits until all that was written is on the disk.
    pub fn finish(&mut self) -> io::Result<()> {
        self.wait()?;
        if self.unsynced > 0 {
            self.began = Instant::now();
            sync(&self.file)?;
            self.unsynced = 0;
        }
        Ok(())
    }

    fn begin(&mut self) -> io::Result<()> {
        self.wait()?;
        let file = Arc::clone(&self.file);
        let Ok(thread) = thread::Builder::new().spawn(move || sync(&file)) else {
            return self.finish();
        };
        self.underway = Some(Underway { thread, process: process::id() });
        self.began = Instant::now();
        self.unsynced = 0;
        Ok(())
    }

    fn wait(&mut self) -> io::Result<()> {
        let Some(underway) = self.underway.take() else { return Ok(()) };
        if underway.process != process::id() {
            // A forked child has the handle but not the thread.
            mem::forget(underway);
            return Ok(());
        }
        underway.thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    }
}

fn sync(file: &File) -> io::Result<()> {
    or_plain_sync(file, file.sync_data())
}

impl Drop for Syncer {
    fn drop(&mut self) {
        // The thread holds the file open, which on Windows would keep the next run out.
        let _ = self.wait();
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// Linux refuses to sync a device, so an error shows that a sync was tried.
    fn refused() -> Syncer {
        Syncer::new(Arc::new(Uninherited::new(File::open("/dev/null").unwrap())))
    }

    #[test]
    fn the_end_syncs_only_what_was_written() {
        let mut syncer = refused();
        assert!(syncer.finish().is_ok());
        assert!(syncer.wrote(1).is_ok());
        assert!(syncer.finish().is_err());
    }

    #[test]
    fn a_failure_on_the_other_thread_is_reported_at_the_end() {
        let mut syncer = refused();
        assert!(syncer.wrote(SYNC_BYTES).is_ok());
        assert_eq!(syncer.unsynced, 0);
        assert!(syncer.finish().is_err());
    }

    #[test]
    fn a_late_write_begins_a_sync_and_the_next_reports_its_failure() {
        let mut syncer = refused();
        syncer.began -= SYNC_EVERY;
        assert!(syncer.wrote(1).is_ok());
        syncer.began -= SYNC_EVERY;
        assert!(syncer.wrote(1).is_err());
    }
}
