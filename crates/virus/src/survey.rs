//! Questions about a game that do not change it.

use crate::vector::{Bits, Simd};
use crate::{Cell, Cells, Color, Game, Grid, Player, Position, Random, dispatch};

/// The distance to a cell that a player can never take.
pub const UNREACHABLE: i16 = 9999;

/// A count of the tree of capturing moves, for checking and timing the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Perft {
    /// The positions at the full depth, and the games that ended before it.
    pub leaves: u64,
    /// The first player's lead before any hand-over, summed over the leaves.
    pub leads: i64,
}

impl Game {
    /// The cells that a color would take for the player to move.
    pub fn capture(&self, color: Color) -> Cells {
        if self.is_over() {
            return Cells::NONE;
        }
        dispatch!(simd => self.position(simd).gain(&self.grid(simd), color).cells())
    }

    /// How many cells each color would take for the player to move.
    pub fn gains(&self) -> [u16; 5] {
        if self.is_over() {
            return [0; 5];
        }
        dispatch!(simd => self.position(simd).gains(&self.grid(simd)))
    }

    /// The cells next to one.
    pub fn neighbors(&self, cell: Cell) -> Cells {
        let near =
            dispatch!(simd => self.grid(simd).around(Bits::load(simd, &Cells::only(cell))).cells());
        near & (self.healthy() | self.owned(Player::First) | self.owned(Player::Second))
    }

    /// For each cell in reading order, the fewest moves in which `player` could take it if the
    /// opponent stood still: 0 for its own, and [`UNREACHABLE`] if never.
    pub fn distances(&self, player: Player) -> Vec<i16> {
        let mut distances = vec![UNREACHABLE; self.board().area()];
        let (mut layer, mut free) = (self.owned(player), self.healthy());
        let mut distance = 0;
        while !layer.is_empty() {
            layer
                .iter()
                .for_each(|(row, col)| distances[row * self.board().cols() + col] = distance);
            layer = dispatch!(simd => {
                let (grid, free) = (self.grid(simd), Bits::load(simd, &free));
                grid.within_a_move(grid.around(Bits::load(simd, &layer)) & free, free).cells()
            });
            free = free - layer;
            distance += 1;
        }
        distances
    }

    /// For each cell in reading order, its owner or else the nearer player; `None` on a tie.
    pub fn territory(&self) -> Vec<Option<Player>> {
        let [first, second] = Player::BOTH.map(|player| self.distances(player));
        let nearer = |(a, b): (i16, i16)| (a != b).then_some(Player::BOTH[usize::from(b < a)]);
        first.into_iter().zip(second).map(nearer).collect()
    }

    /// The first player's final lead after both sides play random capturing moves.
    pub fn playout(&self, random: &mut Random) -> i32 {
        let mut state = self.state.clone();
        dispatch!(simd => {
            let grid = self.grid(simd);
            while !state.is_over() {
                let color = random.color_among(grid.colors_in(state.position(simd).mine));
                state.play(simd, &grid, color);
            }
        });
        state.outcome(self.board().area()).expect("the game was played out").lead()
    }

    /// Counts the tree of capturing moves to a depth, or to the move limit.
    pub fn perft(&self, depth: u16) -> Perft {
        let depth = depth.min(self.plies_left());
        let mut count =
            dispatch!(simd => perft(simd, &self.grid(simd), &self.position(simd), depth));
        count.leads *= i64::from(self.to_move().view(1));
        count
    }
}

/// Leads are the mover's here.
fn perft<S: Simd>(simd: S, grid: &Grid<S>, position: &Position<S>, depth: u16) -> Perft {
    simd.vectorize(
        #[inline(always)]
        || {
            if depth == 0 || position.is_blocked() {
                return Perft { leaves: 1, leads: position.lead.into() };
            }
            let mut total = Perft::default();
            for color in Color::ALL {
                let taken = position.gain(grid, color);
                if taken.any() {
                    let next = position.after(grid, taken);
                    let below = match depth {
                        1 => Perft { leaves: 1, leads: next.lead.into() },
                        _ => perft(simd, grid, &next, depth - 1),
                    };
                    total.leaves += below.leaves;
                    total.leads -= below.leads;
                }
            }
            total
        },
    )
}
