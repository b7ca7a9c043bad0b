//! Running in pieces, and stopping at the very draw that ends a run.
//!
//! Every ending, once it has come, stays. So a piece is drawn quickly, and only if the run is then
//! over is it drawn again, plainly, to find where.

use std::str::FromStr;

use super::batch::{BATCH, Table};
use super::cells::count;
use super::clock::rounded;
use super::draw::Draw;
use super::{Ecosystem, EcosystemError, Partners, State};

/// The most draws in a piece, and between two breaths: some tens of milliseconds.
const DRAWS_PER_BREATH: u64 = 1 << 23;

/// What a run waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extinction {
    /// One of the species of the first map has died out.
    Loss,
    /// At most one species is left.
    One,
}

/// Where a run is to stop.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// Infinite for no limit.
    time: f64,
    until: Option<Extinction>,
    is_unlimited: bool,
}

impl Goal {
    /// The part of the same run that lies before a time.
    pub fn cut_at(self, time: f64) -> Self {
        Self { time: self.time.min(time), ..self }
    }
}

impl Ecosystem {
    /// The goal of running for `max_time` more, or until an ending.
    pub fn goal(
        &self,
        max_time: Option<f64>,
        until: Option<Extinction>,
    ) -> Result<Goal, EcosystemError> {
        match max_time.unwrap_or(f64::INFINITY) {
            more @ 0.0.. => Ok(Goal {
                time: self.state.clock.time + more,
                until,
                is_unlimited: more.is_infinite(),
            }),
            other => Err(EcosystemError::Time(other)),
        }
    }

    /// Runs for `max_time` more, until an ending, or until nothing more can happen.
    pub fn run(
        &mut self,
        max_time: Option<f64>,
        until: Option<Extinction>,
    ) -> Result<(), EcosystemError> {
        let goal = self.goal(max_time, until)?;
        while !self.proceed(goal) {}
        Ok(())
    }

    /// Does some of a run, and tells whether it is finished.
    pub fn proceed(&mut self, goal: Goal) -> bool {
        let last_time = rounded(goal.time);
        let breath = self.draws() + DRAWS_PER_BREATH;
        let pace = self.pace();
        if self.is_over(goal) {
            return true;
        }
        loop {
            let row_time = self.state.history.next_time();
            let due = self.state.clock.draws_at(row_time.min(last_time), pace);
            let is_over = self.draw_piece(due.min(breath), goal);
            if is_over || due > breath {
                self.state.clock.stop_at_last_draw(pace);
                return is_over;
            }
            if row_time <= last_time {
                self.state.history.push(self.counts);
            }
            if row_time >= last_time {
                self.state.clock.time = goal.time;
                return true;
            }
        }
    }

    /// Makes the draws before number `end`. It stops short, and says so, if one ends the run.
    fn draw_piece(&mut self, end: u64, goal: Goal) -> bool {
        let (first, counts) = (self.draws(), self.counts);
        if end - first >= BATCH as u64 / 4 {
            self.cells_before.clone_from(&self.state.cells);
            self.draw_quickly(end);
            if !self.is_over(goal) {
                return false;
            }
            self.state.cells.copy_from_slice(&self.cells_before);
            (self.state.clock.draws, self.counts) = (first, counts);
        }
        let mut last_change = first;
        while self.draws() < end {
            if let Some(before) = self.draw_plainly() {
                last_change = self.draws();
                let is_scarce = |value: u8| self.counts[usize::from(value)] <= 1;
                if before.into_iter().any(is_scarce) && self.has_met(goal) {
                    return true;
                }
            }
        }
        let is_frozen = last_change > first && self.is_frozen();
        if is_frozen {
            self.state.clock.draws = last_change;
        }
        is_frozen
    }

    /// Makes the next draw. If that changes the map, it returns what the two cells held before.
    #[inline]
    pub(super) fn draw_plainly(&mut self) -> Option<[u8; 2]> {
        let state = &mut self.state;
        let Draw { cell, partner, chance } = self.dice.draw(&state.model, state.clock.draws);
        state.clock.draws += 1;
        let partner = partner?;
        let before = [state.cells[cell], state.cells[partner]];
        let after = self.events.outcome(chance, before);
        [state.cells[cell], state.cells[partner]] = after;
        before.iter().for_each(|&value| self.counts[usize::from(value)] -= 1);
        after.iter().for_each(|&value| self.counts[usize::from(value)] += 1);
        (after != before).then_some(before)
    }

    /// Makes all the draws before number `end`.
    pub(super) fn draw_quickly(&mut self, end: u64) {
        let State { model, cells, clock, .. } = &mut self.state;
        let table = self.table.get_or_insert_with(|| Table::new(&self.events, model.species()));
        table.draw(clock.draws..end, self.dice, model, cells);
        clock.draws = end;
        self.counts = count(cells, model.species());
    }

    /// Whether a run with this goal would make no draw, for any reason but the time.
    pub fn is_over(&self, goal: Goal) -> bool {
        self.has_met(goal) || self.is_frozen()
    }

    fn has_met(&self, goal: Goal) -> bool {
        let living = |counts: &[u32]| counts[1..].iter().filter(|&&count| count > 0).count();
        let has_ended = match goal.until {
            Some(Extinction::Loss) => living(&self.counts) < living(self.state.history.first()),
            Some(Extinction::One) => living(&self.counts) <= 1,
            None => false,
        };
        // Swaps may go on for ever, but a run with no limit does not wait for those.
        has_ended || goal.is_unlimited && !self.can_any_act()
    }

    /// Whether any two cells, if they were partners, could change the counts.
    fn can_any_act(&self) -> bool {
        let values = || (0..=self.model().species() as u8).filter(|&it| self.count(it) > 0);
        let are_two = |own, other| own != other || self.count(own) > 1;
        let can_act = |own, other| are_two(own, other) && self.events.can_act([own, other]);
        values().any(|own| values().any(|other| can_act(own, other)))
    }

    /// Whether no draw can change the map.
    pub fn is_frozen(&self) -> bool {
        let (model, cells) = (self.model(), self.cells());
        let is_uniform = self.count(cells[0]) as usize == cells.len();
        let can_act = |cell: usize| {
            let mut partners = (0..model.directions()).filter_map(|way| model.neighbor(cell, way));
            partners.any(|partner| self.events.can_act([cells[cell], cells[partner]]))
        };
        if self.events.can_swap() && !is_uniform {
            false
        } else if !self.can_any_act() {
            true
        } else {
            model.partners != Partners::All && !(0..cells.len()).any(can_act)
        }
    }

    fn count(&self, value: u8) -> u32 {
        self.counts[usize::from(value)]
    }

    /// The draws in one unit of time.
    fn pace(&self) -> f64 {
        self.model().area() as f64 * self.model().rates.total()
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
