//! A mean over pairs of games, with the board as the unit of its error.

use std::collections::BTreeMap;

use statrs::distribution::{ContinuousCDF, StudentsT};

/// A value for each pair. Bots that ignore chance repeat their games on a board, so all the pairs
/// on one board count as one observation.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Sample {
    count: u64,
    sum: f64,
    /// Of the values whose boards come only once.
    single: Moments,
    /// For each other board, its number of values and their sum.
    by_board: BTreeMap<u64, (f64, f64)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Moments {
    count: u64,
    sum: f64,
    squares: f64,
}

impl Sample {
    /// Adds a value some times, each with a board of its own.
    pub fn add_singles(&mut self, value: f64, times: u64) {
        let total = value * times as f64;
        self.count += times;
        self.sum += total;
        self.single.count += times;
        self.single.sum += total;
        self.single.squares += total * value;
    }

    /// `board` tells the boards apart, where one may come again.
    pub fn add(&mut self, value: f64, board: Option<u64>) {
        let Some(board) = board else { return self.add_singles(value, 1) };
        self.count += 1;
        self.sum += value;
        let (count, sum) = self.by_board.entry(board).or_default();
        *count += 1.0;
        *sum += value;
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn sum(&self) -> f64 {
        self.sum
    }

    pub fn boards(&self) -> f64 {
        (self.single.count + self.by_board.len() as u64) as f64
    }

    /// NaN if there is no value.
    pub fn mean(&self) -> f64 {
        self.sum / self.count as f64
    }

    /// The sum over boards of their means' squared distances from a center. Boards that were played
    /// unequally often weigh unequally in the mean, which makes it less certain, and this larger.
    pub fn squares_about(&self, center: f64) -> f64 {
        if self.count == 0 {
            return 0.0;
        }
        let Moments { count, sum, squares } = self.single;
        let mut squares = squares - 2.0 * center * sum + count as f64 * center * center;
        let mut weights = count as f64;
        for &(count, sum) in self.by_board.values() {
            squares += (sum / count - center).powi(2);
            weights += count * count;
        }
        squares.max(0.0) * weights * self.boards() / (self.count as f64).powi(2)
    }

    /// The mean's standard error. One board shows no spread.
    pub fn error(&self) -> f64 {
        match self.boards() {
            0.0 => f64::NAN,
            1.0 => f64::INFINITY,
            boards => (self.squares_about(self.mean()) / (boards - 1.0) / boards).sqrt(),
        }
    }

    /// Half the width of the mean's 95% interval.
    pub fn margin(&self) -> f64 {
        let freedom = (self.boards() - 1.0).clamp(1.0, 1000.0);
        self.error() * StudentsT::new(0.0, 1.0, freedom).expect("it is positive").inverse_cdf(0.975)
    }
}
