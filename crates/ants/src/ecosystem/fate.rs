//! What can still happen on a map. Each answer, once it is "nothing", stays so.

use super::cells::{Counts, EMPTY, MAX_SPECIES, Values, bit, members};
use super::events::Events;
use super::reaction::Reaction;
use super::terrain::{Partners, Terrain};

/// What some reactions of one zone can act on.
#[derive(Clone, Copy, Debug, Default)]
struct Reach {
    alone: Values,
    /// For each value, the partners that it reacts with.
    with: [Values; MAX_SPECIES + 1],
}

impl Reach {
    fn add(&mut self, reaction: Reaction) {
        match reaction {
            Reaction::Alone { from, .. } => self.alone |= bit(from),
            Reaction::Pair { from: [own, other], .. } => self.with[usize::from(own)] |= bit(other),
        }
    }

    #[inline]
    fn acts(&self, own: u8, partners: Values) -> bool {
        self.alone & bit(own) != 0 || self.with[usize::from(own)] & partners != 0
    }
}

/// What some cells hold.
#[derive(Clone, Copy, Debug, Default)]
struct Stock {
    once: Values,
    twice: Values,
}

impl Stock {
    fn of(counts: &Counts) -> Self {
        let with = |least| members(Values::MAX).filter(move |&it| counts[usize::from(it)] >= least);
        Self { once: with(1).map(bit).sum(), twice: with(2).map(bit).sum() }
    }

    #[inline]
    fn add(&mut self, value: u8) {
        self.twice |= self.once & bit(value);
        self.once |= bit(value);
    }

    /// What the others hold, if one of them holds this.
    #[inline]
    fn beside(self, value: u8) -> Values {
        self.once & !bit(value) | self.twice
    }
}

/// A map at one moment.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub terrain: &'a Terrain,
    pub cells: &'a [u8],
    pub counts: &'a Counts,
}

/// What is worked out once for a set of rates.
#[derive(Clone, Debug, Default)]
pub(super) struct Fate {
    /// By zone: all reactions, and those that change the counts. The rest are *swaps*.
    changes: Vec<Reach>,
    lasting_changes: Vec<Reach>,
    /// By zone, whether it has any swap.
    mixes: Vec<bool>,
    /// The values that some swap moves, and those of which some reaction leaves fewer.
    mobile: Values,
    mortal: Values,
    /// What each reaction needs, and what it makes that it does not need.
    recipes: Vec<(Values, Values)>,
    /// A number for each cell, which it shares with those that swaps can join it to. Built when needed.
    pools: Vec<u32>,
    /// Where a change was last found to be possible. The next search starts there.
    last_found: usize,
}

impl Fate {
    pub fn new(events: &Events) -> Self {
        let mut fate = Self::default();
        for zone in &events.zones {
            let mut changes = Reach::default();
            let mut lasting_changes = Reach::default();
            let mut mixes = false;
            for reaction in zone.iter().flatten().map(|event| event.reaction) {
                changes.add(reaction);
                if reaction.losers() == 0 {
                    mixes = true;
                    fate.mobile |= reaction.inputs();
                } else {
                    lasting_changes.add(reaction);
                    fate.mortal |= reaction.losers();
                    fate.recipes.push((reaction.inputs(), reaction.outputs() & !reaction.inputs()));
                }
            }
            fate.changes.push(changes);
            fate.lasting_changes.push(lasting_changes);
            fate.mixes.push(mixes);
        }
        fate.recipes.retain(|&(_, made)| made != 0);
        fate.recipes.sort_unstable();
        fate.recipes.dedup();
        fate
    }

    /// The species that are not lost for good: those on the map, and those that reactions may make.
    pub fn living(&self, counts: &Counts) -> Values {
        let present = Stock::of(counts).once;
        (present | self.made_from(present)) & !bit(EMPTY)
    }

    /// A species that can die out and be brought back, if there is one.
    pub fn revenant(&self, counts: &Counts) -> Option<u8> {
        members(self.made_from(Stock::of(counts).once) & self.mortal & !bit(EMPTY)).next()
    }

    /// What any chain of reactions may make from some values.
    fn made_from(&self, present: Values) -> Values {
        let mut made = 0;
        loop {
            let usable = self.recipes.iter().filter(|(needed, _)| needed & !(present | made) == 0);
            match usable.fold(0, |all, (_, new)| all | new) {
                more if more == made => return made,
                more => made = more,
            }
        }
    }

