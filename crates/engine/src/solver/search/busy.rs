use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::key::Key;

/// The merged moves that some thread is answering, so that another takes a different one, as in
/// the ABDADA parallel search.
pub(in crate::solver) struct BusyMoves([AtomicU64; 1024]);

impl BusyMoves {
    pub fn new() -> Self {
        Self(std::array::from_fn(|_| AtomicU64::new(0)))
    }

    #[inline(always)]
    fn slot(&self, key: Key, group: u8) -> (&AtomicU64, u64) {
        let tag = key.check.wrapping_add(u64::from(group) * 33);
        (&self.0[tag as usize % self.0.len()], tag)
    }

    #[inline(always)]
    pub fn is_taken(&self, key: Key, group: u8) -> bool {
        let (slot, tag) = self.slot(key, group);
        slot.load(Relaxed) == tag
    }

    #[inline(always)]
    pub fn set(&self, key: Key, group: u8, taken: bool) {
        let (slot, tag) = self.slot(key, group);
        slot.store(if taken { tag } else { 0 }, Relaxed);
    }
}
