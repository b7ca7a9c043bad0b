//! Windows cannot poll a pipe, so each has a thread. It ends when the program's job does.

use std::io::{self, Read, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use crate::os::reading::{ERRORS_PIECE, Ears, OUTPUT_PIECE};

const STACK_BYTES: usize = 1 << 17;
/// The longest wait for a thread to pass on what is known to be coming.
const DELIVERY: Duration = Duration::from_millis(200);
const OUTPUT: usize = 0;
const ERRORS: usize = 1;

fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map(drop)
}

/// What is sent is written, without the sender's waiting. Dropping the sender closes the pipe.
pub(super) fn writer(mut pipe: impl Write + Send + 'static) -> io::Result<mpsc::Sender<Vec<u8>>> {
    let (sender, texts) = mpsc::channel::<Vec<u8>>();
    spawn(move || drop(texts.iter().try_for_each(|text| pipe.write_all(&text))))?;
    Ok(sender)
}

/// Holds one piece from each of a program's two pipes, so a flood waits in the pipe.
pub(super) struct Inbox {
    shared: Arc<Shared>,
    is_closed: [bool; 2],
}

#[derive(Default)]
struct Shared {
    slots: Mutex<Slots>,
    changed: Condvar,
}

#[derive(Default)]
struct Slots {
    /// An empty piece is the end of its pipe.
    pieces: [Option<Vec<u8>>; 2],
    is_abandoned: bool,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Slots> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fill(&self, slot: usize, mut pipe: impl Read, size: usize) {
        let mut buffer = vec![0; size];
        loop {
            let count = pipe.read(&mut buffer).unwrap_or(0);
            let is_full = |slots: &mut Slots| slots.pieces[slot].is_some() && !slots.is_abandoned;
            let slots = self.changed.wait_while(self.lock(), is_full);
            let mut slots = slots.unwrap_or_else(PoisonError::into_inner);
            slots.pieces[slot] = Some(buffer[..count].to_vec());
            self.changed.notify_all();
            if count == 0 || slots.is_abandoned {
                return;
            }
        }
    }
}

impl Inbox {
    pub fn new(
        output: impl Read + Send + 'static,
        errors: impl Read + Send + 'static,
    ) -> io::Result<Self> {
        let inbox = Self { shared: Arc::default(), is_closed: [false; 2] };
        let [one, other] = [inbox.shared.clone(), inbox.shared.clone()];
        spawn(move || one.fill(OUTPUT, output, OUTPUT_PIECE))?;
        spawn(move || other.fill(ERRORS, errors, ERRORS_PIECE))?;
        Ok(inbox)
    }

    pub fn is_output_closed(&self) -> bool {
        self.is_closed[OUTPUT]
    }

    /// Waits for a piece from either pipe, or if both are known to have one or to end, from both.
    pub fn take(&mut self, patience: Duration, is_due: bool, ears: Ears) -> bool {
        let mut ears = [ears.output, Some(ears.errors)];
        let wanted = [OUTPUT, ERRORS].map(|slot| ears[slot].is_some() && !self.is_closed[slot]);
        let is_due = is_due && wanted.contains(&true);
        let is_waiting = |slots: &mut Slots| {
            let mut awaited = slots.pieces.iter().zip(wanted).filter(|&(_, is_wanted)| is_wanted);
            let is_missing = |(piece, _): (&Option<Vec<u8>>, bool)| piece.is_none();
            if is_due { awaited.any(is_missing) } else { awaited.all(is_missing) }
        };
        let patience = if is_due { patience.max(DELIVERY) } else { patience };
        let waited =
            self.shared.changed.wait_timeout_while(self.shared.lock(), patience, is_waiting);
        let (mut slots, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let mut has_heard = false;
        for (slot, ear) in ears.iter_mut().enumerate() {
            if let Some(ear) = ear
                && let Some(piece) = slots.pieces[slot].take()
            {
                self.is_closed[slot] = piece.is_empty();
                ear.extend(piece);
                has_heard = true;
            }
        }
        self.shared.changed.notify_all();
        has_heard
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.shared.lock().is_abandoned = true;
        self.shared.changed.notify_all();
    }
}
