//! The node counts of fixed searches. A refactor must not change them, and no vector level may. A
//! change that is meant to alter the search sets new counts here.

use virants_engine::{Engine, Limit, Resources, unwatched};
use virants_virus::{Board, Capture, Game, Layout, Rules};

use crate::common::{resources, solved};

fn games(rules: Rules, rows: usize, cols: usize) -> impl Iterator<Item = Game> {
    (0..4).map(move |seed| Game::new(Board::random(seed, rows, cols).unwrap(), rules))
}

fn exact_leads(games: impl Iterator<Item = Game>, resources: Resources) -> u64 {
    games.map(|game| solved(&game, true, None, resources).nodes).sum()
}

#[test]
fn winners_and_the_engines_opinions() {
    let counts = [
        (Capture::Adjacent, Layout::OddR, 100, 12, 14),
        (Capture::Adjacent, Layout::EvenR, 100, 5, 32),
        (Capture::Connected, Layout::OddR, 100, 16, 20),
        (Capture::Adjacent, Layout::OddR, 5, 8, 8),
    ]
    .map(|(capture, layout, limit, rows, cols)| {
        let nodes = |game: Game| {
            let mut engine = Engine::new(Limit::Nodes(5000), resources(1));
            let analysis = engine.analyze(&game, &mut unwatched).unwrap();
            let opinion = (analysis.values.iter().sum::<f64>() * 16.0).abs() as u64;
            solved(&game, false, None, resources(1)).nodes + analysis.nodes + opinion
        };
        games(Rules::new(capture, layout, limit).unwrap(), rows, cols).map(nodes).sum::<u64>()
    });
    assert_eq!(counts, [437397, 19515, 32569, 32274]);
}

#[test]
fn exact_leads_with_ample_memory_and_with_little() {
    let counts = [16 << 20, 1 << 20]
        .map(|bytes| exact_leads(games(Rules::default(), 12, 14), resources(1).with_bytes(bytes)));
    assert_eq!(counts, [911313, 1821647]);
}

#[test]
fn exact_leads_under_a_limit_that_binds() {
    let rules = Rules::new(Capture::Adjacent, Layout::OddR, 6).unwrap();
    assert_eq!(exact_leads(games(rules, 6, 7), resources(1)), 39740);
}

#[test]
fn exact_leads_of_patterns() {
    let blocks = |colors: usize| {
        let is_start = |cell| cell == (11, 0) || cell == (0, 13);
        let color = |(row, col): (usize, usize)| 1 + (row / 2 + col / 2) % colors;
        let digit = |cell| if is_start(cell) { 0 } else { color(cell) as i64 };
        Game::new(Board::from_digits(12, 14, digit).unwrap(), Rules::default())
    };
    assert_eq!(exact_leads([3, 4, 5].into_iter().map(blocks), resources(1)), 1964839);
}
