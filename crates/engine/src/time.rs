//! The time, on every platform.

use std::time::Duration;

/// Since some fixed moment.
#[cfg(not(target_family = "wasm"))]
pub fn now() -> Duration {
    use std::sync::LazyLock;
    use std::time::Instant;

    static FIRST_CALL: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST_CALL.elapsed()
}

/// Since some fixed moment. WebAssembly has no clock, so its host lends one.
#[cfg(target_family = "wasm")]
#[allow(unsafe_code)]
pub fn now() -> Duration {
    #[link(wasm_import_module = "host")]
    // SAFETY: it takes nothing, and any number is a valid result.
    unsafe extern "C" {
        safe fn milliseconds() -> f64;
    }
    Duration::from_secs_f64(milliseconds() / 1000.0)
}
