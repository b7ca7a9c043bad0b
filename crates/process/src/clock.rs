//! The time that a program is charged for.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use virants_base::Error;

/// How often a thread shows that this process is awake.
const HEARTBEAT: Duration = Duration::from_millis(10);
/// Of a longer silence, only this much counts.
const LONGEST_SILENCE: Duration = Duration::from_millis(30);

/// Tells the time since it was made. Its clones share that time.
#[derive(Clone)]
pub enum Clock {
    /// It never stands still.
    Wall(Instant),
    /// It stands still while this process does, as after Ctrl-Z or on a sleeping laptop.
    Waking(Arc<Heart>),
}

/// A thread that reads the time, again and again.
pub struct Heart {
    reading: Arc<Mutex<Reading>>,
    /// The thread ends when its channel closes.
    beating: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

struct Reading {
    taken: Instant,
    time: Duration,
}

fn read(reading: &Mutex<Reading>) -> Duration {
    let reading = &mut *reading.lock().unwrap_or_else(PoisonError::into_inner);
    let now = Instant::now();
    reading.time += LONGEST_SILENCE.min(now - reading.taken);
    reading.taken = now;
    reading.time
}

impl Clock {
    /// One that needs no thread.
    pub fn wall() -> Self {
        Self::Wall(Instant::now())
    }

    /// One that leaves out pauses.
    pub fn waking() -> Result<Self, Error> {
        let reading = Arc::new(Mutex::new(Reading { taken: Instant::now(), time: Duration::ZERO }));
        let (alive, gone) = mpsc::channel();
        let shared = reading.clone();
        let beat = move || {
            while gone.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                read(&shared);
            }
        };
        let thread = std::thread::Builder::new().stack_size(64 << 10).spawn(beat);
        let thread = thread.map_err(Error::system("the referee could not start its clock"))?;
        Ok(Self::Waking(Arc::new(Heart { reading, beating: Some((alive, thread)) })))
    }

    /// The time so far.
    #[inline]
    pub fn now(&self) -> Duration {
        match self {
            Self::Wall(start) => start.elapsed(),
            Self::Waking(heart) => read(&heart.reading),
        }
    }
}

impl Drop for Heart {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.beating.take() {
            drop(alive);
            let _ = thread.join();
        }
    }
}
