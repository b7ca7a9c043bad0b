//! A changed proof, with its checksum mended, is refused or else is true.

use std::time::{Duration, Instant};

use virants_engine::{Aim, Bounds, Proof};
use virants_proof::{MAGIC, crc32};
use virants_virus::Random;

use crate::common::{Minimax, proved, resources, small_game};

/// Makes one to three changes after the version, and mends the checksum.
fn mutated(proof: &[u8], random: &mut Random) -> Vec<u8> {
    let mut body = proof[..proof.len() - 4].to_vec();
    let first = MAGIC.len() + 1;
    for _ in 0..1 + random.below(3) {
        let at = first + random.below(body.len() - first);
        match random.below(8) {
            0 => body.insert(at, random.below(256) as u8),
            1 if body.len() > first + 1 => drop(body.remove(at)),
            2 => body[at] = random.below(256) as u8,
            3 => body[at] = body[first + random.below(body.len() - first)],
            4 => body[at] = body[at].wrapping_add(1),
            5 => body[at] = body[at].wrapping_sub(1),
            _ => body[at] ^= 1 << random.below(8),
        }
    }
    body.extend(crc32(&body).to_le_bytes());
    body
}

/// Tries mutations of one proof. Returns how many passed.
fn try_mutations(seed: u64, count: usize) -> usize {
    let means = [resources(1), resources(1).outlining_everything()][seed as usize % 2];
    let original = proved(&small_game(seed), Aim::Margin, None, means);
    let (random, mut passed) = (&mut Random::new(seed), 0);
    for _ in 0..count {
        let Ok(proof) = Proof::verify(&mutated(original.bytes(), random)) else { continue };
        let (game, Bounds { low, high }) = (proof.game(), proof.bounds());
        let is_small = game.board().rows().max(game.board().cols()) <= 8 && game.plies_left() < 300;
        if is_small {
            let is_same = game == original.game();
            let value =
                if is_same { original.bounds().low } else { Minimax::default().value(game) };
            assert!(low <= value && value <= high, "seed {seed}: {:?}", proof.bytes());
            passed += 1;
        }
    }
    passed
}

#[test]
fn a_mutation_is_refused_or_true() {
    let passed: usize = (0..200).map(|seed| try_mutations(seed, 150)).sum();
    assert!((500..20_000).contains(&passed), "{passed} passed");
}

#[test]
#[ignore = "takes ten minutes"]
fn ten_minutes_of_mutations() {
    let start = Instant::now();
    let seeds = (1000..).take_while(|_| start.elapsed() < Duration::from_secs(600));
    let passed: Vec<usize> = seeds.map(|seed| try_mutations(seed, 2000)).collect();
    println!("{} mutations, of which {} passed", 2000 * passed.len(), passed.iter().sum::<usize>());
}

fn number(mut value: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 128 {
        bytes.push((value % 128 + 128) as u8);
        value /= 128;
    }
    [bytes, vec![value as u8]].concat()
}

/// On an all-green board the first player takes everything at once. The second claims it instead,
/// by a line whose phantoms add up to a need that 32 bits would wrap to below zero.
#[test]
fn a_need_cannot_wrap() {
    let mut cells = [2; 512];
    (cells[31], cells[480]) = (12, 6);
    // Each of these nodes is reached first by a pass, and then after the capture of all 510 cells.
    let (pump, pumps) = ([33, 1, 62, 1], (i32::MAX as usize - 1020) / 510);
    let healthy = (0..512).filter(|&cell| cells[cell] == 2);
    let all_touched = healthy.map(|cell| if cell == 32 || cell == 481 { 9 } else { 4 });
    let mut body = [
        MAGIC,
        &[1, 16, 32, 1, 0],
        &number(10_000),
        &cells,
        &[0, 0],
        // The first player claims nothing, and the second a lead of 510.
        &[0; 5],
        &[number(1022), vec![1], number(pumps + 4), vec![0, 1]].concat(),
        &[vec![29], number(pumps + 3), vec![2, 1]].concat(),
        &[vec![32, 1], number(510), all_touched.collect()].concat(),
        &pump.repeat(pumps),
        &[31, 1, 64, 0, 0],
    ]
    .concat();
    body.extend(crc32(&body).to_le_bytes());
    assert_eq!(Proof::verify(&body).unwrap_err().reason, "a line ends with too few cells");
}
