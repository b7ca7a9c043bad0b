use virants_simd::{dispatch_on, level};
use virants_virus::vector::{Bits, Simd};
use virants_virus::{Board, Capture, Cells, Game, Grid, Layout, Position, Random, Rules};

use crate::estimate::Estimator;

/// Cells scattered along a winding band, of which each side touches a few.
fn scattered(game: &Game, random: &mut Random) -> [Cells; 3] {
    let (mut sets, width) = ([Cells::NONE; 3], 8 + random.below(14));
    let mut starts = [random.below(20); 16];
    (1..16).for_each(|row| starts[row] = (starts[row - 1] + 29 + random.below(7)) % 32);
    for cell @ (row, col) in game.healthy().iter() {
        if (col + 32 - starts[row]) % 32 < width && random.below(10) > 2 {
            sets[0].insert(cell);
            sets[1..].iter_mut().filter(|_| random.below(16) == 0).for_each(|it| it.insert(cell));
        }
    }
    sets
}

/// How many moves it takes to reach all that a front can, and those cells.
fn plain_reach<S: Simd>(grid: &Grid<S>, mut front: Bits<S>, healthy: Bits<S>) -> (u16, Bits<S>) {
    let (mut moves, mut reach) = (0, Bits::none(healthy.0.simd));
    while front.any() {
        (moves, reach) = (moves + 1, reach | grid.within_a_move(front, healthy));
        front = grid.around(reach) & (healthy - reach);
    }
    (moves, reach)
}

/// Returns whether the position was rolled.
fn check<S: Simd>(simd: S, game: &Game, sets: &[Cells; 3]) -> bool {
    let [healthy, mine, theirs] = sets.each_ref().map(|cells| Bits::load(simd, cells));
    let (grid, position) = (game.grid(simd), Position { healthy, mine, theirs, lead: 0 });
    let mut estimator = Estimator::new(simd, grid);
    let settled = estimator.settle(&position);
    let open = settled.position;
    let reach = [mine, theirs].map(|front| plain_reach(&grid, front, healthy).1);
    assert_eq!(open.healthy.cells(), (reach[0] & reach[1]).cells());
    assert_eq!(open.lead, reach[0].count() - reach[1].count());
    assert_eq!(settled.cells(), open.healthy.count());
    for (mover, front, pockets) in
        [(true, mine, reach[0] - reach[1]), (false, theirs, reach[1] - reach[0])]
    {
        assert_eq!(settled.pockets(mover).cells(), pockets.cells());
        let (depth, fill) =
            (plain_reach(&grid, front & pockets, pockets).0, settled.moves_to_fill(mover));
        assert!(if depth <= 3 { fill >= 5 * depth } else { (depth..=5 * depth).contains(&fill) });
    }
    let merges: Vec<u8> = (1..32).collect();
    let leads = settled.leads(&merges);
    let (flat, rolled) = estimator.settle_flat(&position);
    assert_eq!(flat.leads(&merges), leads);
    rolled
}

#[test]
fn a_flood_equals_a_plain_one_rolled_or_not() {
    let mut rolled = 0;
    for seed in 0..4000 {
        let random = &mut Random::new(seed);
        let capture = if seed % 4 == 0 { Capture::Connected } else { Capture::Adjacent };
        let rules = Rules::new(capture, [Layout::OddR, Layout::EvenR][random.below(2)], 100);
        let board = Board::random(seed, 2 + random.below(15), 32 - random.below(5) * 3).unwrap();
        let game = Game::new(board, rules.unwrap());
        let sets = scattered(&game, random);
        for level in [level(), fearless_simd::Level::baseline()] {
            rolled += u32::from(dispatch_on!(level, simd => check(simd, &game, &sets)));
        }
    }
    assert!((2000..5000).contains(&rolled), "{rolled}");
}
