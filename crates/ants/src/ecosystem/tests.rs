//! The accelerator against the plain stepper.

use virants_jobs::Stream;

use super::batch::{BATCH, Table};
use super::draw::{Dice, FINE_BITS, unfair_words};
use super::events::CERTAIN;
use super::{Ecosystem, GivenRates, GivenSpecies, Habitat, Laws, Partners, Rate, Terrain};
use crate::Walls;

/// Tells whether the accelerator applied.
fn assert_both_agree(terrain: Terrain, laws: Laws, seed: u64, draws: u64) -> bool {
    let mut plain = Ecosystem::new(terrain, laws, seed).unwrap();
    let mut quick = plain.clone();
    (0..draws).for_each(|_| plain.draw_plainly());
    quick.draw_until(draws / 3);
    quick.draw_until(draws);
    assert!(quick == plain, "{:?}", plain.laws());
    Table::new(&plain.events, plain.terrain(), plain.laws().species.count()).is_some()
}

fn random_terrain(stream: &mut Stream, longest_side: usize) -> Terrain {
    let [rows, cols] = [0; 2].map(|_| 1 + stream.below(longest_side));
    let partners = [Partners::Four, Partners::Eight, Partners::All][stream.below(3)];
    let torus = stream.below(2) == 0;
    let spacing = [2, 7, usize::MAX][stream.below(3)];
    let walls = Walls::new((rows, cols), |row, col| (3 * row + col) % spacing == spacing - 1);
    let zones = 1 + stream.below(4);
    let habitat = Habitat::new((rows, cols), (0..rows * cols).map(|_| stream.below(zones) as i64));
    Terrain::new((rows as i64, cols as i64), partners, torus, walls.ok(), habitat.ok()).unwrap()
}

fn random_laws(stream: &mut Stream, terrain: &Terrain) -> Laws {
    let species: Vec<String> = (0..=stream.below(15)).map(|number| format!("s{number}")).collect();
    let names = [&species[..], &["empty".into()]].concat();
    let rate = |stream: &mut Stream| {
        Rate::ForEach((0..terrain.zones().unwrap()).map(|_| (1 + stream.below(9)) as f64).collect())
    };
    let mut reactions: Vec<(String, Rate)> = Vec::new();
    for _ in 0..stream.below(40) {
        let [a, b, c, d] = [0; 4].map(|_| &names[stream.below(names.len())]);
        let forms = [
            format!("{a} -> {c}"),
            format!("{a} + {b} -> {c} + {d}"),
            format!("{a} + {b} -> {a} + {d}"),
        ];
        let text = forms[stream.below(3)].clone();
        if reactions.iter().all(|(other, _)| *other != text) {
            reactions.push((text, rate(stream)));
        }
    }
    let rates = GivenRates {
        reactions: Some(reactions),
        swap: Some(rate(stream)),
        ..GivenRates::default()
    };
    Laws::new(terrain, Some(GivenSpecies::Names(species)), None, rates).unwrap()
}

#[test]
fn batches_give_the_plain_steppers_draws() {
    let mut stream = Stream::new(1);
    let mut accelerated = 0;
    for seed in 0..600 {
        let terrain = random_terrain(&mut stream, if seed % 2 == 0 { 3 } else { 40 });
        let laws = random_laws(&mut stream, &terrain);
        let draws = (5 * terrain.area() + 3 * BATCH) as u64;
        accelerated += usize::from(assert_both_agree(terrain, laws, seed, draws));
    }
    assert!(accelerated > 500, "{accelerated}");
}

#[test]
fn so_they_do_where_one_word_does_not_decide() {
    let check = |size, kill: f64, swap: f64, seed, draws| {
        let terrain = Terrain::new(size, Partners::Four, true, None, None).unwrap();
        let [kill, breed, swap] = [kill, 0.0, swap].map(|rate| Some(Rate::ForAll(rate)));
        let rates = GivenRates { kill, breed, swap, ..GivenRates::default() };
        let laws = Laws::new(&terrain, None, None, rates).unwrap();
        let unfair = unfair_words(&terrain);
        assert!(assert_both_agree(terrain, laws, seed, draws));
        unfair
    };
    assert!(check((1500, 1435), 1.0, 1.0, 1, 1_000_000) > u32::MAX / 10_000);
    // The edge between killing and swapping lies amid the chances of the first word.
    for seed in 0..200 {
        let coarse = Dice::new(seed).words.word_at(0) >> 35 << FINE_BITS;
        let share = (coarse + (1 << (FINE_BITS - 1))) as f64 / CERTAIN as f64;
        check((30, 30), share, 1.0 - share, seed, 3 * BATCH as u64);
    }
}
