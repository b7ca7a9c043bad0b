//! Species that beat each other in a circle, breed and mix.
//!
//! A run is a row of draws. `draw` picks two cells and `events` says what becomes of them: those
//! two are the definition, and `batch` is a quicker way to the same end.

mod batch;
mod cells;
mod checkpoint;
mod clock;
mod draw;
mod error;
mod events;
mod history;
mod model;
mod run;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use virants_base::memory;

pub use self::cells::EMPTY;
pub use self::error::EcosystemError;
pub use self::model::{GivenRates, Model, Partners, Rate, Rates};
pub use self::run::{Extinction, Goal};

use self::batch::Table;
use self::cells::Counts;
use self::clock::Clock;
use self::draw::Dice;
use self::events::Events;
use self::history::History;
use crate::memory::prefer_huge_pages;

/// Everything that decides an ecosystem's future or records its past.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct State {
    model: Model,
    seed: u64,
    clock: Clock,
    history: History,
    cells: Vec<u8>,
}

/// A map on which each cell is empty or holds a species.
#[derive(Clone, Debug)]
pub struct Ecosystem {
    state: State,
    counts: Counts,
    dice: Dice,
    events: Events,
    /// Built when the first batch is drawn.
    table: Option<Table>,
    /// The map at the start of a run's latest piece.
    cells_before: Vec<u8>,
}

impl PartialEq for Ecosystem {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl Ecosystem {
    /// One whose cells are drawn at random.
    pub fn new(model: Model, seed: u64) -> Result<Self, EcosystemError> {
        let [kill, _, breed, _] = model.rates.largest();
        // Where no cell is ever emptied or filled, none starts empty.
        let lowest = usize::from(kill == 0.0 && breed == 0.0);
        let choices = model.species() + 1 - lowest;
        let mut stream = Dice::new(seed).first_map;
        let values = std::iter::repeat_with(|| (lowest + stream.below(choices)) as i64);
        Self::with_cells(model, values, seed)
    }

    /// One whose cells hold some values, in reading order.
    ///
    /// # Panics
    /// If there are fewer values than cells.
    pub fn with_cells(
        model: Model,
        values: impl IntoIterator<Item = i64>,
        seed: u64,
    ) -> Result<Self, EcosystemError> {
        let (area, species, cols) = (model.area(), model.species(), model.cols as usize);
        memory::claim(3 * area, "so large a map")?;
        let mut cells = Vec::with_capacity(area);
        for (cell, value) in (0..area).zip(values) {
            if !(0..=species as i64).contains(&value) {
                let (row, col) = (cell / cols, cell % cols);
                return Err(EcosystemError::Cell { row, col, value, species });
            }
            cells.push(value as u8);
        }
        assert_eq!(cells.len(), area);
        let history = History::new(Counts::default());
        let mut new = Self::restore(State { model, seed, clock: Clock::default(), history, cells });
        new.state.history = History::new(new.counts);
        Ok(new)
    }

    /// Builds all that is derived from a state.
    fn restore(mut state: State) -> Self {
        // Draws land all over the map. Its pages must be chosen before they are first written.
        let mut cells = Vec::with_capacity(state.cells.len());
        prefer_huge_pages(&mut cells);
        cells.extend_from_slice(&state.cells);
        let cells_before = std::mem::replace(&mut state.cells, cells);
        let dice = Dice::new(state.seed);
        let events = Events::new(&state.model);
        let counts = cells::count(&state.cells, state.model.species());
        Self { state, counts, dice, events, table: None, cells_before }
    }

    /// Its shape and laws.
    pub fn model(&self) -> &Model {
        &self.state.model
    }

    /// Goes on with other rates.
    pub fn set_rates(&mut self, given: GivenRates) -> Result<(), EcosystemError> {
        let model = &mut self.state.model;
        model.rates = Rates::from_given(given, model.species(), model.area() as u64)?;
        (self.events, self.table) = (Events::new(model), None);
        self.state.clock.begin_epoch();
        Ok(())
    }

    /// The seed that it was made with.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// The time that has passed.
    pub fn time(&self) -> f64 {
        clock::rounded(self.state.clock.time)
    }

    /// How many draws have been made.
    pub fn draws(&self) -> u64 {
        self.state.clock.draws
    }

    /// Some times from 0 to now, each with its count of empty cells and then of each species.
    pub fn history(&self) -> Vec<(f64, &[u32])> {
        let now = self.time();
        let past = self.state.history.rows().take_while(|&(time, _)| time < now);
        let all = past.chain([(now, &self.counts)]);
        all.map(|(time, counts)| (time, &counts[..=self.model().species()])).collect()
    }

    /// The map, in reading order.
    pub fn cells(&self) -> &[u8] {
        &self.state.cells
    }

    /// How many cells each species has.
    pub fn counts(&self) -> &[u32] {
        &self.counts[1..=self.model().species()]
    }

    /// How many cells are empty.
    pub fn empty(&self) -> u32 {
        self.counts[usize::from(EMPTY)]
    }
}
