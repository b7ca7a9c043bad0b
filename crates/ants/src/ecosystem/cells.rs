//! What a cell holds.

/// What a cell with no species holds.
pub const EMPTY: u8 = 0;

/// So many fit in half a byte, with the empty cell.
pub(super) const MAX_SPECIES: usize = 15;

/// Some of the values that a cell may hold, with a bit for each.
pub(super) type Values = u16;

#[inline(always)]
pub(super) fn bit(value: u8) -> Values {
    1 << value
}

/// Each value of a set.
pub(super) fn members(values: Values) -> impl Iterator<Item = u8> {
    (0..=MAX_SPECIES as u8).filter(move |&value| values & bit(value) != 0)
}

/// How many cells hold each value.
pub(super) type Counts = [u32; MAX_SPECIES + 1];

/// Counts the values on a map.
pub(super) fn count(cells: &[u8], species: usize) -> Counts {
    virants_simd::dispatch!(_simd => count_in_lanes(cells, species))
}

#[inline(always)]
fn count_in_lanes(cells: &[u8], species: usize) -> Counts {
    const LANES: usize = 64;
    let mut counts = Counts::default();
    let (rows, rest) = cells.as_chunks::<LANES>();
    // A byte counts so many rows without overflow.
    for block in rows.chunks(255) {
        for (value, count) in counts[..=species].iter_mut().enumerate() {
            let mut lanes = [0u8; LANES];
            for row in block {
                (0..LANES).for_each(|lane| lanes[lane] += u8::from(row[lane] == value as u8));
            }
            *count += lanes.iter().map(|&lane| u32::from(lane)).sum::<u32>();
        }
    }
    rest.iter().for_each(|&value| counts[usize::from(value)] += 1);
    counts
}
