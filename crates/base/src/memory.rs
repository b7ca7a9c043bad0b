//! Running out of memory as an error.
//!
//! Rust aborts when an allocation fails. So a large block whose size a user gives is first asked
//! for here, and is refused while there is still room for the allocations that nobody checks.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// What must stay free.
const HEADROOM: usize = 64 << 20;
/// Small claims add up to this before the system is asked.
const ASK_EVERY: usize = 4 << 20;

/// The system would not give the memory for something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is not enough memory for {0}")]
pub struct OutOfMemory(pub &'static str);

/// Checks that this many bytes can be allocated now. `purpose` ends the error's sentence.
pub fn claim(bytes: usize, purpose: &'static str) -> Result<(), OutOfMemory> {
    static UNASKED: AtomicUsize = AtomicUsize::new(0);
    if bytes < ASK_EVERY && UNASKED.fetch_add(bytes, Relaxed) + bytes < ASK_EVERY {
        return Ok(());
    }
    // The trial is never touched, so it costs two system calls and no pages.
    let mut trial = Vec::<u8>::new();
    trial.try_reserve_exact(bytes.saturating_add(HEADROOM)).map_err(|_| OutOfMemory(purpose))?;
    std::hint::black_box(&trial);
    UNASKED.store(0, Relaxed);
    Ok(())
}

/// [`claim`] for a number of values.
pub fn claim_for<T>(count: usize, purpose: &'static str) -> Result<(), OutOfMemory> {
    claim(count.saturating_mul(size_of::<T>()), purpose)
}

/// Makes room in a list for this many more.
pub fn reserve<T>(
    list: &mut Vec<T>,
    more: usize,
    purpose: &'static str,
) -> Result<(), OutOfMemory> {
    if list.capacity() - list.len() < more {
        claim_for::<T>(more.max(list.capacity()), purpose)?;
        list.try_reserve(more).map_err(|_| OutOfMemory(purpose))?;
    }
    Ok(())
}
