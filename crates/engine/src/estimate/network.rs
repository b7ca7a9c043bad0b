//! A small network in fixed point.
//!
//! Each phase of a game has its own. A position's counts go through a hidden layer to a context of 32 sums. Each move adds its own
//! counts to the context, and the rectified sums are weighed into a lead. The first two units of
//! each layer are not rectified, so a plain weighted count passes through whole.

use std::array::from_fn;
use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16, u32x16};
use virants_virus::Capture;

use super::features::POSITION_QUADS;
use crate::flood::Quad;

pub(super) const INPUTS: usize = 4 * POSITION_QUADS;
pub(super) const MOVE_INPUTS: usize = 4;
pub(super) const HIDDEN: usize = 32;
pub(super) const CONTEXT: usize = 32;
pub(super) const LINEAR_UNITS: usize = 2;
/// Weights have this many bits after the point; biases have 7, and units and leads 4.
pub(super) const WEIGHT_BITS: u32 = 11;

/// The weights from two inputs to 16 units, interleaved as the multiply-add instruction wants.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([i16; 32]);

/// The most open cells in each phase, from the last to the second.
const PHASE_ENDS: [i32; PHASES - 1] = [30, 70, 150];
pub(super) const PHASES: usize = 4;

#[inline(always)]
pub(super) fn phase(open_cells: i32) -> usize {
    PHASE_ENDS.iter().filter(|&&end| open_cells > end).count()
}

/// One capture's networks.
pub(super) type Networks = [Network; PHASES];

pub(super) struct Network {
    hidden: [[Block; HIDDEN / 16]; INPUTS / 2],
    hidden_bias: [i32; HIDDEN],
    context: [[Block; PARTS]; HIDDEN / 2],
    context_bias: [i32; CONTEXT],
    moves: [[Block; PARTS]; MOVE_INPUTS / 2],
    output: Block,
}

/// Where each layer begins in the list of weights. A layer lists, for each input, its weight to
/// each unit; a bias is one more input, which is always 1.
pub(super) mod layout {
    use super::{CONTEXT, HIDDEN, INPUTS, MOVE_INPUTS};
    pub const HIDDEN_BIAS: usize = INPUTS * HIDDEN;
    pub const TO_CONTEXT: usize = HIDDEN_BIAS + HIDDEN;
    pub const CONTEXT_BIAS: usize = TO_CONTEXT + HIDDEN * CONTEXT;
    pub const MOVES: usize = CONTEXT_BIAS + CONTEXT;
    pub const OUTPUT: usize = MOVES + MOVE_INPUTS * CONTEXT;
    pub const END: usize = OUTPUT + CONTEXT;
}

const PARTS: usize = CONTEXT / 16;

const FLOORS: [i32; HIDDEN] = {
    let (mut floors, mut unit) = ([0; HIDDEN], 0);
    while unit < LINEAR_UNITS {
        floors[unit] = i32::MIN;
        unit += 1;
    }
    floors
};

