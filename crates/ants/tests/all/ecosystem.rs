//! Ecosystems against exact solutions and an independent simulation, and one run for one seed.

use serde_json::Value;
use virants_ants::ecosystem::{
    Extinction, GivenRates, GivenSpecies, Habitat, Horizon, Laws, Partners, Rate, Terrain,
};
use virants_ants::{Ecosystem, Walls};
use virants_jobs::Stream;

fn rows(table: &str) -> Vec<Value> {
    let file: Value =
        serde_json::from_str(include_str!("../../../../testdata/ecosystem.json")).unwrap();
    file[table].as_array().unwrap().clone()
}

fn numbers(list: &Value) -> Vec<f64> {
    serde_json::from_value(list.clone()).unwrap()
}

fn rate(value: &Value) -> Option<Rate> {
    match value {
        Value::Array(_) => Some(Rate::ForEach(numbers(value))),
        other => other.as_f64().map(Rate::ForAll),
    }
}

fn rates(row: &Value) -> GivenRates {
    let reactions = row["reactions"].as_object().map(|reactions| {
        reactions.iter().map(|(text, value)| (text.clone(), rate(value).unwrap())).collect()
    });
    let [kill, convert, breed, swap] =
        ["kill", "convert", "breed", "swap"].map(|name| rate(&row[name]));
    GivenRates { kill, convert, breed, swap, mobility: None, reactions }
}

/// Three species in a circle, on open ground.
fn model(shape: (i64, i64), partners: Partners, torus: bool, rates: GivenRates) -> (Terrain, Laws) {
    let terrain = Terrain::new(shape, partners, torus, None, None).unwrap();
    let laws = Laws::new(&terrain, None, None, rates).unwrap();
    (terrain, laws)
}

/// The mean, and its standard error.
fn estimate(samples: &[f64]) -> (f64, f64) {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
    (mean, (squares / (count - 1.0) / count).sqrt())
}

fn assert_near(what: &str, found: f64, expected: f64, error: f64) {
    let errors = (found - expected) / error;
    println!("{what}: {found:.5} against {expected}, {errors:+.1} standard errors");
    assert!(errors.abs() <= 4.0, "{what}: {found} against {expected} +- {error}");
}

#[test]
fn simd_small_maps_match_their_markov_chains() {
    for row in rows("exact") {
        let (shape, partners, cells): (_, _, Vec<i64>) = match row["start"].as_array() {
            Some(lines) => {
                let digits = lines.iter().flat_map(|line| line.as_str().unwrap().bytes());
                let cells: Vec<_> = digits.map(|digit| i64::from(digit - b'0')).collect();
                let shape = (lines.len() as i64, (cells.len() / lines.len()) as i64);
                (shape, row["neighbors"].to_string().parse().unwrap(), cells)
            }
            None => {
                let counts = (1..).zip(numbers(&row["counts"]));
                let cells: Vec<_> =
                    counts.flat_map(|(species, count)| vec![species; count as usize]).collect();
                ((1, cells.len() as i64), Partners::All, cells)
            }
        };
        let (terrain, laws) = model(shape, partners, row["torus"] == true, rates(&row));
        let runs = if partners == Partners::All { 4000 } else { 20_000 };
        let mut wins = [0.0; 3];
        let mut times = Vec::new();
        for seed in 0..runs {
            let mut ecosystem =
                Ecosystem::with_cells(terrain.clone(), laws.clone(), cells.clone(), seed).unwrap();
            ecosystem.run(None, Some(Extinction::One)).unwrap();
            wins[ecosystem.counts().iter().position(|&count| count > 0).unwrap()] += 1.0;
            times.push(ecosystem.time());
        }
        for (won, chance) in wins.into_iter().zip(numbers(&row["wins"])) {
            let error = (chance * (1.0 - chance) / runs as f64).sqrt();
            assert_near("wins", won / runs as f64, chance, error);
        }
        let (mean, error) = estimate(&times);
        assert_near("time", mean, row["mean_time"].as_f64().unwrap(), error);
    }
}

