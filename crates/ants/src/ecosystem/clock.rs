//! Time, and the draws that fill it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Clock {
    /// How many have been made.
    pub draws: u64,
    /// It may lie between two draws. It is not rounded, so that no error adds up.
    pub time: f64,
    /// The time and the draws when the rates last changed.
    epoch_time: f64,
    epoch_draws: u64,
}

impl Clock {
    /// How many draws will have been made at a time, at `pace` draws to a unit.
    pub fn draws_at(&self, time: f64, pace: f64) -> u64 {
        // A product that should be whole may come out just below.
        let due = (time - self.epoch_time) * pace * (1.0 + 8.0 * f64::EPSILON);
        self.epoch_draws.saturating_add(due as u64).max(self.draws)
    }

    /// Sets the time to that of the last draw.
    pub fn stop_at_last_draw(&mut self, pace: f64) {
        self.time = self.epoch_time + (self.draws - self.epoch_draws) as f64 / pace;
    }

    /// Begins to count anew, for another pace.
    pub fn begin_epoch(&mut self) {
        (self.epoch_time, self.epoch_draws) = (self.time, self.draws);
    }

    pub fn is_sound(&self) -> bool {
        (0.0..=self.time).contains(&self.epoch_time)
            && self.time.is_finite()
            && (self.epoch_draws..1 << 63).contains(&self.draws)
    }
}

impl PartialEq for Clock {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.draws, it.epoch_draws, [it.time, it.epoch_time].map(rounded));
        key(self) == key(other)
    }
}

/// To 12 digits, so that ten times 0.1 is 1.
pub(super) fn rounded(time: f64) -> f64 {
    format!("{time:.11e}").parse().expect("it was a number")
}
