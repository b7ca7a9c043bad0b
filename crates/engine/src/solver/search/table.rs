//! The transposition table that the threads share.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use crate::EngineError;
use crate::key::Key;
use crate::solver::memory::{Memory, reserve};

/// What a slot can hold. The topic of a key tells which kind it has.
pub(super) trait Packed: Default {
    fn pack(&self) -> [u64; 2];
    fn unpack(words: [u64; 2]) -> Self;
}

/// An entry behind a sequence lock, so that no thread can read half of another's write.
#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
struct Slot {
    /// From the top: the version (26 bits, odd during a write), the worth (6), the key's index (32).
    head: AtomicU64,
    check: AtomicU64,
    data: [AtomicU64; 2],
}

const VERSION: u64 = 1 << 38;

/// A cache line. A new entry replaces the less worthy of the two.
type Bucket = [Slot; 2];
const _: () = assert!(size_of::<Bucket>() == 64);

fn worth(head: u64) -> u64 {
    head >> 32 & 63
}

impl Slot {
    #[inline(always)]
    fn read<T: Packed>(&self, key: Key) -> Option<T> {
        let head = self.head.load(Acquire);
        if self.check.load(Relaxed) != key.check {
            return None;
        }
        let data = [self.data[0].load(Relaxed), self.data[1].load(Relaxed)];
        fence(Acquire);
        let whole = head & VERSION == 0 && self.head.load(Relaxed) == head;
        (whole && head as u32 == key.index).then(|| T::unpack(data))
    }

    /// Gives way if another thread is writing here: the table may forget anything.
    #[inline(always)]
    fn write(&self, key: Key, worth: u64, data: [u64; 2]) {
        let head = self.head.fetch_or(VERSION, Acquire);
        if head & VERSION == 0 {
            fence(Release);
            self.check.store(key.check, Relaxed);
            self.data[0].store(data[0], Relaxed);
            self.data[1].store(data[1], Relaxed);
            let version = (head & !(VERSION - 1)).wrapping_add(2 * VERSION);
            self.head.store(version | worth << 32 | u64::from(key.index), Release);
        }
    }
}

/// The table's memory. It starts small and grows in place, up to its cap.
#[derive(Debug)]
pub(in crate::solver) struct TranspositionTable {
    memory: Memory,
    buckets: usize,
}

/// The table while a search runs.
#[derive(Clone, Copy)]
pub(in crate::solver) struct TableView<'a>(&'a [Bucket]);

impl TranspositionTable {
    pub fn new(bytes: usize) -> Result<Self, EngineError> {
        let buckets = (bytes / size_of::<Bucket>()).clamp(1, u32::MAX as usize);
        Ok(Self { memory: reserve(buckets * size_of::<Bucket>())?, buckets: 1 })
    }

    pub fn view(&mut self) -> TableView<'_> {
        let used = &mut self.memory[..self.buckets * size_of::<Bucket>()];
        TableView(<[Bucket]>::mut_from_bytes(used).expect("it is aligned for words"))
    }

    /// Makes room for this many entries, if the cap allows. Nothing is lost but by collisions.
    pub fn grow(&mut self, entries: u64) {
        let old = self.buckets;
        let cap = self.memory.len() / size_of::<Bucket>();
        let wanted = (entries / 2).min(cap as u64) as usize;
        // Every entry moves, so a small step is not worth it unless it is the last.
        if wanted <= old || wanted < cap.min(2 * old) {
            return;
        }
        self.buckets = wanted;
        let table = self.view();
        // An entry never moves down, so going from the top never meets one that has moved.
        for bucket in table.0[..old].iter().rev() {
            let take = |word: &AtomicU64| {
                let value = word.load(Relaxed);
                word.store(0, Relaxed);
                value
            };
            let slots = bucket
                .each_ref()
                .map(|slot| [&slot.head, &slot.check, &slot.data[0], &slot.data[1]].map(take));
            for [head, check, first, second] in slots.into_iter().filter(|slot| slot[0] != 0) {
                let key = Key { index: head as u32, check };
                table.slot(key).0.write(key, worth(head), [first, second]);
            }
        }
    }
}

impl TableView<'_> {
    #[inline(always)]
    fn index(&self, key: Key) -> usize {
        ((u64::from(key.index) * self.0.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &Bucket {
        &self.0[self.index(key)]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: Key) {
        virants_simd::prefetch(self.0, self.index(key));
    }

    /// The slot for a key, and the worth of what it holds for that key.
    #[inline(always)]
    fn slot(&self, key: Key) -> (&Slot, u64) {
        let bucket = self.bucket(key);
        let worths = [worth(bucket[0].head.load(Relaxed)), worth(bucket[1].head.load(Relaxed))];
        match bucket.iter().position(|slot| slot.check.load(Relaxed) == key.check) {
            Some(at) => (&bucket[at], worths[at]),
            None => (&bucket[usize::from(worths[1] < worths[0])], 0),
        }
    }

    #[inline(always)]
    pub(super) fn get<T: Packed>(&self, key: Key) -> T {
        let [one, other] = self.bucket(key);
        one.read(key).or_else(|| other.read(key)).unwrap_or_default()
    }

    /// Changes an entry after `nodes` of work on it.
    #[inline(always)]
    pub(super) fn update<T: Packed>(&self, key: Key, nodes: u64, change: impl FnOnce(&mut T)) {
        let (slot, worth) = self.slot(key);
        let mut entry: T = slot.read(key).unwrap_or_default();
        change(&mut entry);
        slot.write(key, worth.max((2 * nodes + 2).ilog2().into()), entry.pack());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::strategy::{Groups, Handle, Strategy};

    type Entry = super::super::entry::TableEntry<Strategy>;

    #[test]
    fn racing_threads_never_read_a_torn_entry() {
        let mut table = TranspositionTable::new(64).unwrap();
        let entries = table.view();
        let key = |n: u16| Key { index: n.into(), check: u64::from(n) * 77 };
        let entry = |n: u16| {
            let finding = Strategy { handle: Handle(n.into()), moves: n, fill: n };
            Entry { met: n, finding, refuted: n, tried: n, cost: n.into(), answered: Groups(n) }
        };
        std::thread::scope(|scope| {
            for first in [1, 4] {
                scope.spawn(move || {
                    let mut hits = 0;
                    for turn in 0..2_000_000u32 {
                        let (mine, any) = (first + (turn % 3) as u16, 1 + (turn / 3 % 6) as u16);
                        entries.update(key(mine), 1, |slot| *slot = entry(mine));
                        let seen: Entry = entries.get(key(any));
                        assert!(seen == entry(any) || seen == Entry::default());
                        hits += u32::from(seen.met > 0);
                    }
                    assert!(hits > 0);
                });
            }
        });
    }
}
