use rustc_hash::FxHashMap;

use crate::Ant;

const NOBODY: Ant = Ant(u32::MAX);

/// The last ant to draw each number.
#[derive(Clone, Debug, Default)]
pub(crate) struct Holders {
    /// The numbers below its length. It is used when a fair share of all numbers will be drawn.
    listed: Vec<Ant>,
    others: FxHashMap<u32, Ant>,
}

impl Holders {
    /// Makes room for more ants.
    pub fn reserve(&mut self, more: usize, max_id: u32) {
        if self.listed.is_empty() && max_id as usize / 4 < more {
            self.listed = vec![NOBODY; max_id as usize + 1];
            self.others.drain().for_each(|(id, ant)| self.listed[id as usize] = ant);
        } else if self.listed.is_empty() {
            self.others.reserve(more);
        }
    }

    #[inline]
    pub fn get(&self, id: u32) -> Option<Ant> {
        self.listed
            .get(id as usize)
            .or_else(|| self.others.get(&id))
            .copied()
            .filter(|&ant| ant != NOBODY)
    }

    #[inline]
    pub fn insert(&mut self, id: u32, ant: Ant) {
        match self.listed.get_mut(id as usize) {
            Some(holder) => *holder = ant,
            None => _ = self.others.insert(id, ant),
        }
    }
}
