use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::Color;

/// The stream behind boards and playouts. It uses only raw words of a named generator, so a seed
/// means the same in every release.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The stream of a seed.
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// The next 64 bits.
    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number below `bound`, with a bias under `bound / 2^64`.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.word()) * bound as u128) >> 64) as usize
    }

    /// One of the colors in a nonempty mask, where bit 0 is red.
    #[inline(always)]
    pub fn color_among(&mut self, mask: u8) -> Color {
        const MEMBERS: [[Color; 5]; 32] = {
            let mut table = [[Color::Red; 5]; 32];
            let mut slot = 0usize;
            while slot < 32 * 5 {
                let (mask, color) = (slot / 5, slot % 5);
                let rank = (mask & ((1 << color) - 1)).count_ones();
                table[mask][rank as usize] = Color::ALL[color];
                slot += 1;
            }
            table
        };
        MEMBERS[usize::from(mask)][self.below(mask.count_ones() as usize)]
    }
}
