//! The memory that a solver's threads share.

use std::time::Duration;

use super::search::{Tables, TranspositionTable};
use super::strategy::{StrategyStore, StrategyWriter};
use super::tuning::{ENTRIES_PER_MS, NODES_PER_LARGE_ENTRY, SMALL_TABLE_BYTES};
use crate::EngineError;

/// What searches have found out about one board under one set of rules.
#[derive(Debug)]
pub(super) struct SharedMemory {
    small_table: TranspositionTable,
    large_table: TranspositionTable,
    pub store: Option<StrategyStore>,
    /// Whether the search keeps even small positions in the large table.
    pub fills_large_table: bool,
    /// Since the tables were made.
    pub nodes: u64,
    /// The count at which they next grow.
    grow_at: u64,
}

impl SharedMemory {
    pub fn new(table_bytes: usize, store: Option<StrategyStore>) -> Result<Self, EngineError> {
        let small = (table_bytes / 8).min(SMALL_TABLE_BYTES);
        Ok(Self {
            small_table: TranspositionTable::new(small)?,
            large_table: TranspositionTable::new(table_bytes - small)?,
            store,
            fills_large_table: false,
            nodes: 0,
            grow_at: 0,
        })
    }

    pub fn drop_table(&mut self) -> Result<(), EngineError> {
        TranspositionTable::new(0).map(|table| self.large_table = table)
    }

    pub fn open(&mut self) -> (Tables<'_>, StrategyWriter<'_>) {
        let tables = Tables { small: self.small_table.view(), large: self.large_table.view() };
        (tables, self.store.as_mut().map(StrategyStore::writer).unwrap_or_default())
    }

    pub fn keeps_joins(&self) -> bool {
        self.store.as_ref().is_some_and(|store| store.keeps_joins)
    }

    /// Keeps the tables in step with the work, and tells for how many more nodes they will do.
    pub fn grow_tables(&mut self, time_left: Option<Duration>) -> u64 {
        if self.nodes >= self.grow_at {
            self.grow_at = 4 * self.nodes.max(256);
        }
        // Growing cannot be interrupted, so it goes only as far as the clock safely allows.
        let affordable =
            time_left.map_or(u64::MAX, |left| left.as_millis() as u64 * ENTRIES_PER_MS);
        let nodes_per_entry = if self.fills_large_table { 1 } else { NODES_PER_LARGE_ENTRY };
        let large = self.grow_at / nodes_per_entry;
        self.small_table.grow(self.grow_at.min(affordable));
        self.large_table.grow(large.min(affordable));
        self.grow_at - self.nodes
    }
}
