use serde::{Deserialize, Serialize};
use virants_base::Error;

use super::{Pairs, score_of};

/// A sequential test of whether a bot is `elo0` or `elo1` stronger than another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
}

/// What a sequential test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    /// The difference is `elo0` or less.
    H0,
    /// It is `elo1` or more.
    H1,
}

impl Hypothesis {
    /// The name that users see.
    pub fn name(self) -> &'static str {
        ["H0", "H1"][self as usize]
    }
}

impl Sprt {
    /// The usual chance of each kind of error.
    pub const ERROR_RATE: f64 = 0.05;

    /// `alpha` is the chance of accepting H1 when H0 holds, and `beta` the reverse.
    pub fn new(elo0: f64, elo1: f64, alpha: f64, beta: f64) -> Result<Self, Error> {
        if !(-1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0) {
            Err(Error::invalid(format!(
                "the test needs -1000 <= elo0 < elo1 <= 1000, not {elo0} and {elo1}"
            )))
        } else if ![alpha, beta].iter().all(|&rate| rate > 0.0 && rate < 0.5) {
            Err(Error::invalid(format!(
                "alpha and beta must be between 0 and 0.5, not {alpha} and {beta}"
            )))
        } else {
            Ok(Self { elo0, elo1, alpha, beta })
        }
    }

    /// The log of the likelihood ratio of H1 to H0, each at the distribution over the five scores
    /// of a pair that fits the results best: the generalized test, in logistic Elo.
    pub fn llr(&self, pairs: &Pairs) -> f64 {
        log_likelihood(pairs, score_of(self.elo1)) - log_likelihood(pairs, score_of(self.elo0))
    }

    /// The ratios at which H0 and H1 are accepted.
    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// The answer, if there is one yet.
    pub fn verdict(&self, pairs: &Pairs) -> Option<Hypothesis> {
        let (llr, [low, high]) = (self.llr(pairs), self.bounds());
        (llr <= low).then_some(Hypothesis::H0).or((llr >= high).then_some(Hypothesis::H1))
    }
}

/// Up to a constant, the log likelihood of the best distribution with this mean.
///
/// It gives a score `s` its observed share divided by `1 + tilt * (s - mean)`. The tilt is where
/// the mean comes out right, or else at the end of its range, where an unseen score takes the rest.
fn log_likelihood(pairs: &Pairs, mean: f64) -> f64 {
    let seen = || {
        pairs
            .outcomes()
            .filter(|&(_, times)| times > 0.0)
            .map(|(score, times)| (score - mean, times))
    };
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..48 {
        let tilt = (low + high) / 2.0;
        let excess: f64 = seen().map(|(gap, times)| times * gap / (1.0 + tilt * gap)).sum();
        *(if excess > 0.0 { &mut low } else { &mut high }) = tilt;
    }
    -seen().map(|(gap, times)| times * ((low + high) / 2.0 * gap).ln_1p()).sum::<f64>()
}
