//! A hill's picture.

use virants_ants::{Place, Snapshot};

use crate::palette::{self, INK, Rgb, WALL, WHITE};
use crate::scene::{Bitmap, LABEL_SIZE, MARGIN, Point, Shape};
use crate::{Scene, captions};

/// The longest side on which ants are drawn with their numbers.
const MAX_NUMBERED: u32 = 40;
/// The side of a cell there.
const CELL: i32 = 24;
/// The most pixels along a side of a raster, and the fewest for a block of cells.
const RASTER: u32 = 600;
const MIN_BLOCK: u32 = 3;
/// More crosses than this would hide a raster.
const MAX_CROSSES: usize = 100;

/// Numbered ants on a small map, and blocks of cells on a big one. A cross marks where an ant has
/// just lost, and a ring the ant that beat it.
pub fn hill_scene(snapshot: &Snapshot) -> Scene {
    let (rows, cols) = snapshot.shape;
    let mut scene =
        if rows.max(cols) > MAX_NUMBERED { raster(snapshot) } else { numbered(snapshot) };
    let colors = (0..).map(palette::kind);
    let entries = colors.zip(captions::kind_names(snapshot)).zip(snapshot.counts());
    scene.legend(&entries.map(|((color, name), count)| (color, name, count)).collect::<Vec<_>>());
    scene.caption(0, &captions::hill_status(snapshot));
    // The line is there even when it is empty, so that frames are of one height.
    scene.caption(0, &captions::victories(snapshot));
    scene
}

fn numbered(snapshot: &Snapshot) -> Scene {
    let (rows, cols) = snapshot.shape;
    let mut scene = Scene::around((CELL * cols as i32, CELL * rows as i32));
    let corner = |(row, col): Place| (MARGIN + CELL * col as i32, MARGIN + CELL * row as i32);
    let center = |place| -> Point { (corner(place).0 + CELL / 2, corner(place).1 + CELL / 2) };
    for place in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
        let is_wall = snapshot.walls.as_ref().is_some_and(|walls| walls.contains(place));
        let is_grave = snapshot.victories.iter().any(|victory| victory.place == place);
        let color = match (is_wall, is_grave) {
            (true, _) => WALL,
            (_, true) => palette::FIGHT,
            _ => WHITE,
        };
        scene.add(Shape::Rectangle(CELL - 1, CELL - 1), color, corner(place), "");
        if is_grave && snapshot.ants.iter().all(|ant| ant.place != place) {
            scene.add(
                Shape::Label(2 * LABEL_SIZE),
                INK,
                (center(place).0, center(place).1 + 2),
                "×",
            );
        }
    }
    for ant in &snapshot.ants {
        let color = palette::ant(ant, !snapshot.kinds.is_empty());
        let at = center(ant.place);
        if snapshot.victories.iter().any(|victory| victory.winner == ant.id) {
            scene.add(Shape::Disc(-CELL / 2 - 3), INK, at, "");
        }
        scene.add(Shape::Disc(-CELL / 2), color, at, "");
        let number = ant.id.to_string();
        let size = LABEL_SIZE.min(3 * CELL / 2 / number.len() as i32);
        scene.add(Shape::Label(size), color.contrast(), at, number);
    }
    scene
}

/// A block has the color of one of its ants' kind, or is darker where more plain ants are.
fn raster(snapshot: &Snapshot) -> Scene {
    let (rows, cols) = snapshot.shape;
    let [tall, wide] = [rows, cols].map(|side| side.div_ceil(RASTER / MIN_BLOCK));
    let down = rows.div_ceil(tall);
    let across = cols.div_ceil(wide);
    let size = (RASTER / down.max(across)).min(15) as i32;
    let block = |(row, col): Place| (row / tall * across + col / wide) as usize;
    let mut colors: Vec<Rgb> = vec![WHITE; (down * across) as usize];
    for place in snapshot.walls.iter().flat_map(|walls| walls.places()) {
        colors[block(place)] = WALL;
    }
    let mut counts = vec![0u32; colors.len()];
    snapshot.ants.iter().for_each(|ant| counts[block(ant.place)] += 1);
    let most = f64::from(counts.iter().copied().max().unwrap_or(0));
    let shade = |count: &u32| palette::ramp(0.6 - 0.6 * f64::from(*count) / most);
    let shades: Vec<Rgb> = counts.iter().map(shade).collect();
    for ant in &snapshot.ants {
        let at = block(ant.place);
        colors[at] =
            if snapshot.kinds.is_empty() { shades[at] } else { palette::kind(ant.kind.index()) };
    }
    let mut scene = Scene::of_bitmap(Bitmap { across: across as usize, size, colors });
    for victory in snapshot.victories.iter().filter(|_| snapshot.victories.len() <= MAX_CROSSES) {
        let middle = |block: u32| MARGIN + size * block as i32 + size / 2;
        let at = (middle(victory.place.1 / wide), middle(victory.place.0 / tall));
        scene.add(Shape::Label(LABEL_SIZE + 4), INK, at, "×");
    }
    scene
}
