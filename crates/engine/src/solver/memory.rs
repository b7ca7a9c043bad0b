//! Zeroed memory for the tables and the store.

pub(super) use platform::Memory;

use crate::EngineError;

pub(super) fn reserve(bytes: usize) -> Result<Memory, EngineError> {
    platform::zeroed(bytes).ok_or(EngineError::NoMemory(bytes >> 20))
}

#[cfg(not(target_family = "wasm"))]
mod platform {
    pub use memmap2::MmapMut as Memory;

    /// It costs nothing until it is touched, so a small search pays for little of it.
    pub fn zeroed(bytes: usize) -> Option<Memory> {
        let memory = Memory::map_anon(bytes).ok()?;
        // Huge pages save most page faults and TLB misses, but each takes 0.1 ms to clear, so the
        // start is left in small ones. The advice is only a hint.
        #[cfg(target_os = "linux")]
        if let Some(rest) = bytes.checked_sub(1 << 20) {
            let _ = memory.advise_range(memmap2::Advice::HugePage, 1 << 20, rest);
        }
        Some(memory)
    }
}

#[cfg(target_family = "wasm")]
mod platform {
    use std::ops::{Deref, DerefMut};

    use zerocopy::{FromZeros, IntoBytes};

    /// In words, so that it is aligned for them.
    #[derive(Debug)]
    pub struct Memory(Vec<u64>);

    pub fn zeroed(bytes: usize) -> Option<Memory> {
        u64::new_vec_zeroed(bytes.div_ceil(size_of::<u64>())).ok().map(Memory)
    }

    impl Deref for Memory {
        type Target = [u8];
        fn deref(&self) -> &[u8] {
            self.0.as_bytes()
        }
    }

    impl DerefMut for Memory {
        fn deref_mut(&mut self) -> &mut [u8] {
            self.0.as_mut_bytes()
        }
    }
}
