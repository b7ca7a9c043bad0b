//! A shallow alpha-beta search, to order the prover's moves. Very open positions are few, and a
//! better move in one of them shrinks all that is below.

use virants_virus::vector::Simd;
use virants_virus::{Color, Position};

use super::cost::{Leads, Target};
use super::searcher::Searcher;
use super::table::Packed;
use crate::clock::Stopped;
use crate::estimate::INFINITY;
use crate::key::{Key, Topic};
use crate::solver::tuning::{CLOSE, DEEPER_CELLS, HOPELESS, SHALLOW_PLIES};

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

/// Improves on the estimated leads of the prover's colors in a settled position.
#[inline(always)]
pub(super) fn sharpen<S: Simd>(
    searcher: &mut Searcher<S>,
    position: &Position<S>,
    target: Target,
    guesses: Leads,
) -> Result<Leads, Stopped> {
    let key = Key::new(position, Topic::ShallowSearch);
    let mut leads: Leads = searcher.tables.large.get(key);
    if leads != Leads::default() {
        return Ok(leads);
    }
    let estimator = &mut searcher.estimator;
    estimator.most_visited = searcher.clock.nodes_left();
    let position = Position { lead: 0, ..*position };
    let is_very_open = target.cells >= searcher.tuning.shallow_search_cells + DEEPER_CELLS;
    let depth = SHALLOW_PLIES[usize::from(is_very_open)];
    let mut colors = Color::ALL;
    colors.sort_by_key(|color| -guesses[color.index()]);
    let mut best = -INFINITY;
    // What the estimate missed for the best color, it has likely missed for all.
    let mut missed = None;
    for color in colors.into_iter().filter(|color| target.colors >> color.index() & 1 == 1) {
        let guess = i32::from(guesses[color.index()]);
        let mut lead = guess + missed.unwrap_or(0);
        if lead + HOPELESS > best {
            let next = position.after(&estimator.grid, position.gain(&estimator.grid, color));
            lead = -estimator.alpha_beta(&next, depth, -INFINITY, CLOSE - best);
            missed = missed.or(Some(lead - guess));
        }
        best = best.max(lead);
        leads[color.index()] = lead as i16;
    }
    let nodes = std::mem::take(&mut estimator.visited);
    searcher.clock.count_nodes(nodes)?;
    searcher.clock.statistics.shallow_nodes += nodes;
    searcher.tables.large.update(key, nodes, |entry| *entry = leads);
    Ok(leads)
}
