//! The worth of each move, and perfect games, against a plain minimax with passes.

use virants_engine::{
    Aim, Bounds, Engine, EngineError, GameResult, Limit, SolveOptions, perfect_game, solve_moves,
    unwatched,
};
use virants_virus::{Board, Color, Game, Random};

use crate::common::{Minimax, random_rules, resources, small_game, solved};

fn holds(Bounds { low, high }: Bounds, value: i32) -> bool {
    (low..=high).contains(&value)
}

#[test]
fn each_move_equals_minimax() {
    for seed in 0..1000 {
        let game = small_game(40_000 + seed);
        let mut minimax = Minimax::default();
        let values = Color::ALL.map(|color| minimax.after(&game, color));
        let mover = game.to_move();
        for (aim, limit, resources) in [
            (Aim::Margin, None, resources(1)),
            (Aim::Margin, None, resources(1).outlining_everything()),
            (Aim::Winner, None, resources(1)),
            (Aim::Margin, Some(Limit::Nodes(seed % 400)), resources(1)),
        ] {
            let options = SolveOptions { aim, limit, resources, proof: seed % 4 == 0 };
            let found = solve_moves(&game, options, &mut unwatched).unwrap();
            let all =
                found.after.into_iter().zip(values).chain([(found.bounds, minimax.value(&game))]);
            for (bounds, value) in all {
                assert!(holds(bounds, value), "seed {seed}");
                let is_reached = match aim {
                    Aim::Margin => bounds.low == bounds.high,
                    _ => bounds.result() != GameResult::Unknown,
                };
                assert!(is_reached || limit.is_some(), "seed {seed}");
            }
            assert!(mover.view(values[found.best.index()]) >= found.bounds.for_player(mover).0);
            assert_eq!(found.proofs.is_empty(), !options.proof);
            found.proofs.iter().for_each(|proof| proof.check().unwrap());
        }
    }
}

#[test]
fn a_perfect_game_loses_no_cell() {
    for seed in 0..1000 {
        let start = small_game(50_000 + seed);
        let means = [resources(1), resources(1).outlining_everything()][seed as usize % 2];
        let game = perfect_game(&start, None, means, &mut unwatched).unwrap();
        let mut minimax = Minimax::default();
        let first_ply = start.moves().len() as i64;
        assert_eq!(game.at(first_ply).unwrap(), start);
        for ply in first_ply..=game.moves().len() as i64 {
            let value = minimax.value(&game.at(ply).unwrap());
            assert_eq!(value, game.outcome().unwrap().lead(), "seed {seed}");
        }
    }
}

/// These boards are too big for minimax, and big enough for the colors to share their work.
#[test]
fn sharing_changes_no_value() {
    check_sharing(6, 9);
}

#[test]
#[ignore = "takes minutes"]
fn sharing_changes_no_value_on_bigger_boards() {
    check_sharing(7, 12);
}

fn check_sharing(fewest_rows: usize, binding_limit: usize) {
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let rows = fewest_rows + random.below(4);
        let cols = fewest_rows + 1 + random.below(4);
        let board = Board::random(seed, rows, cols).unwrap();
        let move_limit = [100, 100, binding_limit][random.below(3)];
        let game = Game::new(board, random_rules(random, move_limit));
        let means = resources(1 + seed % 2);
        let options = SolveOptions { aim: Aim::Margin, resources: means, ..Default::default() };
        let found = solve_moves(&game, options, &mut unwatched).unwrap();
        let apart = Color::ALL.map(|color| solved(&game.after(color), true, None, means).bounds);
        assert_eq!(found.after, apart, "seed {seed}");
        let perfect = perfect_game(&game, None, means, &mut unwatched).unwrap();
        assert_eq!(perfect.outcome().unwrap().lead(), found.bounds.low, "seed {seed}");
    }
}

#[test]
fn a_perfect_game_is_not_guessed_when_the_limit_runs_out() {
    let game = Game::new(Board::random(1, 16, 20).unwrap(), Default::default());
    let played = perfect_game(&game, Some(Limit::Nodes(1000)), resources(1), &mut unwatched);
    assert_eq!(played, Err(EngineError::LimitRanOut(0)));
}

#[test]
fn the_bounds_of_an_analysis_hold_the_truth_and_the_guess() {
    let mut exact = 0;
    for seed in 0..2000 {
        let game = small_game(60_000 + seed);
        let mut minimax = Minimax::default();
        let limit = Limit::Nodes([10, 200, 1 << 20][seed as usize % 3]);
        let analysis = Engine::new(limit, resources(1)).analyze(&game, &mut unwatched).unwrap();
        for color in Color::ALL {
            let bounds @ Bounds { low, high } = analysis.value_bounds[color.index()];
            assert!(holds(bounds, minimax.after(&game, color)), "seed {seed}");
            assert!((f64::from(low)..=high.into()).contains(&analysis.values[color.index()]));
        }
        if analysis.bounds.low == analysis.bounds.high
            && analysis.value_bounds[analysis.best.index()] == analysis.bounds
        {
            exact += 1;
        }
    }
    assert!(exact > 1000, "{exact}");
}
