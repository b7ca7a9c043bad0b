use rustc_hash::FxHashMap as HashMap;

use serde_json::{Value, from_value};
use virants_engine::{Aim, Limit, Proof, Resources, Solution, SolveOptions, solve, unwatched};
use virants_virus::{Board, Capture, Cells, Color, Game, Layout, Player, Random, Rules};

/// The first player's final lead under perfect play, by trying every color in the real game.
/// One value serves one board, of at most 8 x 8, under one set of rules.
#[derive(Default)]
pub struct Minimax(HashMap<(u64, u64, u16), i32>);

fn packed(cells: Cells) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|row| cells.0[row] as u8))
}

impl Minimax {
    pub fn value(&mut self, game: &Game) -> i32 {
        if let Some(outcome) = game.outcome() {
            return outcome.lead();
        }
        assert!(game.board().rows().max(game.board().cols()) <= 8);
        let key = (packed(game.healthy()), packed(game.owned(Player::First)), game.plies_left());
        if let Some(&value) = self.0.get(&key) {
            return value;
        }
        let mover = game.to_move();
        let best = Color::ALL.map(|color| mover.view(self.after(game, color))).into_iter().max();
        *self.0.entry(key).or_insert(mover.view(best.unwrap()))
    }

    pub fn after(&mut self, game: &Game, color: Color) -> i32 {
        self.value(&game.after(color))
    }
}

pub fn random_rules(random: &mut Random, move_limit: usize) -> Rules {
    let capture = [Capture::Adjacent, Capture::Connected][random.below(2)];
    let layout = [Layout::OddR, Layout::EvenR][random.below(2)];
    Rules::new(capture, layout, move_limit as i64).unwrap()
}

/// A board with the starts anywhere.
pub fn random_board(random: &mut Random, rows: usize, cols: usize) -> Board {
    let mut digits: Vec<i64> = (0..rows * cols).map(|_| 1 + random.below(5) as i64).collect();
    let one = random.below(rows * cols);
    (digits[one], digits[(one + 1 + random.below(rows * cols - 1)) % (rows * cols)]) = (0, 0);
    Board::from_digits(rows, cols, |(row, col)| digits[row * cols + col]).unwrap()
}

/// An unfinished game small enough for [`Minimax`], under any rules, with a limit that often binds.
pub fn small_game(seed: u64) -> Game {
    let random = &mut Random::new(seed);
    loop {
        let (rows, cols) = (2 + random.below(4), 2 + random.below(5));
        let limit = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24][random.below(12)];
        let mut game = Game::new(random_board(random, rows, cols), random_rules(random, limit));
        let most_healthy = 6 + random.below(12);
        while game.healthy().len() > most_healthy && game.play(Color::ALL[random.below(5)]).is_ok()
        {
        }
        if !game.is_over() {
            return game;
        }
    }
}

pub fn resources(threads: u64) -> Resources {
    Resources::new(threads, 64).unwrap()
}

/// Resources with which a small game goes to the depth-first search, to outlines, and to their rival.
pub fn each_search(plain: Resources) -> [Resources; 3] {
    [plain, plain.outlining_everything(), plain.two_sided_first()]
}

pub fn solved(game: &Game, margin: bool, limit: Option<Limit>, resources: Resources) -> Solution {
    let aim = Aim::for_margin(margin);
    solve(game, SolveOptions { aim, limit, resources, proof: false }, &mut unwatched).unwrap()
}

/// The solver's proof, once the checker has passed it as one of this game and of its bounds.
pub fn proved(game: &Game, aim: Aim, limit: Option<Limit>, resources: Resources) -> Proof {
    let options = SolveOptions { aim, limit, resources, proof: true };
    let solution = solve(game, options, &mut unwatched).unwrap();
    let proof = Proof::verify(solution.proof.unwrap().bytes());
    let proof = proof.unwrap_or_else(|error| panic!("{error}, for {options:?} in {game:?}"));
    assert_eq!((proof.game(), proof.bounds()), (game, solution.bounds));
    proof
}

/// The rows of a file of expected values, each with its game.
pub fn vectors(text: &str) -> Vec<(Game, Value)> {
    let rows: Vec<Value> =
        from_value(serde_json::from_str::<Value>(text).unwrap()["rows"].take()).unwrap();
    let with_game = |row: Value| {
        let text = |key: &str, default| row[key].as_str().unwrap_or(default);
        let (capture, layout) =
            (text("capture", "adjacent").parse(), text("layout", "odd-r").parse());
        let rules = Rules::new(
            capture.unwrap(),
            layout.unwrap(),
            row["move_limit"].as_i64().unwrap_or(100),
        );
        let game = Game::new(from_value(row["board"].clone()).unwrap(), rules.unwrap());
        (game.with_moves(&Color::parse_moves(text("moves", "")).unwrap()).unwrap(), row)
    };
    rows.into_iter().map(with_game).collect()
}
