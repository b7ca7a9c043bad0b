//! What the two worlds' maps have in common.

/// A cell of a map, as (row, column) from the top left.
pub type Place = (u32, u32);

/// The largest map.
pub const MAX_CELLS: u64 = 100_000_000;

/// A map that cannot be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum MapError {
    #[error(
        "a map has at least 1 row and 1 column, and at most {MAX_CELLS} cells, not {rows} x {cols}"
    )]
    Size { rows: i64, cols: i64 },
    #[error("{what} {} x {}, but the map is {} x {}", found.0, found.1, map.0, map.1)]
    Shape { what: &'static str, found: (u32, u32), map: (u32, u32) },
}

/// Checks the rows and columns that a user gives.
pub(crate) fn shape_from(rows: i64, cols: i64) -> Result<(u32, u32), MapError> {
    if rows < 1 || cols < 1 || rows.saturating_mul(cols) as u64 > MAX_CELLS {
        return Err(MapError::Size { rows, cols });
    }
    Ok((rows as u32, cols as u32))
}
