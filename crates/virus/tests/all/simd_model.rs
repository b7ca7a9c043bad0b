//! The vector code against a cell-by-cell model of the rules.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use virants_virus::{
    Board, Capture, Cell, Color, Game, Layout, Player, Random, Rules, UNREACHABLE,
};

struct Model {
    board: Board,
    rules: Rules,
    owners: Vec<Vec<Option<usize>>>,
    ply: usize,
}

impl Model {
    fn neighbors(&self, (row, col): Cell) -> Vec<Cell> {
        let lean = if (row % 2 == 1) == (self.rules.layout == Layout::OddR) { 1 } else { -1 };
        let steps = [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, lean), (1, lean)];
        let inside = |&(down, right)| self.board.cell(row as i64 + down, col as i64 + right).ok();
        steps.iter().filter_map(inside).collect()
    }

    fn owner(&self, (row, col): Cell) -> Option<usize> {
        self.owners[row][col]
    }

    fn frontier(&self, player: usize) -> Vec<Cell> {
        let touches = |cell| self.neighbors(cell).iter().any(|&n| self.owner(n) == Some(player));
        self.board.cells().filter(|&cell| self.owner(cell).is_none() && touches(cell)).collect()
    }

    fn play(&mut self, color: Color) -> u16 {
        let (mover, mut gain) = (self.ply % 2, 0);
        self.ply += 1;
        loop {
            let mut layer = self.frontier(mover);
            layer.retain(|&cell| self.board.color(cell) == Some(color));
            layer.iter().for_each(|&(row, col)| self.owners[row][col] = Some(mover));
            gain += layer.len() as u16;
            if layer.is_empty() || self.rules.capture == Capture::Adjacent {
                return gain;
            }
        }
    }

    fn scores(&self) -> Option<[u16; 2]> {
        let count = |p| self.board.cells().filter(|&c| self.owner(c) == Some(p)).count() as u16;
        let (first, second, area) = (count(0), count(1), self.board.area() as u16);
        if self.frontier(0).is_empty() {
            Some([first, area - first])
        } else if self.frontier(1).is_empty() {
            Some([area - second, second])
        } else {
            (self.ply == 2 * usize::from(self.rules.move_limit())).then_some([first, second])
        }
    }

    fn distances(&self, player: usize) -> Vec<i16> {
        let index = |(row, col): Cell| row * self.board.cols() + col;
        let start = |cell| if self.owner(cell) == Some(player) { 0 } else { UNREACHABLE };
        let mut best: Vec<i16> = self.board.cells().map(start).collect();
        loop {
            let before = best.clone();
            for cell in self.board.cells().filter(|&cell| self.owner(cell).is_none()) {
                for near in self.neighbors(cell) {
                    let same_patch = self.rules.capture == Capture::Connected
                        && self.owner(near).is_none()
                        && self.board.color(near) == self.board.color(cell);
                    best[index(cell)] =
                        best[index(cell)].min(best[index(near)] + i16::from(!same_patch));
                }
            }
            if best == before {
                return best;
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn games_follow_the_model(
        rows in 2..=16usize,
        cols in 2..=32usize,
        capture in prop::sample::select(&[Capture::Adjacent, Capture::Connected]),
        layout in prop::sample::select(&[Layout::OddR, Layout::EvenR]),
        limit in 1..120i64,
        seed: u64,
    ) {
        let mut random = Random::new(seed);
        let mut digits: Vec<i64> = (0..rows * cols).map(|_| 1 + random.below(5) as i64).collect();
        let one = random.below(rows * cols);
        let other = (one + 1 + random.below(rows * cols - 1)) % (rows * cols);
        (digits[one], digits[other]) = (0, 0);
        let board = Board::from_digits(rows, cols, |(row, col)| digits[row * cols + col]).unwrap();
        let rules = Rules::new(capture, layout, limit).unwrap();

        let mut owners = vec![vec![None; cols]; rows];
        let mut starts = [one, other].map(|at| (at / cols, at % cols));
        starts.sort_by_key(|&(row, col)| (col, rows - row));
        (owners[starts[0].0][starts[0].1], owners[starts[1].0][starts[1].1]) = (Some(0), Some(1));
        let mut model = Model { board: board.clone(), rules, owners, ply: 0 };
        let mut game = Game::new(board.clone(), rules);

        while model.scores().is_none() {
            prop_assert!(!game.is_over());
            let (color, before) = (Color::ALL[random.below(5)], game.clone());
            prop_assert_eq!(game.gains()[color.index()], model.play(color));
            game.play(color).unwrap();
            prop_assert!(board.cells().all(|c| game.owner(c).map(Player::index) == model.owner(c)));
            if model.ply % 16 == 1 {
                prop_assert_eq!(&game.at(model.ply as i64 - 1).unwrap(), &before);
                for player in Player::BOTH {
                    let frontier: Vec<Cell> = game.frontier(player).iter().collect();
                    prop_assert_eq!(frontier, model.frontier(player.index()));
                    prop_assert_eq!(game.distances(player), model.distances(player.index()));
                }
            }
        }
        prop_assert_eq!(game.outcome().map(|outcome| outcome.scores.0), model.scores());
        prop_assert!(game.play(Color::Red).is_err());
    }
}
