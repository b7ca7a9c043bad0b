//! Windows cannot wait on a pipe with a time limit, so input and output each have a thread. It ends
//! when the program's job does.

use std::io::{self, Read, Write};
use std::os::windows::io::AsRawHandle;
use std::process::ChildStderr;
use std::ptr::null_mut;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use windows_sys::Win32::System::Pipes::PeekNamedPipe;

use crate::os::reading::{ERRORS_PIECE, Ears, OUTPUT_PIECE};

const STACK_BYTES: usize = 1 << 17;
/// The longest wait for a thread to pass on what is known to be coming.
const DELIVERY: Duration = Duration::from_millis(200);
/// How often standard error is looked at during a wait.
const PEEK_EVERY: Duration = Duration::from_millis(2);

fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map(drop)
}

/// What is sent is written, without the sender's waiting. Dropping the sender closes the pipe.
pub(super) fn writer(mut pipe: impl Write + Send + 'static) -> io::Result<mpsc::Sender<Vec<u8>>> {
    let (sender, texts) = mpsc::channel::<Vec<u8>>();
    spawn(move || drop(texts.iter().try_for_each(|text| pipe.write_all(&text))))?;
    Ok(sender)
}

/// A program's two pipes to us. A flood waits in its pipe.
///
/// Standard error has no thread. So once a move has been read, all that the program wrote there
/// before it can be read too, and is not taken for a remark on the next move.
pub(super) struct Inbox {
    /// An empty piece is the end.
    output: mpsc::Receiver<Vec<u8>>,
    is_output_closed: bool,
    errors: ChildStderr,
}

impl Inbox {
    pub fn new(mut output: impl Read + Send + 'static, errors: ChildStderr) -> io::Result<Self> {
        let (sender, pieces) = mpsc::sync_channel(0);
        spawn(move || {
            let mut buffer = vec![0; OUTPUT_PIECE];
            loop {
                let count = output.read(&mut buffer).unwrap_or(0);
                if sender.send(buffer[..count].to_vec()).is_err() || count == 0 {
                    return;
                }
            }
        })?;
        Ok(Self { output: pieces, is_output_closed: false, errors })
    }

    pub fn is_output_closed(&self) -> bool {
        self.is_output_closed
    }

    /// Waits for something from either pipe. If output `is_due`, or its end, it waits a little longer.
    pub fn take(&mut self, patience: Duration, is_due: bool, ears: Ears) -> io::Result<bool> {
        let mut output = ears.output.filter(|_| !self.is_output_closed);
        let patience = if is_due && output.is_some() { patience.max(DELIVERY) } else { patience };
        let start = Instant::now();
        loop {
            let left = patience.saturating_sub(start.elapsed());
            let wait = if self.unread_errors() > 0 { Duration::ZERO } else { left.min(PEEK_EVERY) };
            let mut has_heard = false;
            if let Some(output) = &mut output {
                if let Ok(piece) = self.output.recv_timeout(wait) {
                    self.is_output_closed = piece.is_empty();
                    output.extend(piece);
                    has_heard = true;
                }
            } else {
                thread::sleep(wait);
            }
            let mut errors = vec![0; self.unread_errors().min(ERRORS_PIECE)];
            self.errors.read_exact(&mut errors)?;
            has_heard |= !errors.is_empty();
            ears.errors.extend(errors);
            if has_heard || left.is_zero() {
                return Ok(has_heard);
            }
        }
    }

    /// The bytes that can be read with no wait. A pipe that has ended has none.
    #[allow(unsafe_code)]
    fn unread_errors(&self) -> usize {
        let pipe = self.errors.as_raw_handle();
        let mut count = 0;
        // SAFETY: the handle is open, and the only pointer that is not null is to `count`.
        let is_open =
            unsafe { PeekNamedPipe(pipe, null_mut(), 0, null_mut(), &mut count, null_mut()) };
        if is_open == 0 { 0 } else { count as usize }
    }
}
