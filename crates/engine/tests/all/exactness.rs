//! The solver, the engine and the review against a plain minimax with passes.

use std::time::Duration;

use crate::common::{
    Minimax, each_search, random_board, random_rules, resources, small_game, solved,
};
use virants_engine::{Aim, Analyst, Bounds, Engine, GameResult, Limit, ReviewLimit, unwatched};
use virants_virus::{Board, Capture, Color, Game, Layout, Player, Random, Rules};

fn floor(bounds: Bounds, player: Player) -> i32 {
    if player == Player::First { bounds.low } else { -bounds.high }
}

#[test]
fn the_solver_equals_minimax() {
    for seed in 0..3000 {
        let (game, mut minimax) = (small_game(seed), Minimax::default());
        let (value, mover) = (minimax.value(&game), game.to_move());
        let tiny = resources(1).with_bytes(64 << (seed % 4));
        for (margin, limit, resources) in [
            (true, None, resources(1)),
            (true, None, tiny),
            (false, None, tiny),
            (true, None, resources(1).outlining_everything()),
            (true, None, resources(1).with_bytes(1 << (13 + seed % 3)).outlining_everything()),
            (true, None, resources(1).two_sided_first()),
            (true, Some(Limit::Nodes(seed % 300)), resources(1)),
        ] {
            let solution = solved(&game, margin, limit, resources);
            let Bounds { low, high } = solution.bounds;
            assert!(low <= value && value <= high, "seed {seed}");
            assert!(
                limit.is_some() || solution.bounds.result() != GameResult::Unknown,
                "seed {seed}"
            );
            assert!(limit.is_some() || !margin || low == high, "seed {seed}");
            let achieved = mover.view(minimax.after(&game, solution.best.unwrap()));
            assert!(achieved >= floor(solution.bounds, mover), "seed {seed}");
        }
    }
}

/// These boards are too big for minimax, but big enough for merges, threads and a full table.
#[test]
fn turning_the_board_and_swapping_seats_negates_the_value() {
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let (rows, cols) = (5 + random.below(6), 5 + random.below(7));
        let (board, rules) = (Board::random(seed, rows, cols).unwrap(), random_rules(random, 100));
        let turned =
            |(row, col): (usize, usize)| board.digit((rows - 1 - row, cols - 1 - col)).into();
        let mut turned_rules = rules;
        if rows % 2 == 1 {
            turned_rules.layout =
                if rules.layout == Layout::OddR { Layout::EvenR } else { Layout::OddR };
        }
        let turned = Board::from_digits(rows, cols, turned).unwrap();
        let owner = |cell| Player::BOTH.into_iter().find(|&player| turned.start(player) == cell);
        let mirror =
            Game::from_owners(turned.clone(), turned_rules, owner, Player::Second).unwrap();

        let Bounds { low, high } =
            solved(&Game::new(board, rules), true, None, resources(1)).bounds;
        let crowded = resources(2).with_bytes(1 << 14);
        assert_eq!(solved(&mirror, true, None, crowded).bounds, Bounds { low: -high, high: -low });
    }
}

/// Minimax is too slow where joins are many, so there the depth-first search is the judge: the
/// first test holds it against minimax, and on boards this small it makes no outline.
#[test]
fn outlines_and_their_rival_prove_what_the_depth_first_search_does() {
    for seed in 0..400 {
        let random = &mut Random::new(seed);
        let (rows, cols) = (5 + random.below(4), 5 + random.below(5));
        let game = Game::new(random_board(random, rows, cols), random_rules(random, 100));
        let means = resources(1 + seed % 3);
        let plain = solved(&game, true, None, resources(1)).bounds;
        for forced in [means.outlining_everything(), means.two_sided_first()] {
            assert_eq!(solved(&game, true, None, forced).bounds, plain, "seed {seed}");
        }
    }
}

