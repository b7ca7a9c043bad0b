//! A draw, plainly: a cell, its partner and a chance.
//!
//! Each comes from its number alone, so a run is the same however it is cut. One word almost always
//! decides it: 32 bits for the cell, 3 for the direction, and the first 29 of the chance.

use virants_jobs::Stream;

use super::terrain::{Partners, Terrain};

/// The bits of a chance that come from a spare word.
pub(super) const FINE_BITS: u32 = 34;

/// Where the draws' random bits come from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dice {
    pub words: Stream,
    spares: Stream,
    pub first_map: Stream,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Draw {
    pub cell: usize,
    /// `None` if the direction leaves the map, or wraps to the cell itself.
    pub partner: Option<usize>,
    pub chance: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        let [words, spares, first_map] =
            [0, 1, 2].map(|place| Stream::new(Stream::new(seed).word_at(place)));
        Self { words, spares, first_map }
    }

    #[inline]
    pub fn draw(&self, terrain: &Terrain, number: u64) -> Draw {
        let word = self.words.word_at(number);
        let mut spares = Stream::new(self.spares.word_at(number));
        let area = terrain.area();
        let scaled = u64::from(word as u32) * area as u64;
        let is_fair = scaled as u32 >= unfair_words(terrain);
        let cell = if is_fair { (scaled >> 32) as usize } else { spares.below(area) };
        let partner = match terrain.partners {
            Partners::All => {
                let other = spares.below(area - 1);
                Some(other + usize::from(other >= cell)).filter(|_| area > 1)
            }
            _ => terrain.neighbor(cell, (word >> 32) as usize % terrain.directions()),
        };
        let chance = word >> 35 << FINE_BITS | spares.word() >> (64 - FINE_BITS);
        Draw { cell, partner, chance }
    }
}

/// How many 32-bit words are left over when they are shared out among the cells. By Lemire's
/// method, those are drawn again.
#[inline(always)]
pub(super) fn unfair_words(terrain: &Terrain) -> u32 {
    let area = terrain.area() as u32;
    area.wrapping_neg() % area
}
