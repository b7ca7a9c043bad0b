//! From a number to its ant.

use rustc_hash::FxHashMap;

use crate::Ant;

/// The last ant to draw each number.
#[derive(Clone, Debug, Default)]
pub(crate) struct Holders {
    /// The numbers below its length. It is used when a fair share of all numbers will be drawn.
    listed: Vec<Ant>,
    /// A bit for each of those that has been drawn. It stays in the cache where the list cannot.
    drawn: Vec<u64>,
    others: FxHashMap<u32, Ant>,
}

impl Holders {
    /// Makes room for more ants.
    pub fn reserve(&mut self, more: usize, max_id: u32) {
        if self.listed.is_empty() && max_id as usize / 4 < more {
            self.listed = vec![Ant(0); max_id as usize + 1];
            self.drawn = vec![0; self.listed.len().div_ceil(64)];
            std::mem::take(&mut self.others).into_iter().for_each(|(id, ant)| self.insert(id, ant));
        } else if self.listed.is_empty() {
            self.others.reserve(more);
        }
    }

    #[inline]
    pub fn contains(&self, id: u32) -> bool {
        match self.drawn.get(id as usize / 64) {
            Some(bits) => bits >> (id % 64) & 1 == 1,
            None => self.others.contains_key(&id),
        }
    }

    #[inline]
    pub fn get(&self, id: u32) -> Option<Ant> {
        self.contains(id)
            .then(|| *self.listed.get(id as usize).unwrap_or_else(|| &self.others[&id]))
    }

    #[inline]
    pub fn insert(&mut self, id: u32, ant: Ant) {
        match self.listed.get_mut(id as usize) {
            Some(holder) => {
                *holder = ant;
                self.drawn[id as usize / 64] |= 1 << (id % 64);
            }
            None => _ = self.others.insert(id, ant),
        }
    }
}
