//! Means against exact solutions and an independent simulation.

use std::ops::Range;

use serde_json::Value;
use virants_ants::{Anthill, Settings};

#[test]
fn means_match_the_expected_values() {
    let file: Value =
        serde_json::from_str(include_str!("../../../../testdata/anthill.json")).unwrap();
    for row in file["rows"].as_array().unwrap() {
        let number = |key: &str| row[key].as_i64().unwrap();
        let (size, torus) = ((number("rows"), number("cols")), row["torus"] == true);
        let population = number("population");
        let settings =
            Settings::from_values(size, number("neighbors"), torus, "pair", population).unwrap();
        let max_ticks = row["max_ticks"].as_u64();
        let runs = match population {
            0..=2 => 100_000,
            3..=100 => 20_000,
            101..=999 => 4000,
            _ => 40,
        };
        let sample = |seed| {
            let mut hill = Anthill::new(settings, seed).unwrap();
            hill.populate(population as u64).unwrap();
            hill.run(max_ticks).unwrap();
            if max_ticks.is_some() { hill.population() as f64 } else { hill.tick() as f64 }
        };
        let samples = std::thread::scope(|scope| {
            let half = |seeds: Range<u64>| scope.spawn(|| seeds.map(sample).collect::<Vec<f64>>());
            [0..runs / 2, runs / 2..runs].map(half).map(|half| half.join().unwrap()).concat()
        });
        let count = runs as f64;
        let mean = samples.iter().sum::<f64>() / count;
        let error = (samples.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / count).sqrt()
            / (count - 1.0).sqrt();
        let expected = row[if max_ticks.is_some() { "left" } else { "ticks" }].as_f64().unwrap();
        let allowed = 4.0 * error.hypot(row["error"].as_f64().unwrap());
        println!("{mean:.3} +- {error:.3} against {row}");
        assert!(error < 0.01 * mean && (mean - expected).abs() <= allowed, "{mean} {error} {row}");
    }
}
