//! Hills and ecosystems as text. Each fits in a `room` of so many lines and columns.

use virants_ants::ecosystem::Terrain;
use virants_ants::{Anthill, Ecosystem, Place, Snapshot};
use virants_base::text::{printable, shortened};

use super::Paint;
use crate::captions;
use crate::palette::{self, Rgb};

/// The map: ants' numbers where they fit, and otherwise a mark for each block of cells that holds
/// an ant. A letter tells an ant's kind, `#` is a wall, and `x` is where an ant has lost a fight
/// from the tick `fights_from` on; the latest is told above the map.
pub fn hill(hill: &Anthill, paint: Paint, room: (u32, u32), fights_from: Option<u64>) -> String {
    let snapshot = Snapshot::of(hill, fights_from.unwrap_or(u64::MAX));
    let has_kinds = !snapshot.kinds.is_empty();
    let mut notes = vec![captions::hill_status(&snapshot)];
    if has_kinds {
        let entry = |(kind, entry): (usize, String)| format!("{} {entry}", letter(kind));
        let entries: Vec<_> =
            captions::kinds(&snapshot).into_iter().enumerate().map(entry).collect();
        notes.push(printable(&entries.join(", ")));
    }
    let headline = fights_from.map(|_| captions::victories(&snapshot));

    let (rows, cols) = snapshot.shape;
    let max_lines =
        room.0.saturating_sub(u32::from(has_kinds) + u32::from(headline.is_some())).max(1);
    let label_width = hill.settings().max_id.ilog10() + 1 + u32::from(has_kinds);
    let is_numbered =
        rows <= max_lines && u64::from(cols) * u64::from(label_width + 1) <= room.1.into();
    let width = if is_numbered { label_width as usize } else { 1 };
    let tall = rows.div_ceil(max_lines);
    let wide = cols.div_ceil((room.1 / 2).max(1));
    let plain = |mark: &str| format!("{mark:>width$}");
    let mut blocks =
        vec![vec![plain("."); cols.div_ceil(wide) as usize]; rows.div_ceil(tall) as usize];
    let mut put =
        |(row, col): Place, text| blocks[(row / tall) as usize][(col / wide) as usize] = text;
    for place in snapshot.walls.iter().flat_map(|walls| walls.places()) {
        put(place, "#".repeat(width));
    }
    snapshot.victories.iter().for_each(|victory| put(victory.place, plain("x")));
    for ant in &snapshot.ants {
        let label = match (has_kinds, is_numbered) {
            (true, true) => format!("{}{}", letter(ant.kind.index()), ant.id),
            (true, false) => letter(ant.kind.index()).to_string(),
            (false, true) => ant.id.to_string(),
            (false, false) => "*".to_owned(),
        };
        put(ant.place, paint.on(palette::ant(ant, has_kinds), &plain(&label)));
    }
    let map = blocks.iter().map(|row| row.join(" "));
    // A line that wrapped would shift the next frame.
    let cut = |note: &String| shortened(note, (room.1 as usize).max(40) - 4);
    let lines = headline.iter().map(cut).chain(map).chain(notes.iter().map(cut));
    lines.map(|line| line + "\n").collect()
}

fn letter(kind: usize) -> char {
    (b'A'..=b'Z').nth(kind).map_or('?', char::from)
}

/// Evenly spaced cells of the map: each species' number as a hex digit and `#` for a wall, or with
/// color, two cells to a character.
pub fn ecosystem(
    ecosystem: &Ecosystem,
    paint: Paint,
    (max_lines, max_width): (u32, u32),
) -> String {
    let Terrain { rows, cols, .. } = *ecosystem.terrain();
    let value = |row: u32, col: u32| ecosystem.value_at((row, col));
    let (most_rows, most_cols) = match paint {
        Paint::Plain => (max_lines, max_width / 2),
        Paint::Colored => (2 * max_lines, max_width),
    };
    let stride = rows.div_ceil(most_rows.max(1)).max(cols.div_ceil(most_cols.max(1)));
    let across = || (0..cols).step_by(stride as usize);
    let digit = |value: Option<u8>| match value {
        None => "#".to_owned(),
        Some(0) => ".".to_owned(),
        Some(species) => format!("{species:x}"),
    };
    let plain_line = |row| across().map(|col| digit(value(row, col))).collect::<Vec<_>>().join(" ");
    let colored_line = |row: u32| {
        let pair = |col| {
            let Rgb(red, green, blue) = palette::cell(value(row, col));
            let below = (row + stride < rows).then(|| palette::cell(value(row + stride, col)));
            let back = below.map_or("49".into(), |Rgb(r, g, b)| format!("48;2;{r};{g};{b}"));
            format!("\x1b[38;2;{red};{green};{blue};{back}m▀")
        };
        across().map(pair).collect::<String>() + "\x1b[0m"
    };
    let mut lines: Vec<String> = match paint {
        Paint::Plain => (0..rows).step_by(stride as usize).map(plain_line).collect(),
        Paint::Colored => (0..rows).step_by(2 * stride as usize).map(colored_line).collect(),
    };
    let status = format!(
        "{}; {}; empty {}",
        captions::time(ecosystem.time()),
        census(ecosystem),
        ecosystem.empty()
    );
    lines.push(shortened(&printable(&status), (max_width as usize).max(40) - 4));
    lines.into_iter().map(|line| line + "\n").collect()
}

/// As `species 5, 7`, or `hare 5, lynx 7`.
fn census(ecosystem: &Ecosystem) -> String {
    let species = &ecosystem.laws().species;
    let counts = ecosystem.counts().iter().map(u32::to_string);
    if !species.are_named() {
        return format!("species {}", counts.collect::<Vec<_>>().join(", "));
    }
    let entry = |(name, count)| format!("{name} {count}");
    species.names().iter().zip(counts).map(entry).collect::<Vec<_>>().join(", ")
}
