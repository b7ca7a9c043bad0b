//! Statistics over pairs of games. The two games on one board are far from independent, since
//! the first player usually wins both, so they count together. So do
//! all the pairs on a board that is played again.

mod bradley_terry;
mod house;
mod pairs;
mod sample;
mod sprt;

pub use bradley_terry::bradley_terry;
pub use house::against_the_house;
pub use pairs::{Pair, Pairs};
pub use sprt::{Hypothesis, Sprt};

/// An estimate with its 95% interval. An end that the data leave open is infinite (`null` in JSON).
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[allow(missing_docs)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// An anchor's rating, which is exact.
    const ZERO: Self = Self { value: 0.0, low: 0.0, high: 0.0 };
}

/// Elo points to a unit of log odds.
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

fn elo_of(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    ELO_PER_LOGIT * (score / (1.0 - score)).ln()
}

/// The expected score of a bot that is this much stronger.
pub fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo / ELO_PER_LOGIT).exp())
}
