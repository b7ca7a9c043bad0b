use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use signal_hook::consts::{SIGINT, SIGTERM};
use virants_jobs::Cancel;

/// Turns Ctrl-C and SIGTERM into a request to stop, so that the bots are ended first.
pub fn cancel() -> std::io::Result<Cancel<'static>> {
    let caught = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, caught.clone())?;
    }
    Ok(Cancel::polling(move || {
        if caught.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }))
}
