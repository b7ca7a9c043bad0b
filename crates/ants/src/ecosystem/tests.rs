//! The accelerator against the plain stepper.

use virants_jobs::Stream;

use super::draw::FINE_BITS;
use super::events::CERTAIN;
use super::{Ecosystem, GivenRates, Model, Partners, Rate};

fn assert_both_agree(model: Model, seed: u64, draws: u64) {
    let mut plain = Ecosystem::new(model, seed).unwrap();
    let mut quick = plain.clone();
    (0..draws).for_each(|_| _ = plain.draw_plainly());
    quick.draw_quickly(draws / 3);
    quick.draw_quickly(draws);
    assert!(quick == plain && quick.counts == plain.counts, "{:?}", plain.model());
}

#[test]
fn batches_give_the_plain_steppers_draws() {
    let mut stream = Stream::new(1);
    for seed in 0..600 {
        let size = [0; 2].map(|_| 1 + stream.below(if seed % 2 == 0 { 3 } else { 40 }) as i64);
        let species = 2 + stream.below(14);
        let mut values = |bound| (0..species).map(|_| stream.below(bound) as i64).collect();
        let beats: Vec<Vec<i64>> = (0..species).map(|_| values(2)).collect();
        let mut rate = || Some(Rate::ForEach(values(40).iter().map(|&it| it as f64).collect()));
        let swap = Some((seed % 5 * 20) as f64);
        let rates =
            GivenRates { kill: rate(), convert: rate(), breed: rate(), swap, mobility: None };
        let partners = [Partners::Four, Partners::Eight, Partners::All][stream.below(3)];
        let torus = stream.below(2) == 0;
        let model =
            Model::from_values(size.into(), species as i64, Some(beats), partners, torus, rates);
        assert_both_agree(model.unwrap(), seed, 5 * (size[0] * size[1]) as u64);
    }
}

#[test]
fn so_they_do_where_one_word_does_not_decide() {
    let model =
        |size, rates| Model::from_values(size, 3, None, Partners::Four, true, rates).unwrap();
    let big = model((1500, 1435), GivenRates { swap: Some(1.0), ..GivenRates::default() });
    assert!(big.unfair_words() > u32::MAX / 10_000);
    assert_both_agree(big, 1, 1_000_000);
    // The edge between killing and swapping lies amid the chances of the first word.
    for seed in 0..200 {
        let coarse = super::Dice::new(seed).words.word_at(0) >> 35 << FINE_BITS;
        let share = (coarse + (1 << (FINE_BITS - 1))) as f64 / CERTAIN as f64;
        let (kill, swap) = (Some(Rate::ForAll(share)), Some(1.0 - share));
        assert_both_agree(
            model((9, 9), GivenRates { kill, swap, ..GivenRates::default() }),
            seed,
            1,
        );
    }
}
