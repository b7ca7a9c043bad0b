//! The counts over time, in bounded memory.

use serde::{Deserialize, Serialize};

use super::cells::Counts;

/// At this many rows, every other one is dropped.
const MAX_ROWS: usize = 4096;

/// The counts at time 0, and at each multiple of an interval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct History {
    interval: f64,
    rows: Vec<Counts>,
}

impl History {
    pub fn new(first: Counts) -> Self {
        Self { interval: 1.0, rows: vec![first] }
    }

    /// Each with its time.
    pub fn rows(&self) -> impl Iterator<Item = (f64, &Counts)> {
        (0..).map(|row| f64::from(row) * self.interval).zip(&self.rows)
    }

    /// When the next row is due.
    pub fn next_time(&self) -> f64 {
        self.rows.len() as f64 * self.interval
    }

    pub fn push(&mut self, counts: Counts) {
        if self.rows.len() == MAX_ROWS {
            self.rows = self.rows.iter().copied().step_by(2).collect();
            self.interval *= 2.0;
        }
        self.rows.push(counts);
    }

    pub fn is_sound(&self, time: f64) -> bool {
        (1..=MAX_ROWS).contains(&self.rows.len())
            && self.interval >= 1.0
            && self.next_time().is_finite()
            && self.next_time() >= time
    }
}
