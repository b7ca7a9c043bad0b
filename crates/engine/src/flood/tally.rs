//! Counting the cells of four sets at once.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use fearless_simd::{u8x32, u8x64, u64x4};

/// Four counts of 16 bits each, the first in the low bits.
pub(crate) type Quad = u64;

/// The bits of four sets of `N` vectors each: those in the even 128-bit blocks, and in the odd.
#[inline(always)]
pub(super) fn tally<S: Simd, const N: usize>(sets: [[u64x8<S>; N]; 4]) -> [Quad; 2] {
    let [a, b, c, d] = sets;
    let lanes = match a[0].simd.level() {
        #[cfg(target_arch = "x86_64")]
        fearless_simd::Level::Avx2(avx2) => {
            pack([by_bytes(avx2, a), by_bytes(avx2, b), by_bytes(avx2, c), by_bytes(avx2, d)])
        }
        #[cfg(target_arch = "aarch64")]
        fearless_simd::Level::Neon(neon) => {
            pack([by_bytes(neon, a), by_bytes(neon, b), by_bytes(neon, c), by_bytes(neon, d)])
        }
        #[allow(unreachable_patterns, reason = "Arm may have no other level")]
        _ => {
            let (low, high) = pack([by_words(a), by_words(b), by_words(c), by_words(d)]).split();
            low + high
        }
    };
    let sums = (lanes + lanes.slide_within_blocks::<1>(lanes)).to_array();
    [sums[0], sums[2]]
}

#[inline(always)]
fn pack<S: Simd, V: SimdInt<S>>([a, b, c, d]: [V; 4]) -> V {
    a | b << 16 | c << 32 | d << 48
}

#[inline(always)]
fn by_words<S: Simd, const N: usize>(set: [u64x8<S>; N]) -> u64x8<S> {
    let mut counts = set[0].count_ones();
    for part in &set[1..] {
        counts += part.count_ones();
    }
    counts
}

/// AVX2 and NEON count the bits of each byte, and summing a word's bytes is the slow part. So that
/// comes last.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
fn by_bytes<S: Simd, const N: usize>(level: ByteLevel, set: [u64x8<S>; N]) -> u64x4<S> {
    let mut bytes = u8x32::splat(set[0].simd, 0);
    for part in set {
        let (low, high) = part.bitcast::<u8x64<S>>().count_ones().split();
        bytes += low + high;
    }
    u64x4::load_array(bytes.simd, sum_bytes(level, bytes.to_array()))
}

#[cfg(target_arch = "x86_64")]
type ByteLevel = fearless_simd::Avx2;

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn sum_bytes(avx2: Avx2, bytes: [u8; 32]) -> [u64; 4] {
        use std::arch::x86_64::{_mm256_sad_epu8, _mm256_setzero_si256};
        let bytes = u8x32::load_array(avx2, bytes).into();
        u64x4::simd_from(avx2, _mm256_sad_epu8(bytes, _mm256_setzero_si256())).to_array()
    }
);

#[cfg(target_arch = "aarch64")]
type ByteLevel = fearless_simd::Neon;

#[cfg(target_arch = "aarch64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn sum_bytes(neon: Neon, bytes: [u8; 32]) -> [u64; 4] {
        use std::arch::aarch64::{vpaddlq_u8, vpaddlq_u16, vpaddlq_u32};

        use fearless_simd::u64x2;
        let (low, high) = u8x32::load_array(neon, bytes).split();
        let low = u64x2::simd_from(neon, vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(low.into()))));
        let high = u64x2::simd_from(neon, vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(high.into()))));
        low.combine(high).to_array()
    }
);
