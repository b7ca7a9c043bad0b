//! A program's debug prints, passed on.

use std::io::{self, Write};

use virants_base::text::printable;

/// A longer line is shown in pieces.
const LONGEST_LINE: usize = 1 << 16;

/// Writes whole lines to standard error under a name, so that programs that run at once stay apart.
pub(crate) struct Echo {
    name: String,
    unfinished: Vec<u8>,
}

impl Echo {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), unfinished: Vec::new() }
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.unfinished.extend(bytes);
        let whole_lines = self.unfinished.iter().rposition(|&byte| byte == b'\n').map(|at| at + 1);
        let too_long = Some(self.unfinished.len()).filter(|&length| length > LONGEST_LINE);
        self.show(whole_lines.or(too_long).unwrap_or(0));
    }

    fn show(&mut self, length: usize) {
        let labeled = |line: &str| {
            let columns: Vec<String> = line.split('\t').map(printable).collect();
            format!("{} | {}\n", self.name, columns.join("\t"))
        };
        let text: String =
            String::from_utf8_lossy(&self.unfinished[..length]).lines().map(labeled).collect();
        self.unfinished.drain(..length);
        let _ = io::stderr().write_all(text.as_bytes());
    }
}

impl Drop for Echo {
    fn drop(&mut self) {
        self.show(self.unfinished.len());
    }
}
