//! Whom an ant can see. Walls do not block its sight.

use super::{Ant, Anthill, Neighbors, Place};

/// Looking at an ant takes about as long as looking at this many cells.
const CELLS_PER_ANT: u64 = 4;

impl Anthill {
    /// The other ants within some steps of one: the nearest first, and of those the oldest.
    pub fn near(&self, ant: Ant, radius: u32) -> Vec<Ant> {
        let Some(from) = self.position(ant) else { return Vec::new() };
        let mut seen = Vec::new();
        self.look_around(from, radius, |other, steps| seen.push((steps, other)));
        seen.sort_unstable();
        seen.into_iter().map(|(_, other)| other).filter(|&other| other != ant).collect()
    }

    /// The cell of one of the nearest ants of another kind, if an ant sees any.
    pub(super) fn nearest_stranger(&mut self, ant: Ant, from: Place) -> Option<Place> {
        let own_kind = self.kind_number(ant);
        let mut fewest_steps = u32::MAX;
        let mut nearest = std::mem::take(&mut self.in_sight);
        nearest.clear();
        let sight = self.kind(ant).sight;
        self.looks += (self.cells_within(sight) / CELLS_PER_ANT).min(self.population as u64) / 8;
        self.look_around(from, sight, |other, steps| {
            if steps <= fewest_steps && self.kind_number(other) != own_kind {
                if steps < fewest_steps {
                    nearest.clear();
                }
                fewest_steps = steps;
                nearest.push(other);
            }
        });
        // The draw must not depend on the order in which they were found.
        nearest.sort_unstable();
        let stranger = self.pick(&nearest);
        self.in_sight = nearest;
        self.position(stranger?)
    }

    /// At most.
    #[inline(always)]
    fn cells_within(&self, radius: u32) -> u64 {
        let side = 2 * u64::from(radius) + 1;
        side.min(self.field.shape.rows.into()) * side.min(self.field.shape.cols.into())
    }

    /// Visits each ant within some steps of a cell, with its distance, in no particular order.
    #[inline(always)]
    fn look_around(&self, from: Place, radius: u32, mut visit: impl FnMut(Ant, u32)) {
        let shape = self.field.shape;
        if self.cells_within(radius) > CELLS_PER_ANT * self.population as u64 {
            for ant in self.living() {
                let steps = shape.distance(from, shape.place(self.state.spots[ant.index()]));
                if steps <= radius {
                    visit(ant, steps);
                }
            }
            return;
        }
        for row in within(from.0, radius, shape.rows, shape.wraps_rows).into_iter().flatten() {
            let down = shape.distance(from, (row, from.1));
            let reach = if shape.neighbors == Neighbors::Four { radius - down } else { radius };
            for cols in within(from.1, reach, shape.cols, shape.wraps_cols) {
                self.field.ants_in_row(row, cols, |ant, col| {
                    visit(ant, shape.distance(from, (row, col)));
                });
            }
        }
    }
}

/// The places along a side that are within reach of one. The second range is beyond an edge that
/// wraps, and may be empty.
#[inline(always)]
fn within(middle: u32, reach: u32, size: u32, wraps: bool) -> [std::ops::Range<u32>; 2] {
    let reach = reach.min(size);
    let direct = middle.saturating_sub(reach)..size.min(middle + reach + 1);
    if !wraps {
        [direct, 0..0]
    } else if 2 * reach + 1 >= size {
        [0..size, 0..0]
    } else if middle < reach {
        [direct, size + middle - reach..size]
    } else {
        [direct, 0..(middle + reach + 1).saturating_sub(size)]
    }
}