/// Both moves get no time, so all that the second one knows comes from pondering.
#[test]
fn pondering_proves_the_expected_reply_and_claims_nothing_of_the_others() {
    let (none, plenty) = (Limit::Time(Duration::ZERO), Limit::Time(Duration::from_secs(60)));
    for seed in 0..20 {
        let start = Game::new(Board::random(seed, 6, 7).unwrap(), Rules::default());
        let mut exact = 0;
        for reply in Color::ALL {
            let mut engine = Engine::new(none, resources(1));
            let waiting = start.after(engine.analyze(&start, &mut unwatched).unwrap().best);
            engine.limit = plenty;
            engine.ponder(&waiting, &mut unwatched).unwrap();
            engine.limit = none;
            let game = waiting.after(reply);
            let floor = engine.analyze(&game, &mut unwatched).unwrap().bounds.low;
            let truth = solved(&game, true, None, resources(1)).bounds.low;
            assert!(floor <= truth, "seed {seed}");
            exact += u32::from(floor == truth);
        }
        assert_eq!(exact, 1, "seed {seed}");
    }
}

#[test]
fn one_timed_engine_across_boards_and_rules_proves_only_the_truth() {
    let mut engine = Engine::new(Limit::Time(Duration::ZERO), resources(2).outlining_everything());
    let mut exact = 0;
    for seed in 0..800 {
        let (first, random) = (small_game(10_000 + seed), &mut Random::new(seed));
        // The same board and moves under other rules, so that the keys coincide.
        let limit = 1 + random.below(9);
        let again =
            Game::new(first.board().clone(), random_rules(random, limit)).with_moves(first.moves());
        for mut game in
            [Some(first), again.ok().filter(|game| game.healthy().len() < 18)].into_iter().flatten()
        {
            let mut minimax = Minimax::default();
            while !game.is_over() {
                engine.limit = Limit::Time(Duration::from_micros(1 << random.below(14)));
                let analysis = engine.analyze(&game, &mut unwatched).unwrap();
                let (Bounds { low, high }, mover) = (analysis.bounds, game.to_move());
                assert!((low..=high).contains(&minimax.value(&game)), "seed {seed}");
                let secured = floor(analysis.bounds, mover);
                if secured >= 0 || low == high {
                    assert!(
                        mover.view(minimax.after(&game, analysis.best)) >= secured,
                        "seed {seed}"
                    );
                }
                exact += u32::from(low == high);
                game.play([analysis.best, Color::ALL[random.below(5)]][random.below(2)]).unwrap();
            }
        }
    }
    assert!(exact > 500);
}

/// With no time at all after its proof, the engine has only the strategy that it kept. Limits from
/// 3 to 40 cover proofs that fit easily, that just fit, and that need the real game.
#[test]
fn a_kept_proof_delivers_its_lead_against_any_replies() {
    let mut proved = 0;
    for seed in 0..1050 {
        let random = &mut Random::new(seed);
        let (rows, cols, limit) = (3 + random.below(5), 4 + random.below(5), 3 + random.below(38));
        let start =
            Game::new(Board::random(seed, rows, cols).unwrap(), random_rules(random, limit));
        let means = each_search(resources(1))[seed as usize % 3];
        let mut engine = Engine::new(Limit::Time(Duration::from_millis(20)), means);
        let promised = engine.analyze(&start, &mut unwatched).unwrap().bounds.low;
        if promised < 0 {
            continue;
        }
        proved += 1;
        engine.limit = Limit::Time(Duration::ZERO);
        for stalling in 0..6 {
            let mut game = start.clone();
            while !game.is_over() {
                let pass = Color::ALL.into_iter().find(|color| game.gains()[color.index()] == 0);
                let reply = pass
                    .filter(|_| random.below(5) < stalling)
                    .unwrap_or(Color::ALL[random.below(5)]);
                let ours = game.to_move() == Player::First;
                let color =
                    if ours { engine.analyze(&game, &mut unwatched).unwrap().best } else { reply };
                game.play(color).unwrap();
            }
            assert!(game.outcome().unwrap().lead() >= promised, "seed {seed}");
        }
    }
    assert!(proved > 250);
}

