use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A healthy cell's color, and so a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Color {
    Red,
    Green,
    Blue,
    Yellow,
    Lilac,
}

/// Something that names no color.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a color: use 1-5, or red, green, blue, yellow or lilac")]
pub struct ColorError(pub String);

impl Color {
    /// The colors, in the order of their digits.
    pub const ALL: [Self; 5] = [Self::Red, Self::Green, Self::Blue, Self::Yellow, Self::Lilac];

    /// The color of a digit from 1 to 5.
    #[inline]
    pub fn from_digit(digit: i64) -> Result<Self, ColorError> {
        match digit {
            1..=5 => Ok(Self::ALL[digit as usize - 1]),
            _ => Err(ColorError(digit.to_string())),
        }
    }

    /// 1 to 5, as in a board's text.
    #[inline]
    pub fn digit(self) -> u8 {
        self as u8 + 1
    }

    /// 0 to 4.
    #[inline(always)]
    pub fn index(self) -> usize {
        self as usize
    }

    /// The name, in lower case.
    pub fn name(self) -> &'static str {
        ["red", "green", "blue", "yellow", "lilac"][self.index()]
    }

    /// Reads moves written as digits, such as `1342` or `1, 3, 4, 2`.
    pub fn parse_moves(text: &str) -> Result<Vec<Self>, ColorError> {
        let digits = text.chars().filter(|&c| !c.is_whitespace() && c != ',');
        digits.map(|digit| digit.encode_utf8(&mut [0; 4]).parse()).collect()
    }

    /// Writes moves as digits.
    pub fn moves_text(moves: &[Self]) -> String {
        moves.iter().map(|color| char::from(b'0' + color.digit())).collect()
    }
}

impl FromStr for Color {
    type Err = ColorError;

    /// Reads a digit or a name.
    fn from_str(text: &str) -> Result<Self, ColorError> {
        let word = text.trim();
        let named = |color: &Self| {
            word.as_bytes() == [b'0' + color.digit()] || word.eq_ignore_ascii_case(color.name())
        };
        Self::ALL
            .into_iter()
            .find(named)
            .ok_or_else(|| ColorError(virants_base::text::quoted(text)))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}
