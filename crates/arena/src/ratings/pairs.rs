use statrs::distribution::{ContinuousCDF, Normal};

use super::sample::Sample;
use super::{Estimate, elo_of};

/// Two games on one board, from one bot's side.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pair {
    /// Its lead in each.
    pub leads: [i32; 2],
    /// Then only the leads' signs mean anything.
    pub has_forfeit: bool,
    /// What tells its board from the others, if that board may come again.
    pub board: Option<u64>,
}

/// One bot's results against another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pairs {
    /// How many pairs scored 0, 0.5, 1, 1.5 and 2 points.
    pub counts: [u64; 5],
    /// Wins, draws and losses.
    pub games: [u64; 3],
    pub(super) scores: Sample,
    /// Of the pairs with no forfeit.
    leads: Sample,
}

impl Pairs {
    /// Results of which only the points are known.
    pub fn from_counts(counts: [u64; 5]) -> Self {
        let mut pairs = Self { counts, ..Self::default() };
        (0..5).for_each(|at| pairs.scores.add_singles(at as f64 / 4.0, counts[at]));
        pairs
    }

    /// Counts one more.
    pub fn add(&mut self, Pair { leads, has_forfeit, board }: Pair) {
        leads.iter().for_each(|lead| self.games[(1 - lead.signum()) as usize] += 1);
        let quarters = 2 + leads[0].signum() + leads[1].signum();
        self.counts[quarters as usize] += 1;
        self.scores.add(f64::from(quarters) / 4.0, board);
        if !has_forfeit {
            self.leads.add(f64::from(leads[0] + leads[1]) / 2.0, board);
        }
    }

    /// The number of pairs.
    pub fn count(&self) -> u64 {
        self.scores.count()
    }

    /// Each share of the points that a pair can give, with how many boards' worth of pairs did.
    pub(super) fn outcomes(&self) -> impl Iterator<Item = (f64, f64)> {
        let weight = self.scores.boards() / self.count().max(1) as f64;
        (0..5).map(move |at| (at as f64 / 4.0, weight * self.counts[at] as f64))
    }

    /// The share of the points.
    pub fn score(&self) -> f64 {
        self.scores.mean()
    }

    /// The standard error of the mean lead.
    pub fn lead_error(&self) -> f64 {
        self.leads.error()
    }

    /// The sum of the leads of the pairs with no forfeit, and their number.
    pub(crate) fn lead_total(&self) -> (f64, u64) {
        (self.leads.sum(), self.leads.count())
    }

    /// The mean lead in cells, over the pairs with no forfeit.
    pub fn lead(&self) -> Estimate {
        let value = self.leads.mean();
        let margin = self.leads.margin();
        Estimate { value, low: value - margin, high: value + margin }
    }

    /// The difference in Elo.
    pub fn elo(&self) -> Estimate {
        let score = self.score();
        let is_sweep = score == 0.0 || score == 1.0;
        let margin = if is_sweep { 0.0 } else { self.scores.margin() };
        // Even where no spread shows, this share of all boards could be lost, or won, unseen.
        let unseen = 1.0 - 0.025f64.powf(1.0 / self.scores.boards());
        let low = elo_of(score - margin.max(unseen * score));
        let high = elo_of(score + margin.max(unseen * (1.0 - score)));
        // A sweep is rated as if it had dropped a quarter of a point: half of what a draw costs.
        let least = 1.0 / (8 * self.count().max(1)) as f64;
        Estimate { value: elo_of(score.clamp(least, 1.0 - least)), low, high }
    }

    /// The likelihood of superiority: how probable it is that the bot is the stronger.
    pub fn superiority(&self) -> f64 {
        if self.count() == 0 {
            return f64::NAN;
        }
        // The error is at least what one differing board would give.
        let error = self.scores.error().max(0.25 / self.scores.boards());
        Normal::standard().cdf((self.score() - 0.5) / error)
    }
}
