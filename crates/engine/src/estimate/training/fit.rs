//! The network in floating point, fitted by Adam.

use virants_virus::{Random, dispatch};

use super::samples::{Move, Sample};
use super::scale::Scale;
use crate::estimate::network::layout::*;
use crate::estimate::network::{CONTEXT, HIDDEN, INPUTS, LINEAR_UNITS, MOVE_INPUTS, WEIGHT_BITS};

const BATCH: usize = 256;
/// Units are about 1 here. In fixed point they are this much larger, to keep their precision.
const GAIN: f32 = 16.0;
/// The cells in a unit of the output.
const LEAD_SCALE: f32 = 4.0;

pub(super) struct Model {
    weights: Vec<f32>,
    mean: Vec<f32>,
    variance: Vec<f32>,
    inputs: Scale<INPUTS>,
    moves: Scale<MOVE_INPUTS>,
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
    /// One with random weights, for inputs like those of these samples.
    pub fn new(samples: &[Sample], random: &mut Random) -> Self {
        let spread = |at| match at {
            HIDDEN_BIAS..TO_CONTEXT | CONTEXT_BIAS..MOVES => 0.0,
            _ => 0.6,
        };
        let weights =
            (0..END).map(|at| spread(at) * (random.below(2001) as f32 / 2000.0 - 0.5)).collect();
        let inputs = Scale::of(samples.iter().map(|sample| sample.inputs));
        let moves = Scale::of(samples.iter().flat_map(|sample| &sample.moves).map(|it| it.inputs));
        Self { weights, mean: vec![0.0; END], variance: vec![1.0; END], inputs, moves }
    }

    /// Turns counts into the inputs that the other methods expect.
    pub fn standardize(&self, samples: &mut [Sample]) {
        for sample in samples {
            self.inputs.apply(&mut sample.inputs);
            sample.moves.iter_mut().for_each(|it| self.moves.apply(&mut it.inputs));
        }
    }

    /// The weights in fixed point, for inputs that are plain counts.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut weights = self.weights.clone();
        let (layer, rest) = weights.split_at_mut(HIDDEN_BIAS);
        self.inputs.fold_into(layer, &mut rest[..HIDDEN]);
        let (bias, layer) = weights[CONTEXT_BIAS..OUTPUT].split_at_mut(CONTEXT);
        self.moves.fold_into(layer, bias);
        let factor = |at| match at {
            HIDDEN_BIAS..TO_CONTEXT | CONTEXT_BIAS..MOVES => GAIN / 16.0,
            TO_CONTEXT..CONTEXT_BIAS => 1.0,
            OUTPUT.. => LEAD_SCALE / GAIN,
            _ => GAIN,
        };
        let fixed = |at| (weights[at] * factor(at) * (1 << WEIGHT_BITS) as f32).round() as i16;
        (0..END).flat_map(|at| fixed(at).to_le_bytes()).collect()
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
                *weight -= rate * *mean / variance.sqrt();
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
            errors[at] = LEAD_SCALE * dot(&units[at], &weights[OUTPUT..]) - label;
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
