//! Cells as indices, and the steps between them.

/// An index into the bordered grid. Index 0 is a border cell, so it can stand for "nowhere".
pub(crate) type Spot = u32;
pub(crate) const NOWHERE: Spot = 0;

/// Directions as (down, right). Among the first four, bit 0 tells whether `row + col` grows and
/// bit 1 whether `row - col` does, so that counting bits sums many steps at once.
pub(crate) const STEPS: [(i32, i32); 8] =
    [(-1, 0), (0, 1), (0, -1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];

/// The direction that leads nowhere.
pub(crate) const STAY: u8 = 8;
