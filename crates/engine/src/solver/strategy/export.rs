//! Writing strategies in the format that `virants_proof` reads. Nothing here is trusted: a mistake
//! only makes a proof that is refused.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;
use virants_proof::{MAGIC, Method, VERSION, crc32};
use virants_virus::vector::{Bits, Simd};
use virants_virus::{Capture, Cells, Color, Game, Grid, Layout, Player, Position, dispatch};

use super::{Handle, StrategyStore};

/// Each player's lead, and its strategy unless any play secures that.
pub(in crate::solver) fn export(
    game: &Game,
    claims: [(i32, Option<(Method, Handle)>); 2],
    store: &StrategyStore,
) -> Vec<u8> {
    let mut out = Bytes([MAGIC, &[VERSION]].concat());
    write_game(&mut out, game);
    for (lead, strategy) in claims {
        let (method, opening) = strategy.unwrap_or((Method::Literal, Handle::DONE));
        out.number((lead + game.board().area() as i32) as usize);
        out.number(usize::from(method == Method::Settled));
        Listing::of(opening, store).write(&mut out, game, opening);
    }
    let checksum = crc32(&out.0);
    [out.0, checksum.to_le_bytes().into()].concat()
}

struct Bytes(Vec<u8>);

impl Bytes {
    fn number(&mut self, mut number: usize) {
        while number >= 128 {
            self.0.push(number as u8 | 128);
            number >>= 7;
        }
        self.0.push(number as u8);
    }
}

fn write_game(out: &mut Bytes, game: &Game) {
    let board = game.board();
    let rules = game.rules();
    let start = game.at(0).expect("every game has a start");
    out.number(board.rows());
    out.number(board.cols());
    out.number(usize::from(rules.capture == Capture::Connected));
    out.number(usize::from(rules.layout == Layout::EvenR));
    out.number(rules.move_limit().into());
    for cell in board.cells() {
        let owner = start.owner(cell).map_or(0, |player| 1 + player.index());
        out.number(usize::from(board.digit(cell)) + 6 * owner);
    }
    out.number(usize::from(start.to_move() == Player::Second));
    out.number(game.moves().len());
    out.0.extend(game.moves().iter().map(|color| color.digit()));
}

/// The prover's move, if a handle has one, and the record that follows.
fn split(handle: Handle) -> (Option<Color>, Handle) {
    handle.as_play().map_or((None, handle), |(color, record)| (Some(color), record))
}

/// The records of one strategy, each after all that it leads to. A proof lists them in reverse.
struct Listing<'a> {
    store: &'a StrategyStore,
    records: Vec<Handle>,
    /// Whether each is a join or leads to one. Only their positions are needed.
    leads_to_join: Vec<bool>,
    places: FxHashMap<Handle, usize>,
}

impl<'a> Listing<'a> {
    fn of(opening: Handle, store: &'a StrategyStore) -> Self {
        let mut listing =
            Self { store, records: vec![], leads_to_join: vec![], places: FxHashMap::default() };
        // A chain of joins can be too long for recursion. The flag marks a record's second visit.
        let mut stack = vec![(split(opening).1, false)];
        while let Some((record, is_ready)) = stack.pop() {
            if record == Handle::DONE || !is_ready && listing.places.contains_key(&record) {
                continue;
            }
            let following = listing.steps(record).into_iter().map(|(_, handle)| split(handle).1);
            if is_ready {
                let is_needed =
                    |next| listing.place(next).is_some_and(|at| listing.leads_to_join[at]);
                let leads_to_join = record.is_join() || following.into_iter().any(is_needed);
                listing.leads_to_join.push(leads_to_join);
                listing.places.insert(record, listing.records.len());
                listing.records.push(record);
            } else {
                stack.push((record, true));
                stack.extend(following.map(|next| (next, false)));
            }
        }
        listing
    }

    fn place(&self, record: Handle) -> Option<usize> {
        (record != Handle::DONE).then(|| self.places[&record])
    }

