//! Flooding the patches of all five colors at once, for the connected capture.

use super::lanes::Lanes;
use super::sides::Sides;

/// For each direction, the cells that a step from one of their own color reaches.
pub(super) struct Patches<V>([Sides<V>; 6]);

impl<V: Lanes> Patches<V> {
    #[inline(always)]
    pub fn new(colored: &[Sides<V>; 5]) -> Self {
        let mut links = [colored[0].emptied(); 6];
        for &cells in colored {
            for (links, stepped) in links.iter_mut().zip(cells.stepped()) {
                *links = *links | (stepped & cells);
            }
        }
        Self(links)
    }

    /// These cells, and all of `healthy` that is in a patch with one of them.
    #[inline(always)]
    pub fn spread(&self, mut cells: Sides<V>, healthy: Sides<V>) -> Sides<V> {
        loop {
            let mut next = cells.emptied();
            for (&links, stepped) in self.0.iter().zip(cells.stepped()) {
                next = next | (stepped & links);
            }
            next = (next & healthy) - cells;
            if !next.any() {
                return cells;
            }
            cells = cells | next;
        }
    }
}
