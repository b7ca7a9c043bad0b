//! What the network sees: counts of cells, by who is nearer and which colors lead to them.

use arrayvec::ArrayVec;
use virants_virus::vector::Simd;

use crate::flood::{LAYERS, Lanes, Layers, Quad, Sides};

/// Each single color, as a set.
pub(crate) const SINGLES: [u8; 5] = [1, 2, 4, 8, 16];

/// The quads that describe a position. Each side has one for each color, and one for its leads.
pub(super) const POSITION_QUADS: usize = 12;

/// Describes a flooded position, and into `moves` each set of the mover's colors.
pub(super) fn describe(
    simd: impl Simd,
    layers: &Layers<impl Lanes>,
    sets: &[u8],
    moves: &mut [Quad; 32],
) -> [Quad; POSITION_QUADS] {
    simd.vectorize(
        #[inline(always)]
        || {
            let race = Race::new(layers);
            let dispute = race.dispute();
            let (mut mine, mut theirs) = ([0; 5], [0; 5]);
            for (color, &path) in dispute.paths.iter().enumerate() {
                [mine[color], theirs[color]] = advance(path, dispute.classes);
            }
            match sets == SINGLES {
                true => moves[..5].copy_from_slice(&mine),
                false => dispute.describe_merges(sets, moves),
            }
            // The tied cells are the same for both sides, so one counts those that both touch.
            let [tied, leading, safe, won] = race.ahead;
            let level = tied.beside(race.near[0] & race.near[0].swapped());
            let leads = Sides::count([won, safe, leading, level]);
            // Colors have no identity, so they are sorted: the largest advance comes first.
            let ([a, b, c, d, e], [f, g, h, i, j]) = (descending(mine), descending(theirs));
            [a, b, c, d, e, leads[0], f, g, h, i, j, leads[1]]
        },
    )
}

/// The race for the open cells of a flooded position.
struct Race<V> {
    /// The cells to which a side is nearer than the other by 0, 1, 2, and more moves.
    ahead: [Sides<V>; 4],
    /// The cells within one move of a side, and within two.
    near: [Sides<V>; 2],
    /// For each color, the cells that it brings a move nearer.
    paths: [Sides<V>; 5],
}

/// The part of the race that one move can turn. That band of cells is thin enough to pack.
struct Dispute<V> {
    /// The cells that a side can take now and the other within two moves; those where it leads by
    /// a move; and those where it trails by one.
    classes: [Sides<V>; 3],
    paths: [Sides<V>; 5],
}

impl<V: Lanes> Race<V> {
    #[inline(always)]
    fn new(layers: &Layers<V>) -> Self {
        let open = layers.reach & layers.reach.swapped();
        let (mut at_least, mut rings) = ([open.emptied(); 3], ArrayVec::<_, LAYERS>::new());
        for index in 0..LAYERS {
            let now = layers.get(index);
            for (lead, cells) in at_least.iter_mut().enumerate() {
                *cells = *cells | (now - layers.get(index + lead).swapped());
            }
            let mut ring = (layers.get(index + 1) & open) - now;
            if index >= 1 {
                // A cell that the other side reached two moves earlier is out of the dispute.
                ring = ring - layers.get(index - 1).swapped();
            }
            if !ring.any() {
                break;
            }
            rings.push(ring);
        }
        let (near, mut paths) = ([layers.get(0) & open, layers.get(1) & open], layers.colored);
        for path in &mut paths {
            *path = *path & near[0];
            for &ring in &rings {
                *path = *path | layers.within_a_move(path.around() & ring, ring);
            }
        }
        let [one, two, three] = [at_least[0] & open, at_least[1] & open, at_least[2] & open];
        Self { ahead: [open - one - one.swapped(), one - two, two - three, three], near, paths }
    }

    #[inline(always)]
    fn dispute(&self) -> Dispute<V::Packed> {
        let [tied, leading, ..] = self.ahead;
        let (front, band) =
            (self.near[0] & self.near[1].swapped(), tied | leading | leading.swapped());
        let (mut paths, leading) = ([band.packed(); 5], leading.packed());
        for (packed, &path) in paths.iter_mut().zip(&self.paths) {
            *packed = (path & band).packed();
        }
        Dispute { classes: [front.packed(), leading, leading.swapped()], paths }
    }
}

impl<V: Lanes> Dispute<V> {
    /// A merged move advances what any of its colors does.
    #[inline(always)]
    fn describe_merges(&self, sets: &[u8], moves: &mut [Quad; 32]) {
        // Both sides take the mover's part, so that two sets are counted at once.
        let (mut paths, mut classes) = (self.paths, self.classes);
        for cells in paths.iter_mut().chain(&mut classes) {
            *cells = cells.beside(cells.swapped());
        }
        let ([a, b, c, d, e], none) = (paths, paths[0].emptied());
        let (low, high) = ([none, a, b, a | b], [none, c, d, c | d, e, c | e, d | e, c | d | e]);
        for (quads, two) in moves.as_chunks_mut().0.iter_mut().zip(sets.chunks(2)) {
            let (one, other) = (usize::from(two[0]), usize::from(two[two.len() - 1]));
            let first = low[one & 3] | high[one >> 2 & 7];
            *quads = advance(first.beside(low[other & 3] | high[other >> 2 & 7]), classes);
        }
    }
}

/// How many cells of each class a move brings nearer. The last count is of all.
#[inline(always)]
fn advance<V: Lanes>(path: Sides<V>, [a, b, c]: [Sides<V>; 3]) -> [Quad; 2] {
    Sides::count([path & a, path & b, path & c, path])
}

/// Sorts with no branch.
#[inline(always)]
pub(super) fn descending<T: Ord + Copy>(mut values: [T; 5]) -> [T; 5] {
    for (a, b) in [(0, 3), (1, 4), (0, 2), (1, 3), (0, 1), (2, 4), (1, 2), (3, 4), (2, 3)] {
        (values[a], values[b]) = (values[a].max(values[b]), values[a].min(values[b]));
    }
    values
}

#[test]
fn the_sorting_network_sorts() {
    // One that sorts every sequence of zeros and ones sorts anything.
    for bits in 0..32 {
        assert!(descending(std::array::from_fn(|at| bits >> at & 1)).iter().rev().is_sorted());
    }
}
