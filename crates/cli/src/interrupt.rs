use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use virants_base::Cancel;

static CAUGHT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

fn poll() -> ControlFlow<()> {
    if CAUGHT.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// Turns Ctrl-C and SIGTERM into a request to stop, so that the bots are ended first.
pub fn cancel() -> std::io::Result<Cancel<'static>> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, CAUGHT.clone())?;
    }
    Ok(Cancel::polling(&poll))
}
