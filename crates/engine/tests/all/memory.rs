//! With little memory a solve is slower, but not by much, and no less sure. With assertions, each
//! tidying of an outline also checks its graph's invariants.

use virants_engine::{Aim, EngineError, Proof, Resources, SolveOptions, solve, unwatched};
use virants_virus::{Board, Game, Rules};

use crate::common::resources;

fn game(seed: u64) -> Game {
    Game::new(Board::random(seed, 11, 13).unwrap(), Rules::default())
}

fn options(resources: Resources, proof: bool) -> SolveOptions {
    SolveOptions { aim: Aim::Margin, limit: None, resources, proof }
}

#[test]
fn an_outline_that_does_not_fit_is_proved_a_part_at_a_time() {
    let mut ample_nodes = 0;
    let mut tight_nodes = 0;
    for seed in 0..6 {
        let ample = solve(&game(seed), options(resources(1), false), &mut unwatched).unwrap();
        let lemmas = ample.statistics.peak_lemmas;
        for threads in [2, 1] {
            let quarter = resources(threads).with_bytes(lemmas * 200);
            let tight = solve(&game(seed), options(quarter, false), &mut unwatched).unwrap();
            assert_eq!(tight.bounds, ample.bounds);
            assert!(3 * tight.statistics.peak_lemmas < lemmas);
            tight_nodes += if threads == 1 { tight.nodes } else { 0 };
        }
        ample_nodes += ample.nodes;
    }
    assert!(tight_nodes < 3 * ample_nodes, "{tight_nodes} beside {ample_nodes}");
}

#[test]
fn a_proof_that_was_made_in_parts_is_sound() {
    let mut in_parts = 0;
    for seed in 0..6 {
        let ample = solve(&game(seed), options(resources(1), false), &mut unwatched).unwrap();
        let tight = options(resources(1).with_bytes(ample.statistics.peak_lemmas * 1400), true);
        let found = match solve(&game(seed), tight, &mut unwatched) {
            Err(EngineError::ProofOutgrewMemory(_)) => continue,
            found => found.unwrap(),
        };
        let proof = Proof::verify(found.proof.unwrap().bytes()).unwrap();
        assert_eq!(proof.bounds(), ample.bounds);
        in_parts += usize::from(found.statistics.peak_lemmas < ample.statistics.peak_lemmas);
    }
    assert!(in_parts >= 2);
}
