//! The vector level, chosen once at run time.
//!
//! Hot code is generic over a [`Simd`] token and entered through [`dispatch!`].
//! Target features reach only what is inlined there, so its helpers are `#[inline(always)]`, and
//! a recursive function or a new thread must enter again through [`Simd::vectorize`].

use std::sync::LazyLock;

use fearless_simd::Level;
pub use fearless_simd::Simd;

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

/// Starts to load a place in a slice into the cache. The index may be anything.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch<T>(_values: &[T], _index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the instruction is in the platform's baseline, and ignores an invalid address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_values.as_ptr().wrapping_add(_index).cast());
    }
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
        $crate::dispatch_on!($crate::level(), $simd => $work)
    };
}
