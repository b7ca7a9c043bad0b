//! The ecosystem itself: what it holds, and its draws.

use serde::{Deserialize, Serialize};
use virants_base::memory;

use super::batch::{BATCH, Table};
use super::cells::{self, Counts, EMPTY};
use super::clock::{self, Clock};
use super::draw::{Dice, Draw};
use super::error::EcosystemError;
use super::events::Events;
use super::fate::Fate;
use super::history::History;
use super::laws::Laws;
use super::rates::GivenRates;
use super::terrain::Terrain;
use crate::memory::prefer_huge_pages;
use crate::{Place, Walls};

/// Everything that decides an ecosystem's future or records its past.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct State {
    pub terrain: Terrain,
    pub laws: Laws,
    pub seed: u64,
    pub clock: Clock,
    pub history: History,
    /// A wall is [`EMPTY`] here.
    pub cells: Vec<u8>,
}

/// A map on which each cell is empty or holds a species.
#[derive(Clone, Debug)]
pub struct Ecosystem {
    pub(super) state: State,
    /// They leave out the walls.
    pub(super) counts: Counts,
    pub(super) events: Events,
    pub(super) fate: Fate,
    /// The map at a draw that a run may have to go back to.
    pub(super) earlier_cells: Vec<u8>,
    dice: Dice,
    /// The accelerator, if it applies. It is built when the first batch is drawn.
    table: Option<Option<Table>>,
}

impl PartialEq for Ecosystem {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl Ecosystem {
    /// One whose cells are drawn at random.
    pub fn new(terrain: Terrain, laws: Laws, seed: u64) -> Result<Self, EcosystemError> {
        let lowest = usize::from(!laws.name_empty());
        let choices = laws.species.count() + 1 - lowest;
        let mut stream = Dice::new(seed).first_map;
        let walls = terrain.walls.clone();
        // A wall takes a draw too, so that walls leave the rest of a seed's first map alone.
        let values = (0..).map(|cell| {
            let value = (lowest + stream.below(choices)) as i64;
            if walls.as_ref().is_some_and(|walls| walls.contains_cell(cell)) { 0 } else { value }
        });
        Self::with_cells(terrain, laws, values, seed)
    }

    /// One whose cells hold some values, in reading order.
    ///
    /// # Panics
    /// If there are fewer values than cells.
    pub fn with_cells(
        terrain: Terrain,
        laws: Laws,
        values: impl IntoIterator<Item = i64>,
        seed: u64,
    ) -> Result<Self, EcosystemError> {
        let area = terrain.area();
        let cols = terrain.cols as usize;
        let species = laws.species.count();
        // Among walls or zones, a cell also has an offset into the table and a pool.
        let is_plain = terrain.walls.is_none() && terrain.habitat.is_none();
        memory::claim(area * if is_plain { 3 } else { 8 }, "so large a map")?;
        let mut cells = Vec::with_capacity(area);
        for (cell, value) in (0..area).zip(values) {
            if !(0..=species as i64).contains(&value) {
                return Err(EcosystemError::Cell {
                    row: cell / cols,
                    col: cell % cols,
                    value,
                    species,
                });
            }
            if terrain.is_wall(cell) && value != 0 {
                return Err(EcosystemError::OnWall { row: cell / cols, col: cell % cols, value });
            }
            cells.push(value as u8);
        }
        assert_eq!(cells.len(), area);
        let history = History::new(Counts::default());
        let mut new =
            Self::restore(State { terrain, laws, seed, clock: Clock::default(), history, cells })?;
        new.state.history = History::new(new.counts);
        Ok(new)
    }

    /// Builds all that is derived from a state.
    pub(super) fn restore(mut state: State) -> Result<Self, EcosystemError> {
        let events = Events::new(&state.laws, state.terrain.zones().unwrap_or(1))?;
        // Draws land all over the map, so its pages must be chosen before they are first written.
        // The accelerator adds a cell at the end.
        let mut cells = Vec::with_capacity(state.cells.len() + 1);
        prefer_huge_pages(&mut cells);
        cells.extend_from_slice(&state.cells);
        let mut ecosystem = Self {
            earlier_cells: std::mem::replace(&mut state.cells, cells),
            dice: Dice::new(state.seed),
            state,
            counts: Counts::default(),
            fate: Fate::new(&events),
            events,
            table: None,
        };
        ecosystem.recount();
        Ok(ecosystem)
    }

    /// Goes on with other rates. Those that are left out stay as they are.
    pub fn set_rates(&mut self, given: GivenRates) -> Result<(), EcosystemError> {
        let laws = self.laws().clone().with_rates(self.terrain(), given)?;
        if laws != *self.laws() {
            self.events = Events::new(&laws, self.events.zones.len())?;
            self.fate = Fate::new(&self.events);
            self.table = None;
            self.state.laws = laws;
            self.state.clock.begin_epoch();
        }
        Ok(())
    }

    /// Its shape, walls and zones.
    pub fn terrain(&self) -> &Terrain {
        &self.state.terrain
    }

    /// Its species, reactions and rates.
    pub fn laws(&self) -> &Laws {
        &self.state.laws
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
        all.map(|(time, counts)| (time, &counts[..=self.laws().species.count()])).collect()
    }

    /// The map, in reading order. A wall is [`EMPTY`] in it.
    pub fn cells(&self) -> &[u8] {
        &self.state.cells
    }

    /// What a cell holds, or `None` for a wall.
    #[inline]
    pub fn value_at(&self, (row, col): Place) -> Option<u8> {
        let cell = (row * self.terrain().cols + col) as usize;
        (!self.terrain().is_wall(cell)).then(|| self.cells()[cell])
    }

    /// How many cells each species has.
    pub fn counts(&self) -> &[u32] {
        &self.counts[1..=self.laws().species.count()]
    }

    /// How many cells are empty.
    pub fn empty(&self) -> u32 {
        self.counts[usize::from(EMPTY)]
    }

    /// Makes all the draws before number `end`.
    pub(super) fn draw_until(&mut self, end: u64) {
        let State { terrain, laws, cells, clock, .. } = &mut self.state;
        let build = || Table::new(&self.events, terrain, laws.species.count());
        let batches_end = end - (end - clock.draws) % BATCH as u64;
        if batches_end > clock.draws
            && let Some(table) = self.table.get_or_insert_with(build)
        {
            table.draw(clock.draws..batches_end, self.dice, terrain, cells);
            clock.draws = batches_end;
        }
        while self.draws() < end {
            self.draw_plainly();
        }
        self.recount();
    }

    /// Makes the next draw, and leaves the counts out of date.
    #[inline]
    pub(super) fn draw_plainly(&mut self) {
        let State { terrain, cells, clock, .. } = &mut self.state;
        let Draw { cell, partner, chance } = self.dice.draw(terrain, clock.draws);
        clock.draws += 1;
        if terrain.is_wall(cell) {
            return;
        }
        let partner = partner.filter(|&partner| !terrain.is_wall(partner));
        let other = partner.map(|partner| cells[partner]);
        let (own, other) = self.events.outcome(terrain.zone(cell), chance, cells[cell], other);
        cells[cell] = own;
        if let Some((partner, other)) = partner.zip(other) {
            cells[partner] = other;
        }
    }

    fn recount(&mut self) {
        self.counts = cells::count(self.cells(), self.laws().species.count());
        let walls = self.terrain().walls.as_ref().map_or(0, Walls::count);
        self.counts[usize::from(EMPTY)] -= walls as u32;
    }
}
