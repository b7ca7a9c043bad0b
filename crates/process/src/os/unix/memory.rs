//! The memory that some processes really use, on Linux. A page that they share counts once.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;

use super::procfs::{number, read};

/// A few semaphores are not worth a closer look.
const FEW_KB: u64 = 1024;

/// `threads` has one living thread of each process.
pub(super) fn in_use_kb(threads: &[i32], is_sandboxed: bool) -> u64 {
    let status = |thread: i32, key: &str| number(&read(thread, "status")?, key);
    // The system keeps each one's peak, so no burst of one process is missed between two readings.
    let peak = threads.iter().filter_map(|&thread| status(thread, "VmHWM:")).max().unwrap_or(0);
    let files = MemoryFiles::of(threads, is_sandboxed);
    if threads.len() < 2 && files.kb < FEW_KB {
        return peak;
    }
    let share = |&thread: &i32| {
        let share = match files.kb < FEW_KB {
            true => read(thread, "smaps_rollup").map(|text| number(&text, "Pss:").unwrap_or(0)),
            false => read(thread, "smaps").map(|text| files.share_beside_them(&text)),
        };
        // One that hides its map, and still lives, counts whole.
        share.or_else(|| status(thread, "VmRSS:"))
    };
    let shares: u64 = threads.iter().filter_map(share).sum();
    peak.max(shares + files.kb)
}

/// Files that are memory, whether or not they are mapped.
struct MemoryFiles {
    /// Those that are open, with their sizes.
    by_inode: HashMap<u64, u64>,
    /// In a sandbox, all of `/dev/shm` is the program's.
    is_sandboxed: bool,
    kb: u64,
}

impl MemoryFiles {
    fn of(threads: &[i32], is_sandboxed: bool) -> Self {
        let is_memory = |name: &str| {
            name.starts_with("/memfd:") || !is_sandboxed && name.starts_with("/dev/shm/")
        };
        let mut by_inode = HashMap::new();
        for thread in threads {
            for open in
                std::fs::read_dir(format!("/proc/{thread}/fd")).into_iter().flatten().flatten()
            {
                let name = std::fs::read_link(open.path()).unwrap_or_default();
                if is_memory(&name.to_string_lossy())
                    && let Ok(about) = open.path().metadata()
                {
                    by_inode.insert(about.ino(), about.blocks() / 2);
                }
            }
        }
        let inside = threads.first().filter(|_| is_sandboxed);
        let folder = inside
            .and_then(|thread| rustix::fs::statvfs(format!("/proc/{thread}/root/dev/shm")).ok());
        let folder_kb = folder.map_or(0, |it| (it.f_blocks - it.f_bfree) * it.f_frsize / 1024);
        let kb = folder_kb + by_inode.values().sum::<u64>();
        Self { by_inode, is_sandboxed, kb }
    }

    /// A process's share of all that it has mapped, but for these files.
    fn share_beside_them(&self, smaps: &str) -> u64 {
        let mut is_counted = false;
        let mut share = 0;
        for line in smaps.lines() {
            let mut words = line.split_whitespace();
            match words.next() {
                Some("Pss:") if !is_counted => share += number(line, "Pss:").unwrap_or(0),
                Some(addresses) if !addresses.ends_with(':') => {
                    let is_shared = words.next().is_some_and(|rights| rights.ends_with('s'));
                    let inode = words.nth(2).and_then(|inode| inode.parse().ok());
                    let is_in_folder =
                        words.next().is_some_and(|name| name.starts_with("/dev/shm/"));
                    let is_open = inode.is_some_and(|inode| self.by_inode.contains_key(&inode));
                    is_counted = is_shared && (is_open || self.is_sandboxed && is_in_folder);
                }
                _ => {}
            }
        }
        share
    }
}
