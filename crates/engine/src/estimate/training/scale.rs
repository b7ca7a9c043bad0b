//! Standardized inputs. On plain counts, half of the units die and most others stay linear.

/// The mean and the spread of each input.
pub(super) struct Scale<const N: usize>([(f32, f32); N]);

impl<const N: usize> Scale<N> {
    pub fn of(rows: impl Iterator<Item = [f32; N]> + Clone) -> Self {
        let count = rows.clone().count() as f32;
        Self(std::array::from_fn(|at| {
            let mean = rows.clone().map(|row| row[at]).sum::<f32>() / count;
            let squares: f32 = rows.clone().map(|row| (row[at] - mean) * (row[at] - mean)).sum();
            // The margin keeps the weights of a nearly constant input within 16 bits.
            (mean, (squares / count).sqrt() + 1.0)
        }))
    }

    pub fn apply(&self, inputs: &mut [f32; N]) {
        for (input, (mean, spread)) in inputs.iter_mut().zip(self.0) {
            *input = (*input - mean) / spread;
        }
    }

    /// Changes a layer so that it gives the same sums from inputs that are not standardized.
    pub fn fold_into(&self, layer: &mut [f32], biases: &mut [f32]) {
        for (row, (mean, spread)) in layer.chunks_mut(biases.len()).zip(self.0) {
            for (weight, bias) in row.iter_mut().zip(&mut *biases) {
                *weight /= spread;
                *bias -= *weight * mean;
            }
        }
    }
}
