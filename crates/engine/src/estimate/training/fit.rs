//! The network in floating point, fitted by Adam.

use virants_virus::{Random, dispatch};

use super::samples::{Move, Sample};
use crate::estimate::network::layout::*;
use crate::estimate::network::{CONTEXT, HIDDEN, INPUTS, LINEAR_UNITS, WEIGHT_BITS};

const BATCH: usize = 128;
/// What 16 bits can hold.
const MAX_WEIGHT: f32 = 15.9;

pub(super) struct Model {
    weights: Vec<f32>,
    mean: Vec<f32>,
    variance: Vec<f32>,
}

#[inline(always)]
fn rectified<const N: usize>(sums: [f32; N]) -> [f32; N] {
    std::array::from_fn(
        |unit| if unit < LINEAR_UNITS || sums[unit] > 0.0 { sums[unit] } else { 0.0 },
    )
}

/// Adds a layer's weighted inputs to its sums.
#[inline(always)]
fn forward<const N: usize>(mut sums: [f32; N], inputs: &[f32], weights: &[f32]) -> [f32; N] {
    for (input, row) in inputs.iter().zip(weights.as_chunks::<N>().0) {
        sums = std::array::from_fn(|unit| sums[unit] + input * row[unit]);
    }
    sums
}

/// Adds to the gradient of a layer's weights, given that of its sums.
#[inline(always)]
fn backward<const N: usize>(gradient: &mut [f32], inputs: &[f32], of_sums: [f32; N]) {
    for (input, row) in inputs.iter().zip(gradient.as_chunks_mut::<N>().0) {
        *row = std::array::from_fn(|unit| row[unit] + input * of_sums[unit]);
    }
}

#[inline(always)]
fn dot(one: &[f32], other: &[f32]) -> f32 {
    let mut parts = [0.0; 4];
    for (one, other) in one.as_chunks::<4>().0.iter().zip(other.as_chunks::<4>().0) {
        parts = std::array::from_fn(|at| parts[at] + one[at] * other[at]);
    }
    parts.iter().sum()
}

impl Model {
    pub fn new(random: &mut Random) -> Self {
        let spread = |at| if at < TO_CONTEXT { 0.1 } else { 0.4 };
        let weights =
            (0..END).map(|at| spread(at) * (random.below(2001) as f32 / 2000.0 - 0.5)).collect();
        Self { weights, mean: vec![0.0; END], variance: vec![1.0; END] }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let fixed =
            |weight: &f32| ((weight * (1 << WEIGHT_BITS) as f32).round() as i16).to_le_bytes();
        self.weights.iter().flat_map(fixed).collect()
    }

    /// The root of the mean squared error.
    pub fn error(&self, samples: &[Sample]) -> f32 {
        let (mut unused, mut total) = (vec![0.0; END], 0.0);
        dispatch!(_simd => for sample in samples {
            total += self.learn(sample, &mut unused);
        });
        (total / samples.len() as f32).sqrt()
    }

    pub fn fit(&mut self, samples: &[&Sample], rate: f32) {
        dispatch!(_simd => for batch in samples.chunks(BATCH) {
            let mut gradient = [0.0; END];
            for sample in batch {
                self.learn(sample, &mut gradient);
            }
            let moments = self.mean.iter_mut().zip(&mut self.variance);
            for ((weight, (mean, variance)), slope) in self.weights.iter_mut().zip(moments).zip(gradient) {
                // The tiny terms keep a dead unit's moments from sinking to slow subnormal numbers.
                *mean = 0.9 * *mean + 0.1 * slope + 1e-20;
                *variance = 0.995 * *variance + 0.005 * slope * slope + 1e-12;
                *weight = (*weight - rate * *mean / variance.sqrt()).clamp(-MAX_WEIGHT, MAX_WEIGHT);
            }
        });
    }

    /// Adds one sample's gradient, and returns its mean squared error.
    #[inline(always)]
    fn learn(&self, sample: &Sample, gradient: &mut [f32]) -> f32 {
        let weights = &self.weights;
        let sums = forward([0.0; HIDDEN], &[1.0], &weights[HIDDEN_BIAS..]);
        let hidden = rectified(forward(sums, &sample.inputs, &weights[..INPUTS * HIDDEN]));
        let sums = forward([0.0; CONTEXT], &[1.0], &weights[CONTEXT_BIAS..]);
        let context = forward(sums, &hidden, &weights[TO_CONTEXT..]);

        let (mut units, mut errors) = ([[0.0; CONTEXT]; 8], [0.0; 8]);
        for (at, Move { inputs, lead: label, .. }) in sample.moves.iter().enumerate() {
            units[at] = rectified(forward(context, inputs, &weights[MOVES..]));
            errors[at] = dot(&units[at], &weights[OUTPUT..]) - label;
        }
        let count = sample.moves.len() as f32;
        let shared = errors.iter().sum::<f32>() / count;

        let mut of_context = [0.0; CONTEXT];
        for (at, Move { inputs, .. }) in sample.moves.iter().enumerate() {
            // Errors grow with the position, and one that all its moves share matters less.
            let slope = (errors[at] - 0.5 * shared) / (10.0 + sample.open_cells).sqrt();
            backward(&mut gradient[OUTPUT..], &[slope], units[at]);
            let of_units = forward([0.0; CONTEXT], &[slope], &weights[OUTPUT..]);
            let of_sums: [f32; CONTEXT] =
                std::array::from_fn(
                    |unit| if units[at][unit] != 0.0 { of_units[unit] } else { 0.0 },
                );
            backward(&mut gradient[MOVES..], inputs, of_sums);
            of_context = forward(of_context, &[1.0], &of_sums);
        }
        backward(&mut gradient[CONTEXT_BIAS..], &[1.0], of_context);
        backward(&mut gradient[TO_CONTEXT..], &hidden, of_context);
        let mut of_hidden = [0.0; HIDDEN];
        for (unit, slope) in
            of_hidden.iter_mut().enumerate().filter(|&(unit, _)| hidden[unit] != 0.0)
        {
            *slope = dot(&of_context, &weights[TO_CONTEXT + unit * CONTEXT..]);
        }
        backward(&mut gradient[HIDDEN_BIAS..], &[1.0], of_hidden);
        backward(gradient, &sample.inputs, of_hidden);
        dot(&errors, &errors) / count
    }
}
