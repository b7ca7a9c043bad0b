//! What each cell holds, and who.

use std::ops::DerefMut;

use virants_simd::prefetch;

use crate::Ant;
use crate::memory::prefer_huge_pages;

pub(crate) const FREE: u8 = 0;
pub(crate) const ANT: u8 = 1;
/// A big map cannot tell this from [`ANT`].
pub(crate) const BORDER: u8 = 2;
/// Only on a map that is not big.
pub(crate) const WALL: u8 = 4;

#[derive(Clone, Debug)]
pub(crate) struct Marks<Bytes = Vec<u8>, Tenants = Vec<u32>> {
    /// A byte for each cell is the quickest to read. A big map has a bit, to stay in the cache.
    bytes: Bytes,
    /// Who is on each cell. It is written on arrival and never cleared, so only the mark tells
    /// whether it is still true.
    tenants: Tenants,
    big: bool,
}

impl Marks {
    pub fn new(spots: usize, big: bool) -> Self {
        let bytes = vec![FREE; if big { spots.div_ceil(8) } else { spots }];
        Self { bytes, tenants: vec![0; spots], big }
    }

    /// Gets ready for a colony. One this dense touches most of the map's pages anyway.
    pub fn expect(&mut self, ants: usize) {
        if ants >= self.tenants.len() / 1024 {
            prefer_huge_pages(&mut self.tenants);
        }
    }

    /// The same marks for an inner loop, which knows at compile time whether they are big.
    #[inline(always)]
    pub fn view<const BIG: bool>(&mut self) -> Marks<&mut [u8], &mut [u32]> {
        debug_assert_eq!(BIG, self.big);
        Marks { bytes: &mut self.bytes, tenants: &mut self.tenants, big: BIG }
    }
}

/// Without the newer shift instructions, looking this up is quicker than computing it.
const BIT: [u8; 8] = [1, 2, 4, 8, 16, 32, 64, 128];

impl<Bytes: DerefMut<Target = [u8]>, Tenants: DerefMut<Target = [u32]>> Marks<Bytes, Tenants> {
    #[inline(always)]
    pub fn get(&self, spot: usize) -> u8 {
        if self.big { self.bytes[spot / 8] >> (spot % 8) & 1 } else { self.bytes[spot] }
    }

    /// Puts a mark on a free cell, or takes that mark off.
    #[inline(always)]
    pub fn flip(&mut self, spot: usize, mark: u8) {
        if self.big {
            self.bytes[spot / 8] ^= BIT[spot % 8];
        } else {
            self.bytes[spot] ^= mark;
        }
    }

    /// Puts an ant on a free cell.
    #[inline(always)]
    pub fn enter(&mut self, spot: usize, ant: Ant) {
        if self.big {
            self.flip(spot, ANT)
        } else {
            self.bytes[spot] = ANT
        }
        self.register(spot, ant);
    }

    /// Takes an ant off its cell.
    #[inline(always)]
    pub fn leave(&mut self, spot: usize) {
        if self.big { self.flip(spot, ANT) } else { self.bytes[spot] = FREE }
    }

    /// Notes who is on a cell that is marked as taken.
    #[inline(always)]
    pub fn register(&mut self, spot: usize, ant: Ant) {
        self.tenants[spot] = ant.0;
    }

    /// Who is on a cell inside the border.
    #[inline(always)]
    pub fn tenant(&self, spot: usize) -> Option<Ant> {
        (self.get(spot) == ANT).then(|| self.last_tenant(spot))
    }

    /// Who came to a spot last; if nobody has, the first ant.
    #[inline(always)]
    pub fn last_tenant(&self, spot: usize) -> Ant {
        Ant(self.tenants[spot])
    }

    /// Starts to fetch what a move to this spot of a big map will touch.
    #[inline(always)]
    pub fn prefetch(&self, spot: usize) {
        prefetch(&self.tenants, spot);
        prefetch(&self.bytes, spot / 8);
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

#[test]
fn each_cell_keeps_its_own_mark_on_small_and_big_maps() {
    for big in [false, true] {
        let mut marks = Marks::new(9, big);
        let (mut stream, mut truth) = (virants_jobs::Stream::new(1), [None; 9]);
        for ant in (0..500).map(Ant) {
            let spot = stream.below(9);
            truth[spot] = truth[spot].xor(Some(ant));
            match truth[spot] {
                Some(ant) => marks.enter(spot, ant),
                None => marks.leave(spot),
            }
            assert_eq!(std::array::from_fn(|spot| marks.tenant(spot)), truth);
        }
    }
}
