//! The shortcut for many ants thinly spread over a big map.
//!
//! An ant with no other within three steps can neither meet nor block one in this tick, so its
//! place in the order has no effect. Such *loners* move first, in the order of the map, which is
//! kind to the caches. The others then take their turns in random order, and the distribution is
//! exactly that of an ordinary tick.

use std::hint::select_unpredictable;

use virants_jobs::Stream;

use crate::field::{NOWHERE, Spot};
use crate::marks::ANT;
use crate::memory::{AHEAD, prefetch};
use crate::strips::Columns;
use crate::{Anthill, Neighbors};

/// Denser colonies have too few loners, and smaller ones stay in the cache anyway.
const MIN_CELLS_PER_ANT: u64 = 24;
const MIN_ANTS: usize = 64;
/// The ants drift out of the map's order, and are sorted again after this many ticks.
const SORTED_TICKS: u64 = 128;
/// The dead stay on the roster until they are one part in this many.
const DEAD_PARTS: usize = 32;
/// The ants that are looked at before any of them moves.
const BLOCK: usize = 128;

/// What a run of such ticks keeps for speed. While it is in use, the hill's own record of where a
/// loner is, and of who is on its cell, is out of date.
#[derive(Clone, Debug, Default)]
pub(crate) struct Loners {
    /// The spot of each ant on the roster; empty when not in use.
    spots: Vec<Spot>,
    /// The places on the roster of those who were not loners in the last tick.
    others: Vec<u32>,
}

impl Anthill {
    #[inline(always)]
    pub(crate) fn has_loners(&self) -> bool {
        let settings = &self.state.settings;
        self.field.columns.is_some()
            && self.scripted == 0
            && (MIN_ANTS..=(settings.area() / MIN_CELLS_PER_ANT) as usize)
                .contains(&self.population)
    }

    /// Moves the loners, leaves only the others in the order, and returns how many moved.
    pub(crate) fn move_loners(&mut self) -> u64 {
        self.update_roster();
        let directions = Stream::new(self.state.stream.word());
        match self.state.settings.neighbors {
            Neighbors::Four => self.sift::<4>(directions),
            Neighbors::Eight => self.sift::<8>(directions),
        }
        let (state, Loners { spots, others }) = (&mut self.state, &self.loners);
        state.order.clear();
        state.order.extend(others.iter().map(|&at| state.roster[at as usize]));
        for (turn, (&at, &ant)) in others.iter().zip(&state.order).enumerate() {
            if let Some(&later) = others.get(turn + AHEAD) {
                prefetch(&state.spots, state.order[turn + AHEAD].index());
                self.field.marks.prefetch(spots[later as usize] as usize);
            }
            state.spots[ant.index()] = spots[at as usize];
            self.field.marks.register(spots[at as usize] as usize, ant);
        }
        let moved = (self.population - others.len()) as u64;
        state.turns += moved;
        moved
    }

    fn update_roster(&mut self) {
        if self.state.roster.is_empty() || self.state.tick.is_multiple_of(SORTED_TICKS) {
            self.record_loners();
            let spots = &self.state.spots;
            let mut living: Vec<_> = self.living().map(|ant| (spots[ant.index()], ant)).collect();
            living.sort_unstable_by_key(|&(spot, _)| spot);
            (self.loners.spots, self.state.roster) = living.into_iter().unzip();
        }
        let (state, Loners { spots, others }) = (&mut self.state, &mut self.loners);
        if spots.is_empty() {
            spots.extend(state.roster.iter().map(|ant| state.spots[ant.index()]));
        }
        for (turn, &at) in others.iter().enumerate() {
            if let Some(&later) = others.get(turn + AHEAD) {
                prefetch(&state.spots, state.roster[later as usize].index());
            }
            spots[at as usize] = state.spots[state.roster[at as usize].index()];
        }
        others.clear();
        if spots.len() - self.population > spots.len() / DEAD_PARTS {
            let mut living = spots.iter().map(|&spot| spot != NOWHERE);
            state.roster.retain(|_| living.next() == Some(true));
            spots.retain(|&spot| spot != NOWHERE);
        }
    }

    /// The inner loop. It looks around many ants before it moves any, so that the loads overlap.
    ///
    /// A loner that has moved may have come within three steps of a later ant, which then just
    /// takes an ordinary turn. It cannot have hidden from one: it was not within three steps of any.
    #[inline(never)]
    fn sift<const WAYS: usize>(&mut self, mut directions: Stream) {
        let columns = self.field.columns.as_deref().expect("the map is big");
        let (mut marks, Loners { spots, others }) =
            (self.field.marks.view::<true>(), &mut self.loners);
        for (first, spots) in (0..).step_by(BLOCK).zip(spots.chunks_mut(BLOCK)) {
            let mut words = [(); BLOCK / 8].map(|()| directions.word().to_le_bytes());
            let (ways, mut staying, mut count) = (words.as_flattened_mut(), [0u8; 256], 0u8);
            for (at, (&spot, way)) in (0..).zip(spots.iter().zip(&mut *ways)) {
                let alone = columns.is_alone(marks.bytes(), spot as usize);
                *way = select_unpredictable(alone, *way % WAYS as u8, Columns::STAY);
                staying[usize::from(count)] = at;
                count += u8::from(!alone);
            }
            for (spot, &way) in spots.iter_mut().zip(&*ways) {
                let from = *spot as usize;
                prefetch(marks.bytes(), columns.ahead(from));
                *spot = columns.step(from, way.into()) as Spot;
                marks.flip(from, ANT);
            }
            // Apart from the loop above, since a step often stays within one byte.
            spots.iter().for_each(|&spot| marks.flip(spot as usize, ANT));
            let living =
                staying[..count.into()].iter().filter(|&&at| spots[usize::from(at)] != NOWHERE);
            others.extend(living.map(|&at| first + u32::from(at)));
        }
    }

    /// Brings the hill's own records up to date.
    pub(crate) fn record_loners(&mut self) {
        let (state, Loners { spots, others }) = (&mut self.state, &mut self.loners);
        others.drain(..).for_each(|at| spots[at as usize] = NOWHERE);
        for (&ant, spot) in state.roster.iter().zip(spots.drain(..)) {
            if spot != NOWHERE {
                state.spots[ant.index()] = spot;
                self.field.marks.register(spot as usize, ant);
            }
        }
    }

    /// Goes back to ticks in which every ant is in the order.
    #[cold]
    pub(crate) fn drop_roster(&mut self) {
        self.record_loners();
        self.state.order = std::mem::take(&mut self.state.roster);
    }
}
