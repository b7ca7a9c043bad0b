//! Positions like those that the search meets, with labels.

use std::ops::Range;

use virants_virus::vector::Simd;
use virants_virus::{Board, Capture, Game, Layout, Position, Random, Rules, dispatch};

use crate::estimate::features::{Quad, Race};
use crate::estimate::network::{INPUTS, MOVE_INPUTS};
use crate::estimate::{CELL, Estimator, INFINITY, Network, SINGLES};

/// Merged moves labeled in each position, beside the single colors.
const MERGES: usize = 3;

pub(super) struct Sample {
    pub inputs: [f32; INPUTS],
    pub open_cells: f32,
    /// Each move's counts, and the mover's lead in the open cells after it.
    pub moves: Vec<Move>,
}

pub(super) struct Move {
    pub inputs: [f32; MOVE_INPUTS],
    pub lead: f32,
}

fn unpack<const N: usize>(quads: &[Quad]) -> [f32; N] {
    std::array::from_fn(|at| f32::from((quads[at / 4] >> (16 * (at % 4))) as u16))
}

pub(super) fn gather(
    capture: Capture,
    network: &Network,
    seeds: Range<u64>,
    depth: u32,
) -> Vec<Sample> {
    let mut samples = Vec::new();
    for seed in seeds {
        let random = &mut Random::new(!seed);
        let (rows, cols) = match random.below(5) {
            0 => (4 + random.below(13), 4 + random.below(29)),
            _ => (16, 20),
        };
        let layout = [Layout::OddR, Layout::EvenR][random.below(2)];
        let rules = Rules::new(capture, layout, 100).expect("the limit is valid");
        let game = Game::new(Board::random(seed, rows, cols).expect("the size is valid"), rules);
        dispatch!(simd => {
            let mut estimator = Estimator::with_network(simd, game.grid(simd), network);
            walk(&mut estimator, game.position(simd), depth, random, &mut samples)
        });
    }
    samples
}

/// One line of a proof: the prover mostly plays its best, and the opponent plays any move, merged
/// or not, that is not much better than its best single color.
#[inline(always)]
fn walk<S: Simd>(
    estimator: &mut Estimator<S>,
    mut position: Position<S>,
    depth: u32,
    random: &mut Random,
    samples: &mut Vec<Sample>,
) {
    let (grid, mut proving) = (estimator.grid, random.below(2) == 0);
    loop {
        let open = Position { lead: 0, ..estimator.settle(&position) };
        let colors = grid.colors_in(open.mine);
        if colors == 0 {
            return;
        }
        let mut sets: Vec<u8> = SINGLES.into_iter().filter(|set| set & colors != 0).collect();
        let singles = sets.len();
        for _ in 0..MERGES {
            let set = random.below(32) as u8 & colors | sets[random.below(singles)];
            if !sets.contains(&set) {
                sets.push(set);
            }
        }
        let race = Race::new(&grid, &estimator.flood, &open);
        let (inputs, quads) =
            (unpack(&race.describe(&estimator.flood)), race.describe_moves(&sets));
        let mut leads = Vec::new();
        for &set in &sets {
            let next = open.after(&grid, open.merged_gain(&grid, set));
            leads.push(-estimator.glance(&next, depth, -INFINITY, INFINITY));
        }
        let label = |at: usize| Move {
            inputs: unpack(&quads.map(|quads| quads[at] >> 4)),
            lead: leads[at] as f32 / CELL as f32,
        };
        let moves = (0..sets.len()).map(label).collect();
        samples.push(Sample { inputs, open_cells: open.healthy.count() as f32, moves });

        let best = (0..singles).max_by_key(|&at| leads[at]).expect("some color captures");
        let ceiling = leads[best] + random.below(4 * CELL as usize) as i32;
        let choice = match proving && random.below(8) > 0 {
            true => best,
            false => {
                Some(random.below(sets.len())).filter(|&at| leads[at] <= ceiling).unwrap_or(best)
            }
        };
        position = open.after(&grid, open.merged_gain(&grid, sets[choice]));
        proving = !proving;
    }
}
