//! An ecosystem's picture.

use virants_ants::ecosystem::{EMPTY, Ecosystem, Terrain};

use crate::scene::Bitmap;
use crate::{Scene, captions, palette};

/// The most pixels along a side of the map, and along a side of a cell.
const MAP: u32 = 600;
const CELL: u32 = 20;

/// Every cell in its species' color, or of a map that is too big for that, evenly spaced ones.
///
/// A recorded map is shown with its own `time`.
pub fn ecosystem_scene(ecosystem: &Ecosystem, time: f64) -> Scene {
    let Terrain { rows, cols, .. } = *ecosystem.terrain();
    let stride = rows.max(cols).div_ceil(MAP) as usize;
    let across = |row| (0..cols).step_by(stride).map(move |col| (row, col));
    let places = (0..rows).step_by(stride).flat_map(across);
    let mut scene = Scene::of_bitmap(Bitmap {
        across: (cols as usize).div_ceil(stride),
        size: (MAP / rows.max(cols)).clamp(1, CELL) as i32,
        colors: places.map(|place| palette::cell(ecosystem.value_at(place))).collect(),
    });
    let labels = captions::species_labels(ecosystem).into_iter().zip(ecosystem.counts());
    let entry = |(value, (label, &count)): (u8, (String, &u32))| {
        (palette::cell(Some(value)), label, count.into())
    };
    let mut entries: Vec<_> = (1..).zip(labels).map(entry).collect();
    entries.push((palette::cell(Some(EMPTY)), "empty:".into(), ecosystem.empty().into()));
    if let Some(walls) = &ecosystem.terrain().walls {
        entries.push((palette::cell(None), "walls:".into(), walls.count()));
    }
    scene.legend(&entries);
    scene.caption(0, &captions::time(time));
    scene
}
