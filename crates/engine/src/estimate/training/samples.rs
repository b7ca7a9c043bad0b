//! Positions like those that the search meets, with labels.

use std::ops::Range;

use virants_virus::vector::Simd;
use virants_virus::{Board, Capture, Game, Layout, Position, Random, Rules, dispatch};

use crate::estimate::network::{INPUTS, MOVE_INPUTS, Networks, PHASES, phase};
use crate::estimate::{CELL, Estimator, INFINITY, SINGLES};
use crate::flood::Quad;

/// Merged moves labeled in each position, beside the single colors.
const MERGES: usize = 3;
/// A search is mostly in late positions, so with this many open cells a line may fork.
const FORKING_CELLS: Range<i32> = 40..200;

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
    networks: &Networks,
    seeds: Range<u64>,
    depth: u32,
) -> [Vec<Sample>; PHASES] {
    let mut samples = Default::default();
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
            let mut estimator = Estimator::with_networks(simd, game.grid(simd), networks);
            let mut starts = vec![(game.position(simd), random.below(2) == 0)];
            while let Some(start) = starts.pop() {
                starts.extend(walk(&mut estimator, start, depth, random, &mut samples));
            }
        });
    }
    samples
}

/// One line of a proof: the prover mostly plays its best, and the opponent plays any move, merged
/// or not, that is not much better than its best single color. Returns where more lines begin.
#[inline(always)]
fn walk<S: Simd>(
    estimator: &mut Estimator<S>,
    (mut position, mut proving): (Position<S>, bool),
    depth: u32,
    random: &mut Random,
    samples: &mut [Vec<Sample>; PHASES],
) -> Vec<(Position<S>, bool)> {
    let (grid, mut forks) = (estimator.grid, Vec::new());
    loop {
        let settled = estimator.settle(&position);
        let open = Position { lead: 0, ..settled.position };
        let colors = settled.colors();
        let cells = settled.cells();
        if colors == 0 {
            return forks;
        }
        let mut sets: Vec<u8> = SINGLES.into_iter().filter(|set| set & colors != 0).collect();
        let singles = sets.len();
        for _ in 0..MERGES {
            let set = random.below(32) as u8 & colors | sets[random.below(singles)];
            if !sets.contains(&set) {
                sets.push(set);
            }
        }
        let mut quads = [0; 32];
        let inputs = unpack(&settled.describe(&sets, &mut quads));
        let mut leads = Vec::new();
        for &set in &sets {
            let next = open.after(&grid, open.merged_gain(&grid, set));
            leads.push(-estimator.alpha_beta(&next, depth, -INFINITY, INFINITY));
        }
        let label =
            |at: usize| Move { inputs: unpack(&quads[at..]), lead: leads[at] as f32 / CELL as f32 };
        let moves = (0..sets.len()).map(label).collect();
        samples[phase(cells)].push(Sample { inputs, open_cells: cells as f32, moves });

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
        if !proving && FORKING_CELLS.contains(&cells) && random.below(5) == 0 {
            forks.push((position, proving));
        }
    }
}