#[test]
fn a_pass_is_played_only_when_it_is_better() {
    let rules = Rules::new(Default::default(), Layout::OddR, 3).unwrap();
    let game = Game::new("543230\n023353".parse().unwrap(), rules);
    let trap = game.with_moves(&Color::parse_moves("45333").unwrap()).unwrap();
    let mut passes = 0;
    for game in (0..1000).map(|seed| small_game(20_000 + seed)).chain([trap]) {
        let mut minimax = Minimax::default();
        let best = Engine::new(Limit::Nodes(1 << 20), resources(1))
            .analyze(&game, &mut unwatched)
            .unwrap()
            .best;
        assert_eq!(minimax.after(&game, best), minimax.value(&game));
        if game.gains()[best.index()] == 0 {
            passes += 1;
            for capture in Color::ALL.into_iter().filter(|color| game.gains()[color.index()] > 0) {
                assert_ne!(minimax.after(&game, capture), minimax.value(&game), "{game:?}");
            }
        }
    }
    assert!(passes > 0);
}

#[test]
fn a_review_equals_minimax() {
    for seed in 0..500 {
        let (small, random) = (small_game(30_000 + seed), &mut Random::new(seed));
        let owner = |cell| small.owner(cell);
        let start = Game::from_owners(small.board().clone(), small.rules(), owner, small.to_move())
            .unwrap();
        let mut game = start.clone();
        while game.moves().len() < 12 && game.play(Color::ALL[random.below(5)]).is_ok() {}
        let rows = Analyst::new(resources(1))
            .review(
                &game,
                0,
                Aim::Margin,
                ReviewLimit::EachMove(Limit::Nodes(1 << 24)),
                &mut unwatched,
                &mut |_| (),
            )
            .unwrap();
        assert_eq!(rows.len(), game.moves().len());
        let (mut position, mut minimax) = (start, Minimax::default());
        for row in rows {
            let value = minimax.value(&position);
            let lost = row.player.view(value - minimax.after(&position, row.played));
            assert_eq!(
                (row.proved, row.lead, row.lost),
                (true, value.into(), lost.into()),
                "seed {seed}"
            );
            assert_eq!(minimax.after(&position, row.best), value, "seed {seed}");
            let result = |lead| Bounds { low: lead, high: lead }.result();
            let results = [value, minimax.after(&position, row.played)].map(result);
            assert_eq!([row.before, row.after], results, "seed {seed}");
            position = position.after(row.played);
        }
    }
}

#[test]
fn a_plan_that_the_game_has_left_does_not_hold_the_retired_store() {
    let start = Game::new(Board::random(1, 6, 7).unwrap(), Rules::default());
    let mut engine = Engine::new(Limit::Time(Duration::MAX), resources(1));
    let best = engine.analyze(&start, &mut unwatched).unwrap().best;
    engine.retire_store(&start).unwrap();
    engine.limit = Limit::Time(Duration::ZERO);
    let other = Color::ALL[(best.index() + 1) % 5];
    for (first, kept) in [(best, true), (other, false)] {
        let game = start.clone().with_moves(&[first, Color::Red]).unwrap();
        engine.analyze(&game, &mut unwatched).unwrap();
        assert_eq!(engine.needs_retired_store(), kept);
    }
}

#[test]
fn an_exact_lead_that_does_not_fit_the_move_limit_still_leaves_the_winner() {
    let cases = [(0, (8, 10), 28, GameResult::Second), (12, (10, 12), 30, GameResult::First)];
    for (seed, (rows, cols), moves, winner) in cases {
        let rules = Rules::new(Capture::Adjacent, Layout::OddR, moves).unwrap();
        let game = Game::new(Board::random(seed, rows, cols).unwrap(), rules);
        let bounds = solved(&game, true, Some(Limit::Nodes(50_000)), resources(1)).bounds;
        assert_eq!(bounds.result(), winner, "seed {seed}");
    }
}
