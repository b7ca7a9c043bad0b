use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::{Estimate, elo_of};

/// One bot's results against another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pairs {
    /// How many pairs scored 0, 0.5, 1, 1.5 and 2 points.
    pub counts: [u64; 5],
    /// Wins, draws and losses.
    pub games: [u64; 3],
    lead_sum: f64,
    lead_squares: f64,
}

impl Pairs {
    /// Results of which only the points are known.
    pub fn from_counts(counts: [u64; 5]) -> Self {
        Self { counts, ..Self::default() }
    }

    /// Adds a pair, by the bot's lead in each game.
    pub fn add(&mut self, leads: [i32; 2]) {
        leads.iter().for_each(|lead| self.games[(1 - lead.signum()) as usize] += 1);
        self.counts[(2 + leads[0].signum() + leads[1].signum()) as usize] += 1;
        let mean = f64::from(leads[0] + leads[1]) / 2.0;
        self.lead_sum += mean;
        self.lead_squares += mean * mean;
    }

    /// The number of pairs.
    pub fn count(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// Each share of the points that a pair can give, with how often it did.
    pub(super) fn outcomes(&self) -> impl Iterator<Item = (f64, f64)> {
        (0..5).map(|at| (at as f64 / 4.0, self.counts[at] as f64))
    }

    /// The share of the points.
    pub fn score(&self) -> f64 {
        self.outcomes().map(|(score, times)| score * times).sum::<f64>() / self.count() as f64
    }

    /// The standard error of a mean, from the sum of squared deviations. One pair shows no spread.
    fn error(&self, squares: f64) -> f64 {
        let count = self.count() as f64;
        if count < 2.0 { f64::INFINITY } else { (squares.max(0.0) / (count - 1.0) / count).sqrt() }
    }

    fn score_error(&self) -> f64 {
        let mean = self.score();
        self.error(self.outcomes().map(|(score, times)| times * (score - mean).powi(2)).sum())
    }

    fn half_width(&self, error: f64) -> f64 {
        let freedom = (self.count() as f64 - 1.0).clamp(1.0, 1000.0);
        error * StudentsT::new(0.0, 1.0, freedom).expect("it is positive").inverse_cdf(0.975)
    }

    /// The standard error of the mean lead.
    pub fn lead_error(&self) -> f64 {
        self.error(self.lead_squares - self.lead_sum.powi(2) / self.count() as f64)
    }

    /// The mean lead in cells.
    pub fn lead(&self) -> Estimate {
        let (value, half) =
            (self.lead_sum / self.count() as f64, self.half_width(self.lead_error()));
        Estimate { value, low: value - half, high: value + half }
    }

    /// The difference in Elo. After a clean sweep its value is the interval's finite end: a bound.
    pub fn elo(&self) -> Estimate {
        let (score, half) = (self.score(), self.half_width(self.score_error()));
        // Even where no spread shows, this share of all pairs could be lost, or won, unseen.
        let unseen = 1.0 - 0.025f64.powf(1.0 / self.count() as f64);
        let half = if score == 0.0 || score == 1.0 { 0.0 } else { half };
        let low = elo_of(score - half.max(unseen * score));
        let high = elo_of(score + half.max(unseen * (1.0 - score)));
        let value = Some(elo_of(score)).filter(|elo| elo.is_finite());
        Estimate { value: value.unwrap_or(if score > 0.5 { low } else { high }), low, high }
    }

    /// The likelihood of superiority: how probable it is that the bot is the stronger.
    pub fn superiority(&self) -> f64 {
        // The error is at least what one differing pair would give.
        let error = self.score_error().max(0.25 / self.count() as f64);
        Normal::standard().cdf((self.score() - 0.5) / error)
    }
}