    /// Whether no draw can change the map.
    pub fn is_frozen(&mut self, view: View) -> bool {
        !can_act(view, &self.changes, &mut self.last_found, |_| None)
    }

    /// Whether the counts cannot change, however the cells are swapped about.
    ///
    /// Swaps can put the cells of a pool in any order. Where only some species move, they may not,
    /// and then this may say no when the answer is yes, but never the reverse.
    pub fn is_settled(&mut self, view: View) -> bool {
        let terrain = view.terrain;
        if self.mobile == 0 {
            return self.is_frozen(view);
        }
        let is_one_pool = terrain.partners == Partners::All
            || terrain.walls.is_none() && self.mixes.iter().all(|&mixes| mixes);
        let stocks = if is_one_pool { vec![Stock::of(view.counts)] } else { self.stocks(view) };
        let pool_of = |cell: usize| {
            let pool = if is_one_pool { 0 } else { self.pools[cell] as usize };
            let Stock { once, twice } = stocks[pool];
            let stock = Stock { once: once & self.mobile, twice: twice & self.mobile };
            (self.mobile & bit(view.cells[cell]) != 0).then_some((pool, stock))
        };
        !can_act(view, &self.lasting_changes, &mut self.last_found, pool_of)
    }

    /// What each pool holds.
    fn stocks(&mut self, View { terrain, cells, .. }: View) -> Vec<Stock> {
        if self.pools.is_empty() {
            self.pools = pools(terrain, &self.mixes);
        }
        let last_pool = self.pools.iter().copied().max().unwrap_or(0);
        let mut stocks = vec![Stock::default(); last_pool as usize + 1];
        self.pools.iter().zip(cells).for_each(|(&pool, &value)| stocks[pool as usize].add(value));
        stocks
    }
}

/// Whether any cell can react. One that `pool_of` gives a pool may come to hold any of its stock.
fn can_act(
    View { terrain, cells, counts }: View,
    zones: &[Reach],
    last_found: &mut usize,
    pool_of: impl Fn(usize) -> Option<(usize, Stock)>,
) -> bool {
    let all = Stock::of(counts);
    let acts_somewhere = |&own: &u8| zones.iter().any(|zone| zone.acts(own, all.beside(own)));
    let actors: Values = members(all.once).filter(acts_somewhere).map(bit).sum();
    if actors == 0 {
        return false;
    }
    let may_hold = |cell: usize| pool_of(cell).map_or(bit(cells[cell]), |(_, stock)| stock.once);
    let partners_of = |cell: usize, own: u8| {
        if terrain.partners == Partners::All {
            return all.beside(own);
        }
        let value_at = |other| match (pool_of(cell), pool_of(other)) {
            (Some((pool, stock)), Some((others, _))) if pool == others => stock.beside(own),
            _ => may_hold(other),
        };
        terrain.open_neighbors(cell).map(value_at).fold(0, |values, more| values | more)
    };
    let acts = |&cell: &usize| {
        let candidates = may_hold(cell) & actors;
        let zone = &zones[terrain.zone(cell)];
        candidates != 0
            && !terrain.is_wall(cell)
            && members(candidates).any(|own| zone.acts(own, partners_of(cell, own)))
    };
    let found = (*last_found..cells.len()).chain(0..*last_found).find(acts);
    *last_found = found.unwrap_or(0);
    found.is_some()
}

/// Numbers the pools from 1. All walls are in pool 0.
fn pools(terrain: &Terrain, mixes: &[bool]) -> Vec<u32> {
    let mut pools = vec![0; terrain.area()];
    let mut last_pool = 0;
    let mut frontier = Vec::new();
    for first in (0..pools.len()).filter(|&cell| !terrain.is_wall(cell)) {
        if pools[first] == 0 {
            last_pool += 1;
            pools[first] = last_pool;
            frontier.push(first);
        }
        while let Some(cell) = frontier.pop() {
            for other in terrain.open_neighbors(cell) {
                if pools[other] == 0 && (mixes[terrain.zone(cell)] || mixes[terrain.zone(other)]) {
                    pools[other] = last_pool;
                    frontier.push(other);
                }
            }
        }
    }
    pools
}
