//! An ecosystem's picture.

use virants_ants::Ecosystem;

use crate::scene::Bitmap;
use crate::{Scene, captions, palette};

/// The most pixels along a side of the map, and along a side of a cell.
const MAP: u32 = 600;
const CELL: u32 = 20;

/// Every cell in its species' color, or of a map that is too big for that, evenly spaced ones.
pub fn ecosystem_scene(ecosystem: &Ecosystem) -> Scene {
    let (rows, cols) = (ecosystem.model().rows, ecosystem.model().cols);
    let stride = rows.max(cols).div_ceil(MAP) as usize;
    let lines = ecosystem.cells().chunks(cols as usize).step_by(stride);
    let values = lines.flat_map(|line| line.iter().step_by(stride));
    let mut scene = Scene::of_bitmap(Bitmap {
        across: (cols as usize).div_ceil(stride),
        size: (MAP / rows.max(cols)).clamp(1, CELL) as i32,
        colors: values.map(|&value| palette::species(value)).collect(),
    });
    let species = |(value, &count): (u8, &u32)| {
        (palette::species(value), format!("species {value}:"), count.into())
    };
    let mut entries: Vec<_> = (1..).zip(ecosystem.counts()).map(species).collect();
    entries.push((palette::species(0), "empty:".into(), ecosystem.empty().into()));
    scene.legend(&entries);
    scene.caption(0, &captions::time(ecosystem));
    scene
}