impl Network {
    /// The weights that `make weights` wrote.
    pub fn shipped(capture: Capture) -> &'static Networks {
        static ADJACENT: LazyLock<Networks> =
            LazyLock::new(|| Network::read(include_bytes!("adjacent.weights")));
        static CONNECTED: LazyLock<Networks> =
            LazyLock::new(|| Network::read(include_bytes!("connected.weights")));
        if capture == Capture::Adjacent { &ADJACENT } else { &CONNECTED }
    }

    /// Reads each phase's weights as little-endian 16-bit numbers, in the order of [`layout`].
    pub fn read(bytes: &[u8]) -> Networks {
        let each = 2 * layout::END;
        assert_eq!(bytes.len(), PHASES * each, "the weights are for another shape of network");
        from_fn(|phase| Self::new(&bytes[phase * each..]))
    }

    fn new(bytes: &[u8]) -> Self {
        let weight = |at: usize| i16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]);
        let block = |start: usize, units: usize, pair: usize| {
            Block(from_fn(|lane| weight(start + (2 * pair + lane % 2) * units + lane / 2)))
        };
        Self {
            hidden: from_fn(|pair| from_fn(|part| block(16 * part, HIDDEN, pair))),
            hidden_bias: from_fn(|unit| i32::from(weight(layout::HIDDEN_BIAS + unit)) << 4),
            context: from_fn(|pair| {
                from_fn(|part| block(layout::TO_CONTEXT + 16 * part, CONTEXT, pair))
            }),
            context_bias: from_fn(|unit| i32::from(weight(layout::CONTEXT_BIAS + unit)) << 8),
            moves: from_fn(|pair| from_fn(|part| block(layout::MOVES + 16 * part, CONTEXT, pair))),
            output: Block(from_fn(|unit| weight(layout::OUTPUT + unit))),
        }
    }

    /// The lead after each of up to 32 moves.
    pub(super) fn leads<S: Simd>(
        &self,
        simd: S,
        position: &[Quad; POSITION_QUADS],
        moves: &[Quad],
    ) -> [i32; 32] {
        simd.vectorize(
            #[inline(always)]
            || {
                let (context, mut leads) = (self.context(simd, position), [0; 32]);
                for (lead, &quad) in leads.iter_mut().zip(moves) {
                    *lead = self.lead(simd, context, quad);
                }
                leads
            },
        )
    }

    /// What all the moves of a position share.
    #[inline(always)]
    fn context<S: Simd>(&self, simd: S, quads: &[Quad; POSITION_QUADS]) -> [i32x16<S>; PARTS] {
        // Two sums for each vector of units, so that the additions do not wait for each other.
        let mut sums = [[i32x16::splat(simd, 0); 2]; HIDDEN / 16];
        for (&quad, blocks) in quads.iter().zip(self.hidden.as_chunks::<2>().0) {
            for (part, sums) in sums.iter_mut().enumerate() {
                sums[0] += weigh(simd, quad as u32, &blocks[0][part]);
                sums[1] += weigh(simd, (quad >> 32) as u32, &blocks[1][part]);
            }
        }
        let mut hidden = [i32x16::splat(simd, 0); HIDDEN / 16];
        for (part, units) in hidden.iter_mut().enumerate() {
            let lanes = 16 * part..16 * part + 16;
            let sum = sums[part][0]
                + sums[part][1]
                + i32x16::from_slice(simd, &self.hidden_bias[lanes.clone()]);
            *units = sum.max(i32x16::from_slice(simd, &FLOORS[lanes])) >> (WEIGHT_BITS - 4);
        }
        let mut context = [i32x16::splat(simd, 0); PARTS];
        for (part, sums) in context.iter_mut().enumerate() {
            *sums = i32x16::from_slice(simd, &self.context_bias[16 * part..][..16]);
        }
        for (&[low, high], blocks) in
            hidden.as_chunks().0.iter().zip(self.context.as_chunks::<16>().0)
        {
            let pairs = simd.saturating_narrow_i32x16(low, high).bitcast::<u32x16<S>>().to_array();
            for at in 0..16 {
                for part in 0..PARTS {
                    context[part] += weigh(simd, pairs[at], &blocks[at][part]);
                }
            }
        }
        // A move's counts are whole numbers, where the hidden values were sixteenths.
        for sums in &mut context {
            *sums >>= 4;
        }
        context
    }

    #[inline(always)]
    fn lead<S: Simd>(&self, simd: S, mut sums: [i32x16<S>; PARTS], quad: Quad) -> i32 {
        let pairs = [quad as u32, (quad >> 32) as u32];
        for (part, sum) in sums.iter_mut().enumerate() {
            for (&pair, blocks) in pairs.iter().zip(&self.moves) {
                *sum += weigh(simd, pair, &blocks[part]);
            }
            *sum =
                sum.max(i32x16::from_slice(simd, &FLOORS[16 * part..][..16])) >> (WEIGHT_BITS - 4);
        }
        let units = simd.saturating_narrow_i32x16(sums[0], sums[1]);
        let weights = i16x32::load_array_ref(simd, &self.output.0);
        simd.pairwise_dot_product_i16x32(units, weights).reduce_sum() >> WEIGHT_BITS
    }
}

/// What a pair of 16-bit inputs adds to 16 units.
#[inline(always)]
fn weigh<S: Simd>(simd: S, pair: u32, block: &Block) -> i32x16<S> {
    let inputs: i16x32<S> = u32x16::splat(simd, pair).bitcast();
    simd.pairwise_dot_product_i16x32(inputs, i16x32::load_array_ref(simd, &block.0))
}
