//! Flooding the patches of all five colors at once, for the connected capture.

use fearless_simd::prelude::*;
use virants_virus::vector::Bits;
use virants_virus::{Capture, Grid};

/// For each of eight directions, the cells that touch one of their own color there.
pub(crate) struct Patches<S: Simd>([Bits<S>; 8]);

/// These cells moved in each of the eight directions of a square grid. Six of them are neighbors.
#[inline(always)]
fn moved<S: Simd>(Bits(cells): Bits<S>) -> [Bits<S>; 8] {
    let (up, down) = (cells.shift_elements_left::<1>(0), cells.shift_elements_right::<1>(0));
    let (left, right) = (Bits(cells >> 1), Bits(cells << 1));
    [
        left,
        right,
        Bits(up),
        Bits(up << 1),
        Bits(up >> 1),
        Bits(down),
        Bits(down << 1),
        Bits(down >> 1),
    ]
}

impl<S: Simd> Patches<S> {
    #[inline(always)]
    pub fn new(simd: S, grid: &Grid<S>) -> Self {
        let mut links = [Bits::none(simd); 8];
        if grid.capture == Capture::Connected {
            // Cells three columns apart share no neighbor, so `around` tells which moves are real.
            for columns in [0x4924_9249u32, 0x9249_2492, 0x2492_4924] {
                for rows in 0..3 {
                    let lanes: [u32; 16] =
                        std::array::from_fn(|row| if row % 3 == rows { columns } else { 0 });
                    for colored in grid.colored {
                        let from =
                            Bits(colored.0 & fearless_simd::u32x16::from_slice(simd, &lanes));
                        let touched = grid.around(from) & colored;
                        for (links, moved) in links.iter_mut().zip(moved(from)) {
                            *links = *links | (moved & touched);
                        }
                    }
                }
            }
        }
        Self(links)
    }

    /// What [`Grid::within_a_move`] gives, in one flood where that takes five.
    #[inline(always)]
    pub fn within_a_move(&self, grid: &Grid<S>, mut cells: Bits<S>, healthy: Bits<S>) -> Bits<S> {
        if grid.capture == Capture::Adjacent {
            return cells;
        }
        loop {
            let mut next = Bits::none(cells.0.simd);
            for (links, moved) in self.0.iter().zip(moved(cells)) {
                next = next | (moved & *links);
            }
            next = (next & healthy) - cells;
            if !next.any() {
                return cells;
            }
            cells = cells | next;
        }
    }
}

#[test]
fn one_flood_equals_five() {
    use virants_virus::{Board, Cells, Game, Layout, Random, Rules, dispatch};
    for seed in 0..200 {
        let (random, layout) =
            (&mut Random::new(seed), [Layout::OddR, Layout::EvenR][seed as usize % 2]);
        let board = Board::random(seed, 16, 32 - random.below(3)).unwrap();
        let game = Game::new(board, Rules::new(Capture::Connected, layout, 100).unwrap());
        let (mut front, mut healthy) = (Cells::default(), Cells::default());
        for cell in game.healthy().iter() {
            let draw = random.below(10);
            (draw > 0).then(|| healthy.insert(cell));
            (draw == 1).then(|| front.insert(cell));
        }
        dispatch!(simd => {
            let (grid, front, healthy) = (game.grid(simd), Bits::load(simd, &front), Bits::load(simd, &healthy));
            let found = Patches::new(simd, &grid).within_a_move(&grid, front, healthy);
            assert_eq!(found.cells(), grid.within_a_move(front, healthy).cells());
        });
    }
}
