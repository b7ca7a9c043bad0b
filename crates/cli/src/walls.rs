//! The file of `--walls`.

use std::path::Path;

use virants_ants::Walls;
use virants_base::{Cancel, Error, Input, decoded};
use virants_virus::text::{Line, Lines, text_error};

/// A map's rows and columns: those of the flags, or else of the walls, or else `side`.
pub fn shape(rows: Option<i64>, cols: Option<i64>, walls: Option<&Walls>, side: i64) -> (i64, i64) {
    let usual =
        walls.map(Walls::shape).map_or((side, side), |(rows, cols)| (rows.into(), cols.into()));
    (rows.unwrap_or(usual.0), cols.unwrap_or(usual.1))
}

/// Reads a line for each row, of `#` and `.`. Spaces and blank lines do not count.
pub fn load(path: &Path) -> Result<Walls, Error> {
    let refuse = |problem: String| Error::file(path, problem);
    let cancel = Cancel::default();
    let mut lines = Lines::new(decoded(Input::open_or_stdin(path, &cancel)?));
    let mut rows: Vec<Vec<bool>> = Vec::new();
    while let Some(Line { number, text }) = lines.next_line().map_err(text_error(path))? {
        let is_wall = |mark| match mark {
            '#' | '.' => Ok(mark == '#'),
            _ => Err(refuse(format!("line {number}: {mark:?} is neither # (a wall) nor . (free)"))),
        };
        let marks = text.chars().filter(|mark| !mark.is_whitespace());
        let row: Vec<bool> = marks.map(is_wall).collect::<Result<_, _>>()?;
        let width = rows.first().map_or(row.len(), Vec::len);
        if row.is_empty() {
            continue;
        } else if row.len() != width {
            return Err(refuse(format!(
                "line {number} has {} cells, and the first row {width}",
                row.len()
            )));
        }
        rows.push(row);
    }
    let first = rows.first().ok_or_else(|| refuse("it has no rows of # and .".into()))?;
    Walls::new((rows.len(), first.len()), |row, col| rows[row][col])
        .map_err(|error| refuse(error.to_string()))
}
