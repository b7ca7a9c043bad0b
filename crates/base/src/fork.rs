//! What a forked child must not take over from its parent.
//!
//! The child has a copy of every lock and descriptor, but none of the threads that would let go
//! of them.

use std::ops::{Deref, DerefMut};

use once_cell::race::OnceBox;

/// A value of which each process has its own, made when it is first used. It takes no lock, so a
/// fork cannot catch it half made.
pub struct PerProcess<T>(OnceBox<Generation<T>>);

struct Generation<T> {
    process: u32,
    value: T,
    next: PerProcess<T>,
}

impl<T> PerProcess<T> {
    /// No process has one yet.
    #[allow(clippy::new_without_default, reason = "it is for statics")]
    pub const fn new() -> Self {
        Self(OnceBox::new())
    }

    /// This process's value.
    pub fn get(&self, make: impl Fn() -> T) -> &T {
        let process = std::process::id();
        let first = || Box::new(Generation { process, value: make(), next: Self::new() });
        let generation = self.0.get_or_init(first);
        if generation.process == process { &generation.value } else { generation.next.get(make) }
    }
}

/// A file or pipe that a forked child does not keep open: there, it becomes `/dev/null`.
#[derive(Debug)]
pub struct Uninherited<T> {
    // Declared first, so that the number is struck off before it can pass to another file.
    #[cfg(unix)]
    _listing: unix::Listing,
    file: T,
}

impl<T> Uninherited<T> {
    /// Takes over an open file.
    #[cfg(unix)]
    pub fn new(file: T) -> Self
    where
        T: std::os::fd::AsRawFd,
    {
        Self { _listing: unix::Listing::new(file.as_raw_fd()), file }
    }

    /// Takes over an open file.
    #[cfg(not(unix))]
    pub fn new(file: T) -> Self {
        Self { file }
    }
}

impl<T> Deref for Uninherited<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.file
    }
}

impl<T> DerefMut for Uninherited<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.file
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix {
    use std::os::fd::RawFd;
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

    /// A flag for each descriptor. One with a higher number is inherited after all.
    static LISTED: [AtomicBool; 1 << 14] = [const { AtomicBool::new(false) }; 1 << 14];

    #[derive(Debug)]
    pub struct Listing(Option<&'static AtomicBool>);

    impl Listing {
        pub fn new(descriptor: RawFd) -> Self {
            static HOOKED: AtomicBool = AtomicBool::new(false);
            if !HOOKED.swap(true, SeqCst) {
                // SAFETY: the hook makes only calls that are allowed between a fork and an exec.
                unsafe { libc::pthread_atfork(None, None, Some(replace_in_child)) };
            }
            let flag = LISTED.get(descriptor as usize);
            flag.inspect(|flag| flag.store(true, SeqCst));
            Self(flag)
        }
    }

    impl Drop for Listing {
        fn drop(&mut self) {
            self.0.inspect(|flag| flag.store(false, SeqCst));
        }
    }

    extern "C" fn replace_in_child() {
        for (descriptor, flag) in (0..).zip(&LISTED).filter(|(_, flag)| flag.load(SeqCst)) {
            flag.store(false, SeqCst);
            // SAFETY: the descriptor stays open, so its owner can still close it.
            unsafe {
                let null = libc::open(c"/dev/null".as_ptr(), libc::O_RDWR);
                libc::dup2(null, descriptor);
                libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
                libc::close(null);
            }
        }
    }
}
