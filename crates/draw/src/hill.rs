use virants_ants::Anthill;
use virants_virus::Color;

use crate::palette::{self, WHITE};
use crate::scene::{LABEL_SIZE, MARGIN, Shape};
use crate::{Scene, terminal};

/// The longest side on which ants are drawn with their numbers.
const MAX_NUMBERED: u32 = 40;
/// The most pixels along a side of a raster, and the fewest for a block of cells.
const RASTER: u32 = 600;
const MIN_BLOCK: u32 = 3;

/// A hill's picture: numbered ants on a small map, and on a big one a raster whose blocks are
/// darker where more ants are.
pub fn hill_scene(hill: &Anthill) -> Scene {
    let (rows, cols) = (hill.settings().rows, hill.settings().cols);
    let raster = rows.max(cols) > MAX_NUMBERED;
    let [tall, wide] = [rows, cols].map(|side| side.div_ceil(RASTER / MIN_BLOCK));
    let (down, across) = (rows.div_ceil(tall), cols.div_ceil(wide));
    let size = if raster { (RASTER / down.max(across)).min(15) as i32 } else { 24 };
    let (width, height) = (size * across as i32, size * down as i32);
    let mut scene = Scene {
        width: width + 2 * MARGIN,
        height: height + 2 * MARGIN,
        raster,
        ..Scene::default()
    };
    let mut counts = vec![0u32; (down * across) as usize];
    for ant in hill.living() {
        let (row, col) = hill.position(ant).expect("it is alive");
        counts[(row / tall * across + col / wide) as usize] += 1;
        if !raster {
            let (id, at) =
                (hill.id(ant), (MARGIN + size * col as i32 + 12, MARGIN + size * row as i32 + 12));
            let color = palette::healthy(Color::ALL[id as usize % 5]);
            scene.add(Shape::Disc(-12), color, at, "");
            scene.add(
                Shape::Label(LABEL_SIZE),
                color.contrast(),
                at,
                if id < 1000 { id.to_string() } else { String::new() },
            );
        }
    }
    let (most, gap) = (f64::from(counts.iter().copied().max().unwrap_or(0)), i32::from(!raster));
    for (block, count) in (0..).zip(counts) {
        let color = if raster && count > 0 {
            palette::ramp(0.6 - 0.6 * f64::from(count) / most)
        } else {
            WHITE
        };
        let at = (MARGIN + size * (block % across as i32), MARGIN + size * (block / across as i32));
        scene.add(Shape::Rectangle(size - gap, size - gap), color, at, "");
    }
    scene.caption(0, &terminal::hill_status(hill));
    scene
}
