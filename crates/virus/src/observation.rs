//! A position as planes of zeros and ones, for learning agents.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use crate::state::State;
use crate::{Board, Cells, Game, Player, dispatch};

/// The planes of an observation: the healthy cells of each color, the viewer's cells, and the
/// opponent's.
pub const PLANES: usize = 7;

/// A bit for each cell, in reading order, with no gap between the rows.
type Packed = [u64; 8];

impl Game {
    /// The [`PLANES`] planes, each in reading order, as a player sees them.
    pub fn observation(&self, viewer: Player) -> Vec<u8> {
        let board = self.board();
        let mut planes = vec![0; PLANES * board.area()];
        dispatch!(simd => Observer::new(board).observe(simd, board, &self.state, viewer, &mut planes));
        planes
    }
}

/// A board's colors. Packing takes longer than writing does, so they are packed once for a game.
#[derive(Clone, Debug)]
pub(crate) struct Observer([Packed; 5]);

impl Observer {
    #[inline]
    pub fn new(board: &Board) -> Self {
        Self(board.colored().each_ref().map(|cells| packed(cells, board.cols())))
    }

    #[inline(always)]
    pub fn observe<S: Simd>(
        &self,
        simd: S,
        board: &Board,
        state: &State,
        viewer: Player,
        planes: &mut [u8],
    ) {
        match (board.rows(), board.cols()) {
            // With the contest's size as constants, all its shifts and loops are folded away.
            (16, 20) => self.write(simd, (16, 20), state, viewer, planes),
            size => self.write(simd, size, state, viewer, planes),
        }
    }

    #[inline(always)]
    fn write<S: Simd>(
        &self,
        simd: S,
        (rows, cols): (usize, usize),
        state: &State,
        viewer: Player,
        planes: &mut [u8],
    ) {
        let area = rows * cols;
        let healthy = packed(&state.healthy, cols);
        let first = packed(&state.first, cols);
        for plane in 0..PLANES {
            let bits = |word: usize| match plane {
                0..5 => self.0[plane][word] & healthy[word],
                _ if (plane == 5) == (viewer == Player::First) => first[word],
                _ => !(healthy[word] | first[word]),
            };
            let (blocks, rest) = planes[plane * area..][..area].as_chunks_mut();
            for (word, block) in (0..8).zip(&mut *blocks) {
                *block = spread(simd, bits(word));
            }
            if !rest.is_empty() {
                rest.copy_from_slice(&spread(simd, bits(blocks.len()))[..rest.len()]);
            }
        }
    }
}

#[inline(always)]
fn packed(cells: &Cells, cols: usize) -> Packed {
    let mut words = [0; 8];
    let mut word = 0;
    // Two rows at a time, which fit in a word.
    for (pair, &[upper, lower]) in cells.0.as_chunks().0.iter().enumerate() {
        let start = 2 * pair * cols;
        let bits = u128::from(u64::from(upper) | u64::from(lower) << cols) << (start % 64);
        word |= bits as u64;
        words[start / 64 % 8] = word;
        if start % 64 + 2 * cols >= 64 {
            word = (bits >> 64) as u64;
        }
    }
    if let Some(last) = words.get_mut(cells.0.len() * cols / 64) {
        *last = word;
    }
    words
}

/// A byte for each bit.
#[inline(always)]
fn spread<S: Simd>(simd: S, bits: u64) -> [u8; 64] {
    // SSE2 would make a mask one lane at a time. This product copies a byte into all eight.
    #[cfg(target_arch = "x86_64")]
    if simd.level().as_avx2().is_none() {
        const ONES: u64 = 0x0101_0101_0101_0101;
        let mut bytes = [0; 64];
        for (eight, byte) in bytes.as_chunks_mut().0.iter_mut().zip(bits.to_le_bytes()) {
            let diagonal = (u64::from(byte) * ONES) & 0x8040_2010_0804_0201;
            *eight = ((diagonal + 0x7f * ONES) >> 7 & ONES).to_le_bytes();
        }
        return bytes;
    }
    mask8x64::from_bitmask(simd, bits)
        .select(u8x64::splat(simd, 1), u8x64::splat(simd, 0))
        .to_array()
}
