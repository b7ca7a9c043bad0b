//! The statistics, against published figures and in simulation.

use serde_json::{Value, from_value};
use virants_arena::ratings::{Estimate, Hypothesis, Pair, Pairs, Sprt, bradley_terry, score_of};
use virants_jobs::Stream;

#[test]
fn figures_match_those_of_fastchess() {
    let file: Value = serde_json::from_str(include_str!("../../../testdata/ratings.json")).unwrap();
    for row in file["rows"].as_array().unwrap() {
        let pairs = Pairs::from_counts(from_value(row["pairs"].clone()).unwrap());
        let number = |key: &str| row[key].as_f64().unwrap();
        let check = |key, found: f64| {
            assert!(
                (found - number(key)).abs() <= (0.01 * number(key).abs()).max(0.01),
                "{key} {found} {row}"
            );
        };
        if row["model"] == "logistic" {
            check(
                "llr",
                Sprt::new(number("elo0"), number("elo1"), 0.05, 0.05).unwrap().llr(&pairs),
            );
        } else {
            let elo = pairs.elo();
            check("elo", elo.value);
            check("elo_error", (elo.high - elo.low) / 2.0);
            check("los", pairs.superiority());
        }
    }
}

fn uniform(stream: &mut Stream) -> f64 {
    stream.word() as f64 / 2f64.powi(64)
}

/// A pair with the expected score of `elo`. With the chance `seated`, the first player wins both.
fn pair(stream: &mut Stream, elo: f64, seated: f64) -> Pair {
    let chance = 0.5 + (score_of(elo) - 0.5) / (1.0 - seated);
    let by_seat = uniform(stream) < seated;
    let leads = [1, -1].map(|seat| {
        if by_seat {
            seat
        } else if uniform(stream) < chance {
            1
        } else {
            -1
        }
    });
    Pair { leads, ..Pair::default() }
}

fn play(stream: &mut Stream, count: u64, elo: f64, seated: f64) -> Pairs {
    let mut pairs = Pairs::default();
    (0..count).for_each(|_| pairs.add(pair(stream, elo, seated)));
    pairs
}

fn assert_covers(name: &str, mut trial: impl FnMut() -> (Estimate, f64)) {
    let covered = (0..2000)
        .map(|_| trial())
        .filter(|(found, truth)| (found.low..=found.high).contains(truth));
    let share = covered.count() as f64 / 2000.0;
    println!("{name}: {share}");
    assert!((0.925..=0.975).contains(&share), "{name}: {share}");
}

#[test]
fn intervals_cover_the_truth_about_95_times_in_100() {
    let stream = &mut Stream::new(1);
    for (count, elo, seated) in
        [(50, 0.0, 0.0), (50, 100.0, 0.3), (200, 20.0, 0.8), (200, 300.0, 0.0)]
    {
        assert_covers("Elo", || (play(stream, count, elo, seated).elo(), elo));
        assert_covers("lead", || {
            (play(stream, count, elo, seated).lead(), 2.0 * score_of(elo) - 1.0)
        });
    }
    let truth = [-120.0, -10.0, 30.0, 100.0];
    assert_covers("ratings", || {
        let pairings = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];
        let pairs = pairings.map(|[one, other]| play(stream, 30, truth[one] - truth[other], 0.4));
        let bot = stream.below(4);
        (
            bradley_terry(4, &pairings.into_iter().zip(&pairs).collect::<Vec<_>>(), None)[bot],
            truth[bot],
        )
    });
}

#[test]
fn playing_boards_again_narrows_no_interval() {
    let stream = &mut Stream::new(3);
    let sprt = Sprt::new(0.0, 40.0, 0.05, 0.05).unwrap();
    let widths = |pairs: &Pairs| {
        let rating = bradley_terry(2, &[([0, 1], pairs)], None)[0];
        [pairs.lead(), pairs.elo(), rating].map(|estimate| estimate.high - estimate.low)
    };
    for count in 1..30 {
        let board = |board| Pair { board: Some(board), ..pair(stream, 50.0, 0.3) };
        let boards: Vec<Pair> = (0..count).map(board).collect();
        let played = |total: u64| {
            let mut pairs = Pairs::default();
            boards.iter().cycle().take(total as usize).for_each(|&pair| pairs.add(pair));
            pairs
        };
        let once = played(count);
        let tenfold = played(10 * count);
        for (before, after) in widths(&once).into_iter().zip(widths(&tenfold)) {
            assert!(after == before || (after - before).abs() < 1e-6, "{before} {after}");
        }
        assert!((sprt.llr(&once) - sprt.llr(&tenfold)).abs() < 1e-9);
        assert!(played(count + 1).lead_error() >= once.lead_error() - 1e-12);
    }
}

#[test]
fn the_sequential_test_keeps_its_error_rates() {
    let (stream, sprt) = (&mut Stream::new(2), Sprt::new(0.0, 40.0, 0.05, 0.1).unwrap());
    for seated in [0.0, 0.8] {
        for (elo, wrong, rate) in [(0.0, Hypothesis::H1, 0.05), (40.0, Hypothesis::H0, 0.1)] {
            let mut trial = || {
                let mut pairs = Pairs::default();
                std::iter::repeat(()).find_map(|()| {
                    pairs.add(pair(stream, elo, seated));
                    sprt.verdict(&pairs)
                })
            };
            let share = (0..2000).filter(|_| trial() == Some(wrong)).count() as f64 / 2000.0;
            println!("{wrong:?} wrongly accepted: {share}, for a stated {rate}");
            let noise = 3.0 * (rate * (1.0 - rate) / 2000.0f64).sqrt();
            assert!(share <= rate + noise && share > rate / 4.0, "{share} {rate}");
        }
    }
}

#[test]
fn a_clean_sweep_or_no_spread_gives_bounds() {
    for count in [1, 2, 50, 1_000_000_000] {
        let [swept, level] = [[0, 0, 0, 0, count], [0, 0, count, 0, 0]].map(Pairs::from_counts);
        let elo = swept.elo();
        let with_a_draw = Pairs::from_counts([0, 0, 0, 1, count - 1]).elo();
        assert!(elo.value.is_finite() && elo.value > with_a_draw.value && with_a_draw.value > 0.0);
        assert!(elo.low < elo.value && elo.high == f64::INFINITY);
        assert!(level.elo().low < 0.0 && level.elo().high > 0.0 && level.superiority() == 0.5);
        let ratings =
            bradley_terry(3, &[([0, 1], &swept), ([0, 2], &swept), ([1, 2], &swept)], None);
        assert!(ratings[0].value > ratings[1].value && ratings[1].value.abs() < 0.01);
        assert!(ratings[0].low.is_finite() && ratings[0].high == f64::INFINITY);
    }
    let sprt = Sprt::new(0.0, 10.0, 0.05, 0.05).unwrap();
    assert_eq!(sprt.verdict(&Pairs::from_counts([0, 0, 0, 0, 200])), Some(Hypothesis::H1));
    assert_eq!(sprt.verdict(&Pairs::from_counts([0, 0, 200, 0, 0])), Some(Hypothesis::H0));
}
