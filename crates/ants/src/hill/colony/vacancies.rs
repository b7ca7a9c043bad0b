//! Free cells or numbers, when too few are left to find one by trying.

/// A set of free slots that finds the k-th in logarithmic time, however few are left.
///
/// The answer depends on the set alone, not on its history, so it can be rebuilt at any time
/// without changing a run.
#[derive(Clone, Debug)]
pub(crate) struct Vacancies {
    words: Vec<u64>,
    /// A Fenwick tree over the words' bit counts, indexed from 1. Its size is a power of two.
    sums: Vec<u32>,
}

impl Vacancies {
    pub fn new(slots: usize, is_free: impl Fn(usize) -> bool) -> Self {
        let mut words = vec![0u64; slots.div_ceil(64)];
        (0..slots).for_each(|slot| words[slot / 64] |= u64::from(is_free(slot)) << (slot % 64));
        let mut sums = vec![0; words.len().next_power_of_two()];
        for at in 1..sums.len() {
            sums[at] += words.get(at - 1).map_or(0, |word| word.count_ones());
            let (parent, own) = (at + (at & at.wrapping_neg()), sums[at]);
            if let Some(sum) = sums.get_mut(parent) {
                *sum += own;
            }
        }
        Self { words, sums }
    }

    /// Turns a free slot into a taken one, or the reverse.
    pub fn flip(&mut self, slot: usize) {
        self.words[slot / 64] ^= 1 << (slot % 64);
        let change = if self.words[slot / 64] >> (slot % 64) & 1 == 1 { 1 } else { -1 };
        let mut at = slot / 64 + 1;
        while let Some(sum) = self.sums.get_mut(at) {
            *sum = sum.wrapping_add_signed(change);
            at += at & at.wrapping_neg();
        }
    }

    /// The free slot that has `rank` free slots before it.
    pub fn nth(&self, mut rank: u32) -> usize {
        let mut word = 0;
        for step in (0..self.sums.len().ilog2()).rev().map(|power| 1 << power) {
            let skip = self.sums[word + step] <= rank;
            rank -= u32::from(skip) * self.sums[word + step];
            word += usize::from(skip) * step;
        }
        let mut bits = self.words[word];
        (0..rank).for_each(|_| bits &= bits - 1);
        word * 64 + bits.trailing_zeros() as usize
    }
}

#[test]
fn finds_each_free_slot_in_order() {
    for slots in [1, 64, 65, 256, 1000] {
        let mut vacancies = Vacancies::new(slots, |slot| slot % 3 == 1);
        vacancies.flip(0);
        let free = (0..slots).filter(|slot| slot % 3 == 1 || *slot == 0);
        assert!((0..).zip(free).all(|(rank, slot)| vacancies.nth(rank) == slot));
    }
}
