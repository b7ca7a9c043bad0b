//! Makes the network's weights from nothing, by fitted value iteration.
//!
//! Each generation plays through fresh boards as a proof search would, merged moves included,
//! labels the moves by looking a few plies ahead with the last generation's network, and fits the
//! next to those labels. Labels at the end of a game are exact, and their truth spreads backward.

mod fit;
mod samples;
mod scale;

use std::collections::VecDeque;

use virants_virus::{Capture, Random};

use super::network::{Network, PHASES, layout};
use fit::Model;

/// Boards in a generation. Each gives about 90 positions.
const BOARDS: u64 = 100;
/// Training boards have seeds from here up, far from those of the tests and benchmarks.
const FIRST_SEED: u64 = 1 << 40;
/// Generations whose samples are fitted together.
const WINDOW: usize = 3;

/// Returns the weights file. `report` gets each generation's number, and each phase's error in
/// cells on samples that it has not yet seen.
pub fn train(capture: Capture, generations: u64, mut report: impl FnMut(u64, &[f32])) -> Vec<u8> {
    let boards =
        |generation| FIRST_SEED + generation * BOARDS..FIRST_SEED + (generation + 1) * BOARDS;
    let mut random = Random::new(0);
    let blind = Network::read(&vec![0; 2 * layout::END * PHASES]);
    let mut models = samples::gather(capture, &blind, boards(generations), 1)
        .map(|samples| Model::new(&samples, &mut random));
    let weights = |models: &[Model]| models.iter().flat_map(Model::to_bytes).collect::<Vec<_>>();
    let mut recent = VecDeque::new();
    for generation in 0..generations {
        let progress = generation as f32 / generations as f32;
        // At an even depth, a label ends on its own side's move, and a bias feeds on itself.
        let depth = if progress < 0.3 { 1 } else { 3 };
        let networks = Network::read(&weights(&models));
        let mut fresh = samples::gather(capture, &networks, boards(generation), depth);
        models.iter().zip(&mut fresh).for_each(|(model, fresh)| model.standardize(fresh));
        if generation % 50 == 49 {
            let errors = models.iter().zip(&fresh).map(|(model, fresh)| model.error(fresh));
            report(generation + 1, &errors.collect::<Vec<_>>());
        }
        recent.push_front(fresh);
        recent.truncate(WINDOW);
        for (phase, model) in models.iter_mut().enumerate() {
            let mut order: Vec<_> = recent.iter().flat_map(|samples| &samples[phase]).collect();
            for at in 1..order.len() {
                order.swap(at, random.below(at + 1));
            }
            model.fit(&order, 0.003 * (1.0 - progress) * (1.0 - progress) + 0.00002);
        }
    }
    weights(&models)
}
