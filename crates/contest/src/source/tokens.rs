//! A source as words, strings and marks, without its comments and spaces.

/// Its text, and whether it stands at the very start of a line.
#[derive(Clone, Copy, Default)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub starts_line: bool,
}

/// The part of a name after its last dot, in lower case.
pub(super) fn ending(path: &str) -> String {
    path.rsplit_once('.').map_or("", |(_, ending)| ending).to_lowercase()
}

pub(super) fn is_pascal(path: &str) -> bool {
    ["pas", "pp", "dpr", "lpr", "inc"].contains(&&*ending(path))
}

/// A word may have dots in it, as `os.path` does.
pub(super) fn tokens<'a>(path: &str, text: &'a str) -> impl Iterator<Item = Token<'a>> + use<'a> {
    let is_pascal = is_pascal(path);
    let comments: &[[&str; 2]] = match &*ending(path) {
        _ if is_pascal => &[["//", "\n"], ["{", "}"], ["(*", "*)"]],
        "py" | "sh" | "toml" => &[["#", "\n"]],
        _ => &[["//", "\n"], ["/*", "*/"]],
    };
    let is_in_a_word = |letter: char| letter.is_alphanumeric() || "_$.".contains(letter);
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        while let Some([start, end]) = comments.iter().find(|[start, _]| rest.starts_with(start)) {
            rest = rest[start.len()..].split_once(end).map_or("", |(_, after)| after).trim_start();
        }
        let length = match rest.chars().next()? {
            '"' | '\'' => string_length(rest, !is_pascal),
            letter if is_in_a_word(letter) => {
                rest.find(|it| !is_in_a_word(it)).unwrap_or(rest.len())
            }
            mark => mark.len_utf8(),
        };
        let before = &text[..text.len() - rest.len()];
        let (token, after) = rest.split_at(length);
        rest = after;
        Some(Token { text: token, starts_line: before.is_empty() || before.ends_with('\n') })
    })
}

/// Each token, after the one before it.
pub(super) fn pairs<'a>(path: &str, text: &'a str) -> impl Iterator<Item = [&'a str; 2]> + use<'a> {
    tokens(path, text)
        .scan("", |last, token| Some([std::mem::replace(last, token.text), token.text]))
}

/// One that is not closed ends with its line.
fn string_length(text: &str, has_escapes: bool) -> usize {
    let bytes = text.as_bytes();
    let is_long = has_escapes && bytes.starts_with(&[bytes[0]; 3]);
    let quote = &bytes[..if is_long { 3 } else { 1 }];
    let mut at = quote.len();
    while at < bytes.len() && (is_long || bytes[at] != b'\n') {
        if bytes[at..].starts_with(quote) {
            return at + quote.len();
        }
        at += if has_escapes && bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}
