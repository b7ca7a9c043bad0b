//! Boards on which the estimate is far off.

use virants_engine::{Aim, Engine, Limit, Resources, unwatched};
use virants_virus::{Color, Game};

use crate::common::{proved, vectors};

const PATTERNS: &str = include_str!("../../../../testdata/patterned.json");

fn check_results(is_chosen: impl Fn(u64) -> bool) {
    let mut checked = 0;
    for (game, row) in vectors(PATTERNS) {
        let baseline_nodes = row["baseline_nodes"].as_u64().unwrap();
        if is_chosen(baseline_nodes) {
            let limit = Some(Limit::Nodes(3 * baseline_nodes + 20_000));
            let bounds = proved(&game, Aim::Winner, limit, Resources::default()).bounds();
            assert_eq!(bounds.result().name(), row["result"], "{}", row["name"]);
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn quick_patterns_take_about_the_nodes_of_a_plain_search() {
    check_results(|nodes| nodes < 1_000_000);
}

#[test]
#[ignore = "takes half a minute"]
fn slow_patterns_do_too() {
    check_results(|nodes| nodes >= 1_000_000);
}

/// Only blue draws here, and the look ahead prefers red. No limit is enough to prove the draw.
#[test]
fn the_engine_leaves_a_move_that_its_unfinished_proof_has_refuted() {
    let is_columns = |(_, row): &(Game, serde_json::Value)| row["name"] == "columns 4132";
    let (start, _) = vectors(PATTERNS).into_iter().find(is_columns).unwrap();
    let game = start.with_moves(&Color::parse_moves("131").unwrap()).unwrap();
    for nodes in [800_000, 1_200_000] {
        let mut engine = Engine::new(Limit::Nodes(nodes), Resources::default());
        assert_eq!(engine.analyze(&game, &mut unwatched).unwrap().best, Color::Blue);
    }
}
