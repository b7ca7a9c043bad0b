//! Running in pieces, and stopping at the very draw that ends a run.
//!
//! Every ending, once it has come, stays. So a piece is drawn whole, and only if the run is then
//! over is it halved, again and again, to find where.

use std::str::FromStr;

use super::cells::Values;
use super::clock::rounded;
use super::error::EcosystemError;
use super::fate::View;
use super::world::Ecosystem;

/// The most draws in a piece, and between two breaths: some tens of milliseconds.
const DRAWS_PER_BREATH: u64 = 1 << 23;

/// What a run waits for. A species that a reaction can bring back is not lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extinction {
    /// A species is lost during the run.
    Loss,
    /// At most one species is left.
    One,
}

/// What else stops a run.
#[derive(Clone, Copy, Debug)]
pub enum Horizon {
    /// So much more time.
    Time(f64),
    /// Its caller, who watches it.
    Caller,
    /// Nothing, so it also ends when only swaps can happen.
    None,
}

impl From<Option<f64>> for Horizon {
    fn from(max_time: Option<f64>) -> Self {
        max_time.filter(|&time| time != f64::INFINITY).map_or(Self::None, Self::Time)
    }
}

/// Where a run is to stop.
#[derive(Clone, Copy, Debug)]
pub struct Finish {
    /// It may be infinite.
    time: f64,
    until: Option<Extinction>,
    is_unlimited: bool,
    ends_when_frozen: bool,
    /// The species that were not lost when it began.
    living: Values,
}

impl Finish {
    /// The same, for a caller who may change the rates on the way, and so thaw a frozen map. It
    /// needs a time to go by.
    pub fn steered(self) -> Self {
        Self { ends_when_frozen: self.time.is_infinite(), ..self }
    }

    /// The part of the same run that lies before a time.
    pub fn cut_at(self, time: f64) -> Self {
        Self { time: self.time.min(time), ..self }
    }
}

impl Ecosystem {
    /// That of a run that begins now.
    pub fn finish(
        &self,
        limit: Horizon,
        until: Option<Extinction>,
    ) -> Result<Finish, EcosystemError> {
        let more = match (limit, self.fate.revenant(&self.counts)) {
            (Horizon::Time(more @ 0.0..), _) => more,
            (Horizon::Time(other), _) => return Err(EcosystemError::Time(other)),
            (Horizon::None, Some(value)) => {
                return Err(EcosystemError::NeedsTime(self.laws().species.name_of(value).into()));
            }
            (Horizon::None | Horizon::Caller, _) => f64::INFINITY,
        };
        Ok(Finish {
            time: self.state.clock.time + more,
            until,
            is_unlimited: matches!(limit, Horizon::None),
            ends_when_frozen: true,
            living: self.fate.living(&self.counts),
        })
    }

    /// Runs for `max_time` more, until an ending, or until nothing more can happen.
    pub fn run(
        &mut self,
        max_time: Option<f64>,
        until: Option<Extinction>,
    ) -> Result<(), EcosystemError> {
        let finish = self.finish(max_time.into(), until)?;
        while !self.proceed(finish) {}
        Ok(())
    }

    /// Does some of a run, and tells whether it is finished.
    pub fn proceed(&mut self, finish: Finish) -> bool {
        let last_time = rounded(finish.time);
        let breath = self.draws() + DRAWS_PER_BREATH;
        let pace = self.pace();
        if self.has_ended(finish) {
            return true;
        }
        loop {
            let row_time = self.state.history.next_time();
            let due = self.state.clock.draws_at(row_time.min(last_time), pace);
            let is_over = self.draw_piece(due.min(breath), finish);
            if is_over || due > breath {
                self.state.clock.stop_at_last_draw(pace);
                return is_over;
            }
            if row_time <= last_time {
                self.state.history.push(self.counts);
            }
            if row_time >= last_time {
                self.state.clock.time = finish.time;
                return true;
            }
        }
    }

    /// Whether a run has no more to do.
    pub fn is_over(&mut self, finish: Finish) -> bool {
        self.time() >= rounded(finish.time) || self.has_ended(finish)
    }

    /// Whether no draw can change the map.
    pub fn is_frozen(&mut self) -> bool {
        let state = &self.state;
        self.fate.is_frozen(View {
            terrain: &state.terrain,
            cells: &state.cells,
            counts: &self.counts,
        })
    }

    /// Makes the draws before number `end`. It stops short, and says so, if one ends the run.
    fn draw_piece(&mut self, mut end: u64, finish: Finish) -> bool {
        let mut start = self.draws();
        self.earlier_cells.clone_from(&self.state.cells);
        self.draw_until(end);
        if !self.has_ended(finish) {
            return false;
        }
        // It had not ended at `start`, where the map was as in `earlier_cells`, and has at `end`.
        while end - start > 1 {
            let middle = start.midpoint(end);
            self.draw_again(start, middle);
            if self.has_ended(finish) {
                end = middle;
            } else {
                start = middle;
                self.earlier_cells.clone_from(&self.state.cells);
            }
        }
        self.draw_again(start, end);
        true
    }

    fn draw_again(&mut self, start: u64, end: u64) {
        self.state.cells.copy_from_slice(&self.earlier_cells);
        self.state.clock.draws = start;
        self.draw_until(end);
    }

    /// For any reason but the time.
    fn has_ended(&mut self, finish: Finish) -> bool {
        let has_come = finish.until.is_some_and(|until| {
            let living = self.fate.living(&self.counts);
            match until {
                Extinction::Loss => finish.living & !living != 0,
                Extinction::One => living.count_ones() <= 1,
            }
        });
        let state = &self.state;
        let view = View { terrain: &state.terrain, cells: &state.cells, counts: &self.counts };
        // Swaps may go on for ever, but a run with no limit does not wait for those.
        has_come
            || finish.is_unlimited && self.fate.is_settled(view)
            || finish.ends_when_frozen && self.is_frozen()
    }

    /// The draws in one unit of time.
    fn pace(&self) -> f64 {
        self.terrain().area() as f64 * self.events.total_rate
    }
}

impl FromStr for Extinction {
    type Err = EcosystemError;
    fn from_str(text: &str) -> Result<Self, EcosystemError> {
        match text {
            "loss" => Ok(Self::Loss),
            "one" => Ok(Self::One),
            _ => Err(EcosystemError::Until(text.to_owned())),
        }
    }
}
