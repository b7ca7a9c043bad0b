//! Text pictures, which read the same with color and without.

mod grids;

use virants_virus::text::diagram;
pub use virants_virus::text::status;
use virants_virus::{Color, Game};

pub use self::grids::{ecosystem, hill};
use crate::palette::{self, Rgb};

/// Whether to use ANSI colors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    /// Characters only.
    Plain,
    /// 24-bit color.
    Colored,
}

impl Paint {
    /// Text on a background.
    pub fn on(self, back: Rgb, text: &str) -> String {
        let (Rgb(r, g, b), Rgb(fore_r, fore_g, fore_b)) = (back, back.contrast());
        match self {
            Self::Plain => text.to_owned(),
            Self::Colored => {
                format!("\x1b[48;2;{r};{g};{b};38;2;{fore_r};{fore_g};{fore_b}m{text}\x1b[0m")
            }
        }
    }

    /// A color's digit and name, on that color.
    pub fn color(self, color: Color) -> String {
        self.on(palette::healthy(color), &format!("{} {color}", color.digit()))
    }
}

/// The diagram of a position.
pub fn game(game: &Game, paint: Paint) -> String {
    diagram(game, &|cell, text| {
        let virus = game.owner(cell).map(|player| palette::VIRUSES[player]);
        let back = virus.or(game.board().color(cell).map(palette::healthy));
        paint.on(back.expect("a start always has an owner"), &text)
    })
}