#[test]
fn simd_reactions_match_their_markov_chains() {
    let file: Value =
        serde_json::from_str(include_str!("../../../../testdata/reactions.json")).unwrap();
    for row in file["exact"].as_array().unwrap() {
        let [rows, cols] = ["rows", "cols"].map(|side| row[side].as_u64().unwrap() as usize);
        let grid = |name: &str| serde_json::from_value::<Vec<Vec<i64>>>(row[name].clone()).ok();
        let walls = grid("walls")
            .map(|mask| Walls::new((rows, cols), |row, col| mask[row][col] == 1).unwrap());
        let habitat = grid("habitat")
            .map(|zones| Habitat::new((rows, cols), zones.into_iter().flatten()).unwrap());
        let partners = row["neighbors"].to_string().parse().unwrap();
        let terrain = Terrain::new(
            (rows as i64, cols as i64),
            partners,
            row["torus"] == true,
            walls,
            habitat,
        )
        .unwrap();
        let species = GivenSpecies::Names(serde_json::from_value(row["species"].clone()).unwrap());
        let laws = Laws::new(&terrain, Some(species), None, rates(row)).unwrap();
        let mut ecosystem = Ecosystem::new(terrain, laws, 1).unwrap();
        // So far apart that they are independent, and mostly drawn in batches.
        let mut sample = |_| {
            ecosystem.run(Some(60.0), None).unwrap();
            ecosystem.counts().to_vec()
        };
        let samples: Vec<_> = (0..20_000).map(&mut sample).collect();
        for (species, expected) in numbers(&row["mean_counts"]).into_iter().enumerate() {
            let counts: Vec<f64> = samples.iter().map(|counts| counts[species].into()).collect();
            let (mean, error) = estimate(&counts);
            assert_near("cells", mean, expected, error);
        }
    }
}

#[test]
#[ignore = "it takes a minute"]
fn simd_big_maps_match_another_simulation() {
    for row in rows("sampled") {
        let number = |name: &str| row[name].as_f64().unwrap();
        let side = number("side") as i64;
        let (terrain, laws) = model((side, side), Partners::Four, true, rates(&row));
        let runs = number("runs");
        let mut empty_shares = Vec::new();
        for seed in 0..runs as u64 {
            let mut ecosystem = Ecosystem::new(terrain.clone(), laws.clone(), seed).unwrap();
            ecosystem.run(Some(number("time")), Some(Extinction::Loss)).unwrap();
            if !ecosystem.counts().contains(&0) {
                empty_shares.push(f64::from(ecosystem.empty()) / terrain.area() as f64);
            }
        }
        let lost = runs - empty_shares.len() as f64;
        let pooled = (lost + number("lost")) / (2.0 * runs);
        assert_near("lost", lost, number("lost"), (2.0 * runs * pooled * (1.0 - pooled)).sqrt());
        let (mean, error) = estimate(&empty_shares);
        let their_share = empty_shares.len() as f64 / (runs - number("lost"));
        assert_near("empty", mean, number("empty"), error * (1.0 + their_share).sqrt());
    }
}

fn spiraling(side: i64, partners: Partners, seed: u64) -> Ecosystem {
    let rates = GivenRates { swap: Some(Rate::ForAll(1.2)), ..GivenRates::default() };
    let (terrain, laws) = model((side, side + 3), partners, seed % 2 == 1, rates);
    Ecosystem::new(terrain, laws, seed).unwrap()
}

/// `testdata/formats/ecosystem-1.bin` holds the same run.
#[test]
fn simd_a_seed_gives_one_run() {
    let mut ecosystem = spiraling(37, Partners::Four, 1);
    ecosystem.run(Some(50.0), None).unwrap();
    let stored = include_bytes!("../../../../testdata/formats/ecosystem-1.bin");
    assert!(ecosystem == Ecosystem::from_bytes(stored).unwrap());
}

#[test]
fn simd_a_run_is_the_same_however_it_is_cut() {
    let mut stream = Stream::new(1);
    for seed in 0..120 {
        let partners = [Partners::Four, Partners::Eight, Partners::All][stream.below(3)];
        let until = [None, Some(Extinction::Loss), Some(Extinction::One)][stream.below(3)];
        let mut whole = spiraling(1 + stream.below(12) as i64, partners, seed);
        let mut cut = whole.clone();
        let finish = cut.finish(Horizon::Time(1e9), until).unwrap();
        let mut hundredths = 0;
        for _ in 0..200 {
            // Pieces so short that they are drawn plainly, and longer ones.
            let bound = if stream.below(2) == 0 { 5 } else { 200 };
            let piece = stream.below(bound);
            hundredths += piece;
            while !cut.proceed(finish.cut_at(hundredths as f64 / 100.0)) {}
            cut = Ecosystem::from_bytes(&cut.to_bytes().unwrap()).unwrap();
        }
        whole.run(Some(hundredths as f64 / 100.0), until).unwrap();
        assert!(cut == whole, "seed {seed}: {} and {}", cut.time(), whole.time());
    }
}
