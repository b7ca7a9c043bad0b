//! The project's colors.

use std::fmt;

use virants_ants::Figure;
use virants_virus::{ByPlayer, Color};

/// A color on a screen. It displays as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgb(pub u8, pub u8, pub u8);

/// Dark text and lines.
pub const INK: Rgb = Rgb(0x1b, 0x1b, 0x1f);
/// Light text and lines.
pub const WHITE: Rgb = Rgb(0xff, 0xff, 0xff);
/// The background, on which both black and white stand out.
pub const PAPER: Rgb = Rgb(0xcf, 0xd3, 0xda);
/// Between the two viruses.
pub const SHARED: Rgb = Rgb(0x98, 0x98, 0x9c);
/// The viruses are black and white, as in chess, so neither can be taken for one of the colors.
pub const VIRUSES: ByPlayer<Rgb> = ByPlayer([INK, WHITE]);

/// A wall.
pub const WALL: Rgb = Rgb(0x55, 0x58, 0x60);
/// A cell on which an ant has just lost.
pub const FIGHT: Rgb = Rgb(0xff, 0xc2, 0x8a);
/// For kinds and species. The first five are the [healthy] colors, the most distinct first.
pub const KINDS: [Rgb; 16] = [
    healthy(Color::Red),
    healthy(Color::Blue),
    healthy(Color::Yellow),
    healthy(Color::Green),
    healthy(Color::Lilac),
    Rgb(0x56, 0xb4, 0xe9),
    Rgb(0xe6, 0x9f, 0x00),
    Rgb(0x88, 0x22, 0x55),
    Rgb(0x99, 0x99, 0x33),
    Rgb(0xee, 0x66, 0xaa),
    Rgb(0x11, 0x55, 0x22),
    Rgb(0x99, 0xee, 0xcc),
    Rgb(0x77, 0x44, 0x11),
    Rgb(0x66, 0x44, 0xdd),
    INK,
    SHARED,
];

/// The color of a kind, by its number from 0.
pub fn kind(number: usize) -> Rgb {
    KINDS[number % KINDS.len()]
}

/// That of an ant's kind, or among plain ants, one that its number decides.
pub fn ant(ant: &Figure, has_kinds: bool) -> Rgb {
    if has_kinds { kind(ant.kind.index()) } else { healthy(Color::ALL[ant.id as usize % 5]) }
}

/// The color of what an ecosystem's cell holds, or for `None`, of a wall.
pub fn cell(value: Option<u8>) -> Rgb {
    match value {
        None => WALL,
        Some(0) => WHITE,
        Some(species) => kind(usize::from(species) - 1),
    }
}

/// The five colors, which stay apart under the three common color blindnesses.
pub const fn healthy(color: Color) -> Rgb {
    match color {
        Color::Red => Rgb(0xcc, 0x33, 0x11),
        Color::Green => Rgb(0x00, 0x9e, 0x73),
        Color::Blue => Rgb(0x00, 0x44, 0x88),
        Color::Yellow => Rgb(0xf0, 0xe4, 0x42),
        Color::Lilac => Rgb(0xc9, 0xa7, 0xf0),
    }
}

/// A shade from dark (0) to light (1), in 25 steps, that reads in order without color vision.
pub fn ramp(share: f64) -> Rgb {
    const STOPS: [[i32; 3]; 4] = [[40, 20, 80], [40, 100, 145], [70, 180, 130], [250, 235, 110]];
    let step = (share * 24.0).round().clamp(0.0, 24.0) as i32;
    let stop = (step / 8).min(2);
    let (from, to) = (STOPS[stop as usize], STOPS[stop as usize + 1]);
    let [red, green, blue] =
        [0, 1, 2].map(|at| (from[at] + (to[at] - from[at]) * (step - 8 * stop) / 8) as u8);
    Rgb(red, green, blue)
}

impl Rgb {
    pub(crate) fn bytes(self) -> [u8; 3] {
        [self.0, self.1, self.2]
    }

    /// The text color that reads best on this one.
    pub fn contrast(self) -> Self {
        let luma = 299 * u32::from(self.0) + 587 * u32::from(self.1) + 114 * u32::from(self.2);
        if luma > 140_000 { INK } else { WHITE }
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}
