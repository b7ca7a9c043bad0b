//! Makes the network's weights from nothing, by fitted value iteration.
//!
//! Each generation plays through fresh boards as a proof search would, merged moves included,
//! labels the moves by looking a few plies ahead with the last generation's network, and fits the
//! next to those labels. Labels at the end of a game are exact, and their truth spreads backward.

mod fit;
mod samples;

use virants_virus::{Capture, Random};

use super::Network;
use fit::Model;

/// Boards in a generation. Each gives about 40 positions.
const BOARDS: u64 = 100;
/// Training boards have seeds from here up, far from those of the tests and benchmarks.
const FIRST_SEED: u64 = 1 << 40;
/// Generations whose samples are fitted together.
const WINDOW: usize = 3;

/// Returns the weights file. `report` gets each generation's number and its error in cells on
/// samples that it has not yet seen.
pub fn train(capture: Capture, generations: u64, mut report: impl FnMut(u64, f32)) -> Vec<u8> {
    let mut random = Random::new(0);
    let mut model = Model::new(&mut random);
    let mut recent = std::collections::VecDeque::new();
    for generation in 0..generations {
        let progress = generation as f32 / generations as f32;
        let network = Network::new(&model.to_bytes());
        let first = FIRST_SEED + generation * BOARDS;
        let depth = 1 + (3.0 * progress) as u32;
        let fresh = samples::gather(capture, &network, first..first + BOARDS, depth);
        report(generation, model.error(&fresh));
        recent.push_front(fresh);
        recent.truncate(WINDOW);
        let mut order: Vec<_> = recent.iter().flatten().collect();
        for at in 1..order.len() {
            order.swap(at, random.below(at + 1));
        }
        model.fit(&order, 0.001 * (1.0 - progress) * (1.0 - progress) + 0.00002);
    }
    model.to_bytes()
}