    /// The opponent's colors, of which a join has none, and what follows them.
    fn steps(&self, record: Handle) -> ArrayVec<(u8, Handle), 5> {
        match record.is_join() {
            true => [(0, self.store.join(record).1)].into_iter().collect(),
            false => self.store.answers(record).collect(),
        }
    }

    fn write(&self, out: &mut Bytes, game: &Game, opening: Handle) {
        let count = self.records.len();
        let digit = |color: Option<Color>| color.map_or(0, Color::digit);
        let mut arrivals = Arrivals { game, positions: FxHashMap::default() };
        let (color, first) = split(opening);
        out.number(count);
        out.number(digit(color).into());
        out.number(usize::from(first != Handle::DONE));
        if let Some(place) = self.place(first).filter(|&place| self.leads_to_join[place]) {
            arrivals.add(place, dispatch!(simd => sets_of(&game.position(simd))), 0, color);
        }
        for (place, &record) in self.records.iter().enumerate().rev() {
            let arrival = arrivals.positions.remove(&place);
            let joined = record.is_join().then(|| self.store.join(record).0);
            for (colors, handle) in self.steps(record) {
                let (color, next) = split(handle);
                let next = self.place(next);
                out.0.push(colors + 32 * digit(color));
                out.number(next.map_or(0, |next| place - next));
                if let Some(next) = next.filter(|&next| self.leads_to_join[next]) {
                    let from = joined.or(arrival).expect("the way to a join is known");
                    arrivals.add(next, from, colors, color);
                }
            }
            if let Some((joined, arrival)) = joined.zip(arrival) {
                write_changes(out, game, &arrival, &joined);
            }
        }
    }
}

/// The healthy cells, the mover's front and the other's.
type Sets = [Cells; 3];

#[inline(always)]
fn sets_of<S: Simd>(position: &Position<S>) -> Sets {
    [position.healthy.cells(), position.mine.cells(), position.theirs.cells()]
}

/// The first position to arrive at each record that is yet to be written.
struct Arrivals<'a> {
    game: &'a Game,
    positions: FxHashMap<usize, Sets>,
}

impl Arrivals<'_> {
    /// Plays the opponent's colors, if there are any, and then the prover's, as the checker will.
    fn add(&mut self, place: usize, from: Sets, colors: u8, color: Option<Color>) {
        let game = self.game;
        self.positions.entry(place).or_insert_with(|| {
            dispatch!(simd => {
                let grid = game.grid(simd);
                let healthy = Bits::load(simd, &from[0]);
                let mine = Bits::load(simd, &from[1]);
                let theirs = Bits::load(simd, &from[2]);
                let mut position = Position { healthy, mine, theirs, lead: 0 };
                if colors != 0 {
                    position = position.after(&grid, position.merged_gain(&grid, colors));
                }
                position = without_pockets(&grid, &position);
                if let Some(color) = color {
                    position = position.after(&grid, position.gain(&grid, color));
                    position = without_pockets(&grid, &position);
                }
                sets_of(&position)
            })
        });
    }
}

#[inline(always)]
fn without_pockets<S: Simd>(grid: &Grid<S>, position: &Position<S>) -> Position<S> {
    let open = grid.spread(position.mine, position.healthy)
        & grid.spread(position.theirs, position.healthy);
    Position { healthy: open, mine: position.mine & open, theirs: position.theirs & open, lead: 0 }
}

fn write_changes(out: &mut Bytes, game: &Game, from: &Sets, to: &Sets) {
    let differing = |at: usize| (from[at] - to[at]) | (to[at] - from[at]);
    let changed = differing(0) | differing(1) | differing(2);
    out.number(changed.len());
    let mut next_cell = 0;
    for cell @ (row, col) in changed.iter() {
        let [healthy, prover, opponent] = to.each_ref().map(|set| usize::from(set.contains(cell)));
        let number = row * game.board().cols() + col;
        out.number(5 * (number - next_cell) + healthy + prover + 2 * opponent);
        next_cell = number + 1;
    }
}
