//! Simple native bots, from weakest to strongest. None of them looks at a clock.

use virants_virus::vector::Simd;
use virants_virus::{Color, Game, Grid, Opponent, Position, Random, dispatch};

/// A simple native bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// Any capturing color.
    Random,
    /// The color that takes the most cells now.
    Greedy,
    /// The most cells after four plies of best play.
    Counter,
    /// The color after which the most cells are nearer to it than to the opponent.
    Territory,
}

impl Builtin {
    /// All of them.
    pub const ALL: [Self; 4] = [Self::Random, Self::Greedy, Self::Counter, Self::Territory];

    /// The name that users give.
    pub fn name(self) -> &'static str {
        ["random", "greedy", "counter", "territory"][self as usize]
    }

    /// The bot of a name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|bot| bot.name() == name)
    }

    /// The move in a game that is not over.
    pub fn choose(self, game: &Game, random: &mut Random) -> Color {
        // On its own, the quickest bot keeps the board in registers that the others spill.
        if self == Self::Greedy {
            return dispatch!(simd => Self::Greedy.reply(&game.grid(simd), &game.position(simd), random));
        }
        dispatch!(simd => self.reply(&game.grid(simd), &game.position(simd), random))
    }
}

impl Opponent for Builtin {
    /// Ties go to the lowest color.
    #[inline(always)]
    fn reply<S: Simd>(self, grid: &Grid<S>, position: &Position<S>, random: &mut Random) -> Color {
        if self == Self::Random {
            return random.color_among(grid.colors_in(position.mine));
        }
        let mut best = i32::MIN;
        for color in Color::ALL {
            let taken = position.gain(grid, color);
            let gain = taken.count();
            let score = match self {
                Self::Random | Self::Greedy => 0,
                Self::Counter => -counted_lead(grid, &position.after(grid, taken), 3),
                Self::Territory => -position.after(grid, taken).territory_lead(grid, 64),
            };
            let rank = (score * 1024 + gain) * 8 + 7 - color as i32;
            best = best.max(if gain > 0 { rank } else { i32::MIN });
        }
        Color::ALL[(7 - (best & 7) as usize).min(4)]
    }
}

fn counted_lead<S: Simd>(grid: &Grid<S>, position: &Position<S>, depth: u32) -> i32 {
    position.mine.0.simd.vectorize(
        #[inline(always)]
        || {
            if position.is_blocked() {
                return position.blocked_lead();
            }
            let mut best = i32::MIN;
            for color in Color::ALL {
                let next = position.after(grid, position.gain(grid, color));
                best = best.max(if depth == 1 {
                    -next.lead
                } else {
                    -counted_lead(grid, &next, depth - 1)
                });
            }
            best
        },
    )
}
