use std::io::{BufRead, Bytes};

use super::TextError;

/// The most that is read of a board file, or for one move on the protocol.
pub const MAX_BYTES: usize = 1 << 20;

/// A line of text, without its end.
#[derive(Debug)]
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    /// Bytes that are not UTF-8 become U+FFFD.
    pub text: String,
}

/// Splits [decoded](virants_base::decoded) text at LF, CRLF or CR. It never reads past the end of
/// a line, so it is safe on a pipe whose writer is waiting for an answer.
pub struct Lines<R> {
    bytes: Bytes<R>,
    after_return: bool,
    after_null: bool,
    bytes_read: usize,
    lines_read: usize,
}

impl<R: BufRead> Lines<R> {
    /// Starts at the beginning of a stream.
    pub fn new(text: R) -> Self {
        let bytes = text.bytes();
        Self { bytes, after_return: false, after_null: false, bytes_read: 0, lines_read: 0 }
    }

    /// Allows [`MAX_BYTES`] more from here.
    pub fn renew_limit(&mut self) {
        self.bytes_read = 0;
    }

    /// The next line, or `None` at the end of the input.
    pub fn next_line(&mut self) -> Result<Option<Line>, TextError> {
        let mut bytes = Vec::new();
        loop {
            let byte = self.byte()?;
            // UTF-16 with no mark is ASCII with a null beside each character. A run of nulls is
            // damage, and stays to be refused.
            let after_null = std::mem::replace(&mut self.after_null, byte == Some(0));
            if byte == Some(0) && !after_null {
                continue;
            }
            let after_return = std::mem::replace(&mut self.after_return, byte == Some(b'\r'));
            match byte {
                Some(b'\n') if after_return => {}
                None if bytes.is_empty() => return Ok(None),
                None | Some(b'\n' | b'\r') => break,
                Some(byte) => bytes.push(byte),
            }
        }
        self.lines_read += 1;
        // Files that were joined have a mark each.
        let text = String::from_utf8_lossy(&bytes).replace('\u{feff}', "");
        Ok(Some(Line { number: self.lines_read, text }))
    }

    fn byte(&mut self) -> Result<Option<u8>, TextError> {
        let byte = self.bytes.next().transpose()?;
        self.bytes_read += usize::from(byte.is_some());
        if self.bytes_read > MAX_BYTES { Err(TextError::TooLong) } else { Ok(byte) }
    }
}
