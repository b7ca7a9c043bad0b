//! A program's files and descriptors.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

pub fn may_be_run(permissions: &Permissions) -> bool {
    permissions.mode() & 0o100 != 0
}

pub fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// A file that is open for writing cannot be run, and a program that another thread is starting
/// holds all our files for a moment. A lock lasts as long as the last of those does.
pub fn close_for_running(file: File, path: &Path) -> io::Result<()> {
    if file.try_lock().is_err() {
        return Ok(());
    }
    drop(file);
    let file = File::open(path)?;
    for _ in 0..1000 {
        if file.try_lock_shared().is_ok() {
            break;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}

/// Keeps from a program the files that we inherited, as after a shell's `9<>marks.txt`.
#[allow(unsafe_code)]
pub fn withhold_descriptors(command: &mut Command) -> io::Result<()> {
    let open = fs::read_dir("/dev/fd")?.flatten();
    let numbers = open.filter_map(|found| found.file_name().to_str()?.parse().ok());
    // SAFETY: asking for the flags of any number changes nothing.
    let is_inherited =
        |&number: &i32| number > 2 && unsafe { libc::fcntl(number, libc::F_GETFD) } == 0;
    let inherited: Vec<i32> = numbers.filter(is_inherited).collect();
    // With a hook, a start takes a whole fork, so there is none where it has nothing to do.
    if !inherited.is_empty() {
        // SAFETY: the hook makes only calls that are allowed between a fork and an exec.
        unsafe {
            command.pre_exec(move || {
                for &number in &inherited {
                    libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC);
                }
                Ok(())
            });
        }
    }
    Ok(())
}
