//! The search is the one that its signature says, on every vector level.

use crate::common::{resources, solved};
use virants_engine::{Engine, Limit, NODE_SIGNATURE, unwatched};
use virants_virus::{Board, Capture, Game, Layout, Rules};

#[test]
fn node_counts() {
    let counts = [
        (Capture::Adjacent, Layout::OddR, 100, 12, 14),
        (Capture::Adjacent, Layout::EvenR, 100, 5, 32),
        (Capture::Connected, Layout::OddR, 100, 16, 20),
        (Capture::Adjacent, Layout::OddR, 5, 8, 8),
    ]
    .map(|(capture, layout, limit, rows, cols)| {
        let rules = Rules::new(capture, layout, limit).unwrap();
        let games = (0..4).map(|seed| Game::new(Board::random(seed, rows, cols).unwrap(), rules));
        let nodes = |game: Game| {
            let mut engine = Engine::new(Limit::Nodes(5000), resources(1));
            let analysis = engine.analyze(&game, &mut unwatched).unwrap();
            let opinion = (analysis.values.iter().sum::<f64>() * 16.0).abs() as u64;
            solved(&game, false, None, resources(1)).nodes + analysis.nodes + opinion
        };
        games.map(nodes).sum::<u64>()
    });
    assert_eq!(counts, NODE_SIGNATURE);
}
