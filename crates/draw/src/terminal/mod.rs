//! Text pictures, which read the same with color and without.

mod grids;

use virants_virus::text::StatedRules;
use virants_virus::{Color, Game, Player};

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

/// The diagram: the board with staggered rows, a line with the score, and one with any unusual rules.
pub fn game(game: &Game, paint: Paint) -> String {
    let mut text = String::new();
    for row in 0..game.board().rows() {
        let mut line = String::from(if game.rules().layout.shifts(row) { " " } else { "" });
        for cell in (0..game.board().cols()).map(|col| (row, col)) {
            let (back, mark) = match (game.owner(cell), game.board().color(cell)) {
                (Some(player), _) => (palette::VIRUSES[player], player.mark()),
                (None, Some(color)) => (palette::healthy(color), char::from(b'0' + color.digit())),
                (None, None) => unreachable!("a start always has an owner"),
            };
            line += &paint.on(back, &format!("{mark} "));
        }
        text = text + line.trim_end() + "\n";
    }
    let [first, second] = game.outcome().map_or(game.counts(), |outcome| outcome.scores).0;
    let [x, o] = Player::BOTH.map(Player::mark);
    let rules = StatedRules::of(game).to_string();
    let rules = if rules.is_empty() { rules } else { rules + "\n" };
    format!("{text}{x} {first} : {second} {o}, {}\n{rules}", status(game))
}

/// Whose move it is, or how the game ended.
pub fn status(game: &Game) -> String {
    let side = |player: Player| format!("{} player", player.name());
    match game.outcome().map(|outcome| (outcome.winner(), outcome.ending.name())) {
        None => format!("{} to move", side(game.to_move())),
        Some((Some(winner), ending)) => format!("{} wins ({ending})", side(winner)),
        Some((None, ending)) => format!("a draw ({ending})"),
    }
}
