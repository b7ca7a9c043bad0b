//! Expected values that were computed outside the project.

use serde_json::{Value, from_value};
use virants_virus::{Board, Color, Game, Perft, Rules};

fn rows(text: &str) -> Vec<Value> {
    from_value(serde_json::from_str::<Value>(text).unwrap()["rows"].take()).unwrap()
}

fn game(row: &Value) -> Game {
    let [capture, layout] = ["capture", "layout"].map(|key| row[key].as_str().unwrap());
    let rules = Rules::new(capture.parse().unwrap(), layout.parse().unwrap(), 100).unwrap();
    Game::new(from_value(row["board"].clone()).unwrap(), rules)
}

#[test]
fn perft_counts() {
    for row in rows(include_str!("../../../../testdata/perft.json")) {
        let expected = Perft {
            leaves: row["leaves"].as_u64().unwrap(),
            leads: row["leads"].as_i64().unwrap(),
        };
        assert_eq!(game(&row).perft(row["depth"].as_u64().unwrap() as u16), expected, "{row}");
    }
}

#[test]
fn whole_games() {
    for row in rows(include_str!("../../../../testdata/games.json")) {
        let moves = Color::parse_moves(row["moves"].as_str().unwrap()).unwrap();
        let game = game(&row).with_moves(&moves).unwrap();
        assert_eq!(Value::from(game.counts().0), row["owned"]);
        assert_eq!(Value::from(game.outcome().unwrap().scores.0), row["scores"]);
    }
}

#[test]
fn a_seed_gives_the_same_board_in_every_release() {
    assert_eq!(
        Board::random(1, 3, 12).unwrap().lines(),
        ["541413531150", "121133542413", "041544343452"]
    );
}

#[test]
fn the_variable_caps_the_level() {
    let level = virants_simd::level_name().unwrap();
    match std::env::var("VIRANTS_SIMD").as_deref() {
        Ok("portable") => assert_eq!(level, "portable"),
        Ok("avx2") => assert_ne!(level, "avx512"),
        _ => assert!(["avx512", "avx2", "portable"].contains(&level)),
    }
}
