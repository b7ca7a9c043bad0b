//! Thinking on the opponent's time.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use virants_engine::Engine;
use virants_virus::Game;

/// An engine at work on another thread. Dropping this stops it, and waits for it.
#[derive(Debug)]
pub(crate) struct Pondering {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Pondering {
    /// `game` has the opponent to move. If the system refuses a thread, the engine just waits.
    pub fn start(engine: Arc<Mutex<Engine>>, game: Game) -> Self {
        let stop = Arc::new(AtomicBool::new(false));
        let heard = stop.clone();
        let ponder = move || {
            let watcher = &mut |_| if heard.load(Relaxed) { Break(()) } else { Continue(()) };
            // Being stopped is the usual end, and any other error comes again with the move.
            let _ = engine.lock().map(|mut engine| engine.ponder(&game, watcher));
        };
        Self { stop, thread: std::thread::Builder::new().stack_size(8 << 20).spawn(ponder).ok() }
    }
}

impl Drop for Pondering {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
