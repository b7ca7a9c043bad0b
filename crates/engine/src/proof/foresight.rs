//! A short look ahead for the prover. Very open positions are few, and a better move in one of
//! them shrinks all that is below.

use virants_virus::vector::Simd;
use virants_virus::{Color, Position};

use super::cost::{Leads, Task};
use super::search::Search;
use super::table::Packed;
use crate::estimate::{CELL, INFINITY};
use crate::key::{Key, Topic};

/// A color that seems this far behind the best is not looked into.
const HOPELESS: i32 = 8 * CELL;
/// For a color this far behind the best, a bound will do.
const CLOSE: i32 = CELL;

impl Packed for Leads {
    fn pack(&self) -> [u64; 2] {
        let [a, b, c, d, e] = *self;
        zerocopy::transmute!([a, b, c, d, e, 0, 0, 0])
    }

    fn unpack(words: [u64; 2]) -> Self {
        let [a, b, c, d, e, ..]: [i16; 8] = zerocopy::transmute!(words);
        [a, b, c, d, e]
    }
}

impl<S: Simd> Search<'_, '_, S> {
    /// Sharpens the leads of the prover's colors in a settled position.
    #[inline(always)]
    pub fn foresee(&mut self, open: &Position<S>, task: Task, guesses: Leads) -> Leads {
        let key = Key::new(open, Topic::Foresight);
        let mut leads: Leads = self.tables[1].get(key);
        if leads != Leads::default() {
            return leads;
        }
        let (estimator, open) = (&mut self.estimator, Position { lead: 0, ..*open });
        let depth = (3 + (task.cells - self.tuning.glance_cells) / 25).min(5) as u32;
        let mut colors = Color::ALL;
        colors.sort_by_key(|color| -guesses[color.index()]);
        // What the estimate missed for the best color, it has likely missed for all.
        let (mut best, mut missed) = (-INFINITY, None);
        for color in colors.into_iter().filter(|color| task.colors >> color.index() & 1 == 1) {
            let guess = i32::from(guesses[color.index()]);
            let mut lead = guess + missed.unwrap_or(0);
            if lead + HOPELESS > best {
                let next = open.after(&estimator.grid, open.gain(&estimator.grid, color));
                lead = -estimator.glance(&next, depth, -INFINITY, CLOSE - best);
                missed = missed.or(Some(lead - guess));
            }
            (best, leads[color.index()]) = (best.max(lead), lead as i16);
        }
        let nodes = std::mem::take(&mut estimator.glanced);
        self.clock.nodes += nodes;
        self.tables[1].update(key, nodes, |entry| *entry = leads);
        leads
    }
}
