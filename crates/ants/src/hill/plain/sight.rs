//! Whom an ant can see. Walls do not block its sight.

use crate::hill::colony::{Colony, FAR_SIGHT};
use crate::{Ant, Neighbors, Place};

/// Looking at an ant takes about as long as looking at this many cells.
const CELLS_PER_ANT: u64 = 4;
/// And a search of the quadtree about as long as looking at this many.
const CELLS_PER_SEARCH: u64 = 256;
/// A turn with no look takes about as long as looking at this many.
const CELLS_PER_TURN: u64 = 32;

/// The other ants within some steps of one: the nearest first, and of those the oldest.
pub(crate) fn near(colony: &Colony, ant: Ant, radius: u32) -> Vec<Ant> {
    let Some(from) = colony.position(ant) else { return Vec::new() };
    let mut seen = Vec::new();
    look_around(colony, from, radius, |other, steps| seen.push((steps, other)));
    seen.sort_unstable();
    seen.into_iter().map(|(_, other)| other).filter(|&other| other != ant).collect()
}

/// The cell of one of the nearest ants of another kind, if an ant sees any.
pub(super) fn nearest_stranger(colony: &mut Colony, ant: Ant, from: Place) -> Option<Place> {
    let kind = colony.ants.kind_number(ant);
    let sight = colony.ants.kind(ant).sight;
    let cost = cells_within(colony, sight).min(cost_of_all_ants(colony));
    let is_far = sight >= FAR_SIGHT && cost > CELLS_PER_SEARCH;
    colony.looks += cost / CELLS_PER_TURN;
    // With a quadtree every move is a plain one, so the looks must save more than that.
    if is_far && colony.quadtree.is_none() {
        let saved = colony.ants.census.far_sighted as u64 * (cost - CELLS_PER_SEARCH);
        if saved > colony.ants.population as u64 * CELLS_PER_TURN {
            colony.build_quadtree();
        }
    }

    let mut nearest = std::mem::take(&mut colony.in_sight);
    nearest.clear();
    let mut reach = sight;
    let mut consider = |other: Ant, steps: u32| {
        if steps <= reach && colony.ants.kind_number(other) != kind {
            if steps < reach {
                nearest.clear();
            }
            reach = steps;
            nearest.push(other);
        }
        reach
    };
    match &colony.quadtree {
        Some(quadtree) if is_far => quadtree.search(from, kind, sight, |[rows, cols]| {
            let cells = rows.flat_map(|row| cols.clone().map(move |col| (row, col)));
            let reaches = cells.filter_map(|cell| {
                Some(consider(colony.field.ant_at(cell)?, colony.field.shape.distance(from, cell)))
            });
            reaches.min().unwrap_or(sight)
        }),
        _ => look_around(colony, from, sight, |other, steps| _ = consider(other, steps)),
    }
    // The draw must not depend on the order in which they were found.
    nearest.sort_unstable();
    let stranger = colony.pick(&nearest);
    colony.in_sight = nearest;
    colony.position(stranger?)
}

/// At most.
#[inline(always)]
fn cells_within(colony: &Colony, radius: u32) -> u64 {
    let side = 2 * u64::from(radius) + 1;
    side.min(colony.settings.rows.into()) * side.min(colony.settings.cols.into())
}

#[inline(always)]
fn cost_of_all_ants(colony: &Colony) -> u64 {
    CELLS_PER_ANT * colony.ants.population as u64
}

/// Visits each ant within some steps of a cell, with its distance, in no particular order.
#[inline(always)]
fn look_around(colony: &Colony, from: Place, radius: u32, mut visit: impl FnMut(Ant, u32)) {
    let shape = colony.field.shape;
    if cells_within(colony, radius) > cost_of_all_ants(colony) {
        for ant in colony.ants.living() {
            let steps = shape.distance(from, shape.place(colony.ants.spots[ant.index()]));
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
            for col in cols {
                if let Some(ant) = colony.field.ant_at((row, col)) {
                    visit(ant, shape.distance(from, (row, col)));
                }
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
