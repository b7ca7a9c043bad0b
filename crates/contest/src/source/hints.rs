//! What a source's own words tell of why it fails.

use super::java::Classes;
use super::tokens::{ending, is_pascal, pairs};

/// Names that only PascalABC.NET has, and phrases that only it allows.
const ABC_NAMES: [&str; 10] = [
    "println",
    "readinteger",
    "readlninteger",
    "readstring",
    "readlnstring",
    "readreal",
    "readarrinteger",
    "readlnchar",
    "foreach",
    "graphabc",
];
const ABC_PHRASES: [[&str; 2]; 3] = [["for", "var"], ["begin", "var"], ["#", "#"]];
/// How compilers speak of a character that they cannot read.
const BAD_CHARACTER: [&str; 7] = [
    "stray '\\",
    "stray ‘\\",
    "illegal character",
    "invalid character",
    "non-printable character",
    "valid UTF-8",
    "Unexpected character",
];

pub(super) fn uses_virants(path: &str, text: &str) -> bool {
    let is_ours = |name: &str| name.split('.').next() == Some("virants");
    pairs(path, text).any(|[word, next]| {
        let string =
            next.strip_prefix(['"', '\'']).map(|string| string.trim_end_matches(['"', '\'']));
        let program = string.and_then(|string| string.split(' ').next()?.rsplit('/').next());
        ["import", "from"].contains(&word) && is_ours(next)
            || program.is_some_and(|program| is_ours(program) || program == "virus-bot")
    }) || ending(path) == "sh" && text.contains("virus-bot")
}

pub(super) fn for_build(path: &str, text: &str, printed: &str) -> Option<&'static str> {
    let is_abc = |pair: [&str; 2]| {
        let pair = pair.map(str::to_lowercase);
        ABC_NAMES.contains(&&*pair[1]) || ABC_PHRASES.iter().any(|phrase| pair == *phrase)
    };
    let has_bad_character = BAD_CHARACTER.iter().any(|words| printed.contains(words));
    let is_for_old_java = printed.contains("enum, or record expected")
        || printed.contains("or enum expected")
        || printed.contains("preview feature");
    if is_pascal(path) && pairs(path, text).any(is_abc) {
        Some(
            "it seems to be PascalABC.NET, and only Free Pascal, Delphi and Turbo Pascal are built",
        )
    } else if has_bad_character && text.contains(char::REPLACEMENT_CHARACTER) {
        Some("its source is not UTF-8: save it as UTF-8")
    } else if ending(path) == "java" && is_for_old_java && Classes::of(path, text).is_compact {
        Some("a main outside any class needs Java 25, and this one is older")
    } else if ending(path) == "cs" && !pairs(path, text).any(|[word, _]| word == "using") {
        Some("Mono builds C# 7, which needs its `using` lines, and a class with a Main")
    } else {
        None
    }
}

pub(super) fn for_start(path: &str, text: &str) -> Option<&'static str> {
    let is_a_judges_file =
        |word: &str| ["input.txt", "output.txt"].contains(&word.trim_matches(['"', '\'']));
    let redirects = pairs(path, text).any(|[_, word]| word == "freopen" || is_a_judges_file(word));
    let hint =
        "it seems to talk through files, as with freopen, but must use standard input and output";
    (redirects && !text.contains("ONLINE_JUDGE")).then_some(hint)
}
