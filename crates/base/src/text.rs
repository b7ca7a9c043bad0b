//! A stranger's text, made fit to read and to show.

use std::io::{BufRead, BufReader, Read};

/// Text as UTF-8, whatever its byte-order mark says it is. With no mark, the bytes stay as they are.
pub fn decoded(bytes: impl Read) -> impl BufRead {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    BufReader::new(decoder.utf8_passthru(true).strip_bom(true).build(bytes))
}

/// Whether a terminal or a page would act on this character: a control, a line's end, or a change
/// in the direction of writing.
pub fn is_obeyed(c: char) -> bool {
    let directs = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2066}'..='\u{2069}');
    c.is_control() || directs || matches!(c, '\u{2028}'..='\u{202e}')
}

/// The text with each such character spelled out.
pub fn printable(text: &str) -> String {
    let spell = |c: char| if is_obeyed(c) { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect()
}

/// The text, less its middle if it has more characters than `most`.
pub fn shortened(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    let head: String = text.chars().take(most / 2).collect();
    let tail_start = text.char_indices().nth_back(most / 2).map_or(0, |(at, c)| at + c.len_utf8());
    format!("{head}...{}", &text[tail_start..])
}

/// A user's text for an error message: quoted, escaped, on one line, and cut if long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// An error or a warning as it is shown: on one line, and short, whatever input it repeats.
pub fn message(text: &str) -> String {
    printable(&shortened(text, 600))
}

/// A name as it goes into a sentence or a table.
pub fn shown_name(name: &str) -> String {
    printable(&shortened(name, 100))
}
