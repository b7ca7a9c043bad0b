//! Playing from a proof.

use virants_virus::{Color, Game};

use super::strategy::{Library, Proof, Step};

/// A strategy that secures a lead for the player to move in one position.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// The lead, from that player's side.
    pub lead: i32,
    game: Game,
    step: Step,
    kind: Kind,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    /// From the search of the real game, to be followed to the letter.
    Literal,
    /// From the search without a limit, where any capture may replace a move that takes nothing.
    /// After the strategy the colors come in turn from `next_fill`, to fill the pockets; `spare`
    /// other moves may come between them.
    Certified { spare: u16, next_fill: usize },
}

impl Plan {
    pub(super) fn literal(game: &Game, lead: i32, proof: Proof) -> Self {
        Self { lead, game: game.clone(), step: proof.step, kind: Kind::Literal }
    }

    pub(super) fn certified(game: &Game, lead: i32, proof: Proof, spare: u16) -> Self {
        Self { kind: Kind::Certified { spare, next_fill: 0 }, ..Self::literal(game, lead, proof) }
    }

    /// The move that the plan requires, or `None` if any capture keeps it.
    pub fn required(&self) -> Option<Color> {
        let takes = |color: &Color| self.game.gains()[color.index()] > 0;
        match (self.step.as_play(), self.kind) {
            (play, Kind::Literal) => play.map(|(color, _)| color),
            (Some((color, _)), _) => Some(color).filter(takes),
            (None, Kind::Certified { spare: 0, next_fill }) => {
                Some(Color::ALL[next_fill % 5]).filter(takes)
            }
            (None, _) => None,
        }
    }

    /// `preferred` if that keeps the plan, or else a move that does.
    pub fn choose(&self, preferred: Color) -> Color {
        let gains = self.game.gains();
        let largest = Color::ALL.into_iter().max_by_key(|color| gains[color.index()]);
        let capture = largest.filter(|_| gains[preferred.index()] == 0).unwrap_or(preferred);
        self.required().unwrap_or(capture)
    }

    /// The same plan at a later turn of the same player, if the game got there by following it.
    pub(super) fn advanced(mut self, game: &Game, library: &Library) -> Option<Self> {
        let start = self.game.moves().len();
        (game.at(start as i64).ok()? == self.game && game.to_move() == self.game.to_move())
            .then_some(())?;
        for pair in game.moves()[start..].chunks_exact(2) {
            (self.choose(pair[0]) == pair[0]).then_some(())?;
            match (self.step.as_play(), &mut self.kind) {
                (Some((_, step)), _) => self.step = library.answer(step, pair[1]),
                (None, Kind::Certified { spare: 0, next_fill }) => *next_fill += 1,
                (None, Kind::Certified { spare, .. }) => *spare -= 1,
                (None, Kind::Literal) => {}
            }
            self.game = self.game.with_moves(pair).ok()?;
        }
        Some(self)
    }
}
