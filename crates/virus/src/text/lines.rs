use std::io::{BufRead, Bytes};

use super::TextError;

/// The most that is read of a board file, or for one move on the protocol.
pub const MAX_BYTES: usize = 1 << 20;

/// A line of text, without its end.
#[derive(Debug)]
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    /// Bytes of an unknown encoding become U+FFFD.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Bytes,
    Utf16Little,
    Utf16Big,
}

/// Splits UTF-8 or UTF-16 at LF, CRLF or CR. It never reads past the end of a line, so it is safe
/// on a pipe whose writer is waiting for an answer.
pub struct Lines<R> {
    bytes: Bytes<R>,
    encoding: Option<Encoding>,
    put_back: Option<u8>,
    after_return: bool,
    bytes_read: usize,
    lines_read: usize,
}

impl<R: BufRead> Lines<R> {
    /// Starts at the beginning of a stream.
    pub fn new(input: R) -> Self {
        Self {
            bytes: input.bytes(),
            encoding: None,
            put_back: None,
            after_return: false,
            bytes_read: 0,
            lines_read: 0,
        }
    }

    /// Allows [`MAX_BYTES`] more from here.
    pub fn renew_limit(&mut self) {
        self.bytes_read = 0;
    }

    /// The next line, or `None` at the end of the input.
    pub fn next_line(&mut self) -> Result<Option<Line>, TextError> {
        let mut units = Vec::new();
        loop {
            let unit = self.unit()?;
            let after_return = std::mem::replace(&mut self.after_return, unit == Some(0x0d));
            match unit {
                Some(0x0a) if after_return => {}
                None if units.is_empty() => return Ok(None),
                None | Some(0x0a | 0x0d) => break,
                Some(unit) => units.push(unit),
            }
        }
        self.lines_read += 1;
        let text = match self.encoding {
            Some(Encoding::Bytes) => decode(units.iter().map(|&unit| unit as u8).collect()),
            _ => String::from_utf16_lossy(&units),
        };
        Ok(Some(Line { number: self.lines_read, text: text.replace('\u{feff}', "") }))
    }

    fn byte(&mut self) -> Result<Option<u8>, TextError> {
        if let Some(byte) = self.put_back.take() {
            return Ok(Some(byte));
        }
        let byte = self.bytes.next().transpose()?;
        self.bytes_read += usize::from(byte.is_some());
        if self.bytes_read > MAX_BYTES { Err(TextError::TooLong) } else { Ok(byte) }
    }

    fn unit(&mut self) -> Result<Option<u16>, TextError> {
        let Some(first) = self.byte()? else { return Ok(None) };
        if self.encoding == Some(Encoding::Bytes) {
            return Ok(Some(first.into()));
        }
        let second = self.byte()?;
        // Without a mark, UTF-16 shows in the high byte of a Latin (0) or Cyrillic (4) letter.
        let encoding = *self.encoding.get_or_insert(match (first, second) {
            (0xff, Some(0xfe)) | (_, Some(0 | 4)) => Encoding::Utf16Little,
            (0xfe, Some(0xff)) | (0 | 4, Some(_)) => Encoding::Utf16Big,
            _ => Encoding::Bytes,
        });
        Ok(Some(match encoding {
            Encoding::Utf16Little => u16::from_le_bytes([first, second.unwrap_or(0)]),
            Encoding::Utf16Big => u16::from_be_bytes([first, second.unwrap_or(0)]),
            Encoding::Bytes => {
                self.put_back = second;
                first.into()
            }
        }))
    }
}

/// UTF-8, or else a one-byte code page. Those agree on ASCII and on the no-break space.
fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let known = |byte: u8| byte.is_ascii() || byte == 0xa0;
        error.as_bytes().iter().map(|&b| if known(b) { b.into() } else { '\u{fffd}' }).collect()
    })
}
