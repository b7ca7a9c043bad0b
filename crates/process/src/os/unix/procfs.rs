//! What Linux's `/proc` tells of one process. Of one that has gone, it tells nothing.

use std::time::Duration;

/// A file of a process or of a thread.
pub(super) fn read(pid: i32, file: &str) -> Option<String> {
    // A process chooses its own name, which need not be UTF-8.
    let bytes = std::fs::read(format!("/proc/{pid}/{file}")).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The number on the line that begins with a key.
pub(super) fn number(text: &str, key: &str) -> Option<u64> {
    let line = text.lines().find_map(|line| line.strip_prefix(key))?;
    line.split_whitespace().next()?.parse().ok()
}

#[derive(Clone, Copy)]
pub(super) struct Stat {
    pub parent: i32,
    pub is_thread: bool,
    /// It tells the process from a later one with its number.
    pub birth: u64,
    /// The processor time of the children that it has waited for.
    pub reaped: Duration,
    /// Its memory, reserved and resident.
    pub size: [u64; 2],
}

impl Stat {
    pub fn of(pid: i32) -> Option<Self> {
        let text = read(pid, "stat")?;
        let fields: Vec<&str> = text.rsplit_once(')')?.1.split_whitespace().collect();
        // As proc(5) numbers them.
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks = field(16)? + field(17)?;
        Some(Self {
            parent: field(4)? as i32,
            // A thread's signal on exit is -1.
            is_thread: field(38).is_none(),
            birth: field(22)?,
            reaped: Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32,
            size: [field(23)?, field(24)?],
        })
    }
}

pub(super) fn threads(pid: i32) -> Vec<i32> {
    let all = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    all.filter_map(|found| found.file_name().to_str()?.parse().ok()).collect()
}

/// How long a thread has waited for a processor.
pub(super) fn waiting_time(thread: i32) -> Option<Duration> {
    let nanoseconds = read(thread, "schedstat")?.split_whitespace().nth(1)?.parse().ok()?;
    Some(Duration::from_nanos(nanoseconds))
}

/// That of all its threads, living or not.
#[allow(unsafe_code)]
pub(super) fn processor_time(pid: i32) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: each call fills the one value that it is given.
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid, &raw mut clock) == 0
            && libc::clock_gettime(clock, &raw mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}
