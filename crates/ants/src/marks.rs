//! What each cell holds, and who.

use std::ops::DerefMut;

use crate::Ant;
use crate::memory::{prefer_huge_pages, prefetch};

pub(crate) const FREE: u8 = 0;
pub(crate) const ANT: u8 = 1;
pub(crate) const BORDER: u8 = 2;

/// From this many cells, a map no longer fits in a core's own cache.
const BIG_MAP: usize = 1 << 18;

#[derive(Clone, Debug)]
pub(crate) struct Marks<Bytes = Vec<u8>, Tenants = Vec<u32>> {
    /// A byte for each cell is the quickest to read. On a big map, four cells share one.
    bytes: Bytes,
    /// Who is on each cell. It is written on arrival and never cleared, so only the mark tells
    /// whether it is still true.
    tenants: Tenants,
    big: bool,
}

impl Marks {
    pub fn new(spots: usize) -> Self {
        let big = spots >= BIG_MAP;
        let bytes = vec![FREE; if big { spots.div_ceil(4) } else { spots }];
        Self { bytes, tenants: vec![0; spots], big }
    }

    pub fn is_big(&self) -> bool {
        self.big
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

impl<Bytes: DerefMut<Target = [u8]>, Tenants: DerefMut<Target = [u32]>> Marks<Bytes, Tenants> {
    #[inline(always)]
    pub fn get(&self, spot: usize) -> u8 {
        if self.big { self.bytes[spot / 4] >> (2 * (spot % 4)) & 3 } else { self.bytes[spot] }
    }

    #[inline(always)]
    pub fn set(&mut self, spot: usize, mark: u8) {
        if self.big {
            let (byte, shift) = (&mut self.bytes[spot / 4], 2 * (spot % 4));
            *byte = *byte & !(3 << shift) | mark << shift;
        } else {
            self.bytes[spot] = mark;
        }
    }

    /// Puts an ant on a free cell.
    #[inline(always)]
    pub fn enter(&mut self, spot: usize, ant: Ant) {
        self.set(spot, ANT);
        self.tenants[spot] = ant.0;
    }

    #[inline(always)]
    pub fn tenant(&self, spot: usize) -> Option<Ant> {
        (self.get(spot) == ANT).then(|| Ant(self.tenants[spot]))
    }

    /// Starts to fetch what a move to this spot of a big map will touch.
    #[inline(always)]
    pub fn prefetch(&self, spot: usize, stride: usize) {
        prefetch(&self.tenants, spot);
        for row in [spot.wrapping_sub(stride), spot, spot.wrapping_add(stride)] {
            prefetch(&self.bytes, row / 4);
        }
    }
}

#[test]
fn each_cell_keeps_its_own_mark_on_small_and_big_maps() {
    for spots in [9, BIG_MAP] {
        let mut marks = Marks::new(spots);
        let (mut stream, mut truth) = (virants_jobs::Stream::new(1), [None; 9]);
        for ant in (0..500).map(Ant) {
            let spot = stream.below(9);
            truth[spot] = truth[spot].xor(Some(ant));
            match truth[spot] {
                Some(ant) => marks.enter(spot, ant),
                None => marks.set(spot, FREE),
            }
            assert_eq!(std::array::from_fn(|spot| marks.tenant(spot)), truth);
        }
    }
}
