//! The solver's proofs pass the checker, and playing by them delivers.

use rustc_hash::FxHashSet as HashSet;
use virants_engine::{
    Aim, Bounds, EngineError, Limit, ProofPlayer, Resources, SolveOptions, solve, unwatched,
};
use virants_virus::{Board, Color, Game, Player, Random, Rules};

use crate::common::{
    Minimax, each_search, proved, random_board, random_rules, resources, small_game,
};

#[test]
fn proofs_of_every_aim_pass_and_equal_minimax() {
    for seed in 0..1000 {
        let game = small_game(seed);
        let value = Minimax::default().value(&game);
        let plain = resources(1 + u64::from(seed % 8 == 0));
        for means in each_search(plain) {
            let bounds = |aim, limit| proved(&game, aim, limit, means).bounds();
            assert_eq!(bounds(Aim::Margin, None), Bounds { low: value, high: value }, "{seed}");

            let asked = value + (seed % 7) as i32 - 3;
            let Bounds { low, high } = bounds(Aim::AtLeast(asked), None);
            assert!(low <= value && value <= high, "seed {seed}");
            assert!(low >= asked || high < asked, "seed {seed}");
        }
        let cut_short = Some(Limit::Nodes(seed % 300));
        let Bounds { low, high } = proved(&game, Aim::Winner, cut_short, resources(1)).bounds();
        assert!(low <= value && value <= high, "seed {seed}");
    }
}

/// These are too big for minimax, but have many merges and joins, and limits that just bind.
fn middling_game(seed: u64) -> Game {
    let random = &mut Random::new(seed);
    let (rows, cols) = (4 + random.below(5), 5 + random.below(5));
    let limit = [3 + random.below(4), 14 + random.below(10), 100][random.below(3)];
    Game::new(random_board(random, rows, cols), random_rules(random, limit))
}

#[test]
fn proofs_with_joins_threads_and_a_crowded_table_pass() {
    for seed in 0..300 {
        let means = resources(1 + seed % 2).with_bytes(1 << (21 + seed % 3));
        let limit = Some(Limit::Nodes(20_000));
        proved(&middling_game(seed), Aim::Margin, limit, means.outlining_everything());
        proved(&middling_game(seed), Aim::Margin, limit, means.two_sided_first());
    }
}

/// On these boards, each side's sketches give up at first.
#[test]
fn sketches_that_contradict_each_other_are_corrected() {
    let limit = Some(Limit::Nodes(2_000_000));
    let bounds = |seed, aim| {
        let game = Game::new(Board::random(seed, 16, 20).unwrap(), Rules::default());
        proved(&game, aim, limit, Resources::default()).bounds()
    };
    assert_eq!(bounds(3, Aim::Margin), Bounds { low: 8, high: 8 });
    assert_eq!(bounds(106, Aim::Winner).low, 2);
}

#[test]
fn every_size_and_a_finished_game_have_proofs() {
    for (rows, cols) in (2..=16).flat_map(|rows| [2, 3, 17, 31, 32].map(|cols| (rows, cols))) {
        let random = &mut Random::new((rows * cols) as u64);
        let mut game = Game::new(random_board(random, rows, cols), random_rules(random, 10_000));
        proved(&game, Aim::Winner, Some(Limit::Nodes(2000)), resources(1));
        while game.play(Color::ALL[random.below(5)]).is_ok() {}
        let lead = game.outcome().unwrap().lead();
        let bounds = proved(&game, Aim::Winner, None, resources(1)).bounds();
        assert_eq!(bounds, Bounds { low: lead, high: lead });
    }
}

#[test]
fn a_proof_that_outgrows_its_memory_says_so() {
    let game = Game::new(Board::random(1, 16, 20).unwrap(), Rules::default());
    let resources = resources(1).with_bytes(1 << 16);
    let options = SolveOptions { aim: Aim::Margin, limit: None, resources, proof: true };
    let outcome = solve(&game, options, &mut unwatched);
    assert!(matches!(outcome, Err(EngineError::ProofOutgrewMemory(_))));
}

/// The lead that a player is left with after the worst of all lines. Colors that take nothing
/// may lead to different nodes, so no line is skipped.
fn worst_lead(game: &Game, side: &ProofPlayer, player: Player) -> i32 {
    if let Some(outcome) = game.outcome() {
        return player.view(outcome.lead());
    }
    let lead_after = |color| worst_lead(&game.after(color), side, player);
    match game.to_move() == player {
        true => lead_after(side.choose(game).unwrap()),
        false => Color::ALL.map(lead_after).into_iter().min().unwrap(),
    }
}

#[test]
fn a_proof_holds_its_bounds_against_every_line() {
    let mut limits = HashSet::default();
    for seed in 0..2250 {
        let game = small_game(40_000 + seed);
        // Each move that is left may multiply the lines by five.
        if game.plies_left() > 12 && game.healthy().len() > 8 {
            continue;
        }
        limits.insert(game.rules().move_limit());
        let aim = [Aim::Margin, Aim::Winner][seed as usize % 2];
        let means = each_search(resources(1))[seed as usize / 2 % 3];
        let proof = proved(&game, aim, None, means);
        let Bounds { low, high } = proof.bounds();
        for (player, floor) in Player::BOTH.into_iter().zip([low, -high]) {
            // With no floor to speak of it has no strategy, and the lines run to the limit.
            if aim == Aim::Margin || game.plies_left() <= 12 {
                let side = ProofPlayer::new(&proof, player).unwrap();
                assert!(worst_lead(&game, &side, player) >= floor, "seed {seed}");
            }
        }
    }
    assert!(limits.len() > 10);
}

#[test]
fn a_proof_with_joins_holds_its_bounds_against_random_lines() {
    for seed in 0..200 {
        let (start, random) = (middling_game(1000 + seed), &mut Random::new(seed));
        let limit = Some(Limit::Nodes(50_000));
        let proof = proved(&start, Aim::Margin, limit, resources(1).outlining_everything());
        let Bounds { low, high } = proof.bounds();
        for (player, floor) in Player::BOTH.into_iter().zip([low, -high]) {
            let side = ProofPlayer::new(&proof, player).unwrap();
            for greed in 0..12 {
                let mut game = start.clone();
                while !game.is_over() {
                    let gains = game.gains();
                    let largest = (0..5).max_by_key(|&index| gains[index]).unwrap();
                    let reply = if random.below(10) < greed { largest } else { random.below(5) };
                    let is_ours = game.to_move() == player;
                    let color =
                        if is_ours { side.choose(&game).unwrap() } else { Color::ALL[reply] };
                    game.play(color).unwrap();
                }
                assert!(player.view(game.outcome().unwrap().lead()) >= floor, "seed {seed}");
            }
        }
    }
}
