//! Cell sets in vector registers, and the choice of instructions at run time.
//!
//! Hot code is generic over a [`Simd`] token and entered through [`dispatch!`](crate::dispatch).
//! Target features reach only what is inlined there, so its helpers are `#[inline(always)]`, and
//! a recursive function or a new thread must enter again through [`Simd::vectorize`].

use std::ops::{BitAnd, BitOr, Sub};
use std::sync::LazyLock;

pub use fearless_simd::Simd;
use fearless_simd::prelude::*;
use fearless_simd::{Level, u32x16};

use crate::Cells;

/// The environment variable that caps the vector level.
pub const LEVEL_VARIABLE: &str = "VIRANTS_SIMD";

/// [`LEVEL_VARIABLE`] names no level.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{LEVEL_VARIABLE} is {0:?}, but must be avx512, avx2 or portable")]
pub struct LevelError(String);

const NAMES: [&str; 3] = ["avx512", "avx2", "portable"];

fn supported(name: &str) -> Option<Level> {
    match name {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        "avx512" => Level::new().as_avx512().map(Level::Avx512),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        "avx2" => Level::new().as_avx2().map(Level::Avx2),
        "portable" => Some(Level::baseline()),
        _ => None,
    }
}

fn cap() -> Result<usize, LevelError> {
    let value = std::env::var_os(LEVEL_VARIABLE).unwrap_or_default();
    let value = value.to_string_lossy();
    if value.is_empty() {
        return Ok(0);
    }
    let found = NAMES.iter().position(|name| name.eq_ignore_ascii_case(value.trim()));
    found.ok_or_else(|| LevelError(value.into_owned()))
}

static ACTIVE: LazyLock<(&str, Level)> = LazyLock::new(|| {
    let mut allowed = NAMES[cap().unwrap_or(0)..].iter();
    let best = allowed.find_map(|&name| Some((name, supported(name)?)));
    best.expect("every CPU has the portable level")
});

/// The name of the level in use. Programs call this first, to report a mistyped variable.
pub fn level_name() -> Result<&'static str, LevelError> {
    cap().map(|_| ACTIVE.0)
}

#[doc(hidden)]
#[inline]
pub fn level() -> Level {
    ACTIVE.1
}

#[doc(hidden)]
pub use fearless_simd::dispatch as dispatch_on;

/// Evaluates an expression with the best vector instructions: `dispatch!(simd => work(simd))`.
#[macro_export]
macro_rules! dispatch {
    ($simd:ident => $work:expr) => {
        $crate::vector::dispatch_on!($crate::vector::level(), $simd => $work)
    };
}

/// A set of cells in registers.
#[derive(Clone, Copy)]
pub struct Bits<S: Simd>(pub u32x16<S>);

impl<S: Simd> Bits<S> {
    /// No cell.
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self(u32x16::splat(simd, 0))
    }

    /// Loads a stored set.
    #[inline(always)]
    pub fn load(simd: S, cells: &Cells) -> Self {
        Self(u32x16::load_array_ref(simd, &cells.0))
    }

    /// The stored form.
    #[inline(always)]
    pub fn cells(self) -> Cells {
        Cells(self.0.to_array())
    }

    /// Whether there is a cell.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.simd_eq(0).any_false()
    }

    /// The number of cells in each row. Summing several before one reduction is cheaper than
    /// calling [`count`](Self::count) on each.
    #[inline(always)]
    pub fn row_counts(self) -> u32x16<S> {
        self.0.count_ones()
    }

    /// The number of cells.
    #[inline(always)]
    pub fn count(self) -> i32 {
        self.row_counts().reduce_sum() as i32
    }

    /// The cells next to these, where `shifted` holds the rows that sit half a cell to the right.
    /// The result may spill past the board's edge: callers mask it.
    #[inline(always)]
    pub fn around(self, shifted: Self) -> Self {
        let (right, left) = (self.0 << 1, self.0 >> 1);
        let span = self.0 | (right & shifted.0) | (left & !shifted.0);
        Self(left | right | span.shift_elements_left::<1>(0) | span.shift_elements_right::<1>(0))
    }
}

impl<S: Simd> BitAnd for Bits<S> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<S: Simd> BitOr for Bits<S> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<S: Simd> Sub for Bits<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
