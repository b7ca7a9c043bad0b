//! What `contest.toml` and `entry.toml` share.

use serde::de::DeserializeOwned;

/// A contest's settings.
pub const FILE: &str = "contest.toml";

pub fn line_at(bytes: &[u8], offset: usize) -> usize {
    1 + bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// Reads TOML. An error gives its line.
pub fn parse_toml<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let text = std::str::from_utf8(bytes).map_err(|error| {
        let line = line_at(bytes, error.valid_up_to());
        format!("line {line}: this is not UTF-8: save the file as UTF-8")
    })?;
    toml::from_str(text).map_err(|error| {
        let line = line_at(bytes, error.span().map_or(0, |span| span.start));
        format!("line {line}: {}", error.message())
    })
}
