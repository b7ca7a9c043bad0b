//! From the estimate to the work that a proof is expected to take.

use super::split::Costs;
use super::tuning::Tuning;
use crate::estimate::{CELL, SINGLES};

/// 2 to a power from 0 to 90, within 6%. It uses only operations that round the same on every
/// CPU, so a search visits the same nodes everywhere.
#[inline(always)]
fn exp2(power: f32) -> f32 {
    // Adding this leaves `power + 127` in the low bits, with 14 of them after the point.
    let fixed = (power.clamp(0.0, 90.0) + (512.0 + 127.0)).to_bits();
    f32::from_bits(fixed << 9 & 0x7fff_ffff)
}

/// For each mask, its nonempty subsets.
const SUBSETS: [[u8; 31]; 32] = {
    let (mut table, mut mask) = ([[0; 31]; 32], 0);
    while mask < 32 {
        let (mut set, mut at) = (mask as u8, 0);
        while set != 0 {
            table[mask][at] = set;
            (set, at) = ((set - 1) & mask as u8, at + 1);
        }
        mask += 1;
    }
    table
};

/// What a settled position asks of the prover.
#[derive(Clone, Copy)]
pub(super) struct Task {
    /// Whether the prover is to move.
    pub proving: bool,
    /// The mover's capturing colors.
    pub colors: u8,
    /// The open cells, and how many of them the prover must get.
    pub cells: i32,
    pub need: i32,
}

impl Task {
    /// The moves to weigh: the prover's single colors, or every merge of the opponent's.
    #[inline(always)]
    pub fn sets(self) -> &'static [u8] {
        let merges = &SUBSETS[usize::from(self.colors & 31)];
        if self.proving { &SINGLES } else { &merges[..(1 << self.colors.count_ones()) - 1] }
    }
}

/// What a proof of each move is expected to take.
pub(super) struct Outlook {
    /// The nodes, with a charge for the risk that there is no proof.
    pub costs: Costs,
    /// By how many cells the prover is expected to pass its need, after the mover's best color.
    pub spare: f32,
    /// The typical error of `spare`.
    pub doubt: f32,
}

impl Outlook {
    #[inline(always)]
    pub fn new(leads: &[i32; 32], task: Task, tuning: &Tuning) -> Self {
        // Getting `need` cells or one fewer is the difference, so the line lies halfway.
        let (sign, line) =
            (if task.proving { 1 } else { -1 }, (2 * task.need - 1 - task.cells) * CELL);
        let (cells, root) = (task.cells as f32, (task.cells as f32).sqrt());
        let doubt = tuning.doubt[0] + tuning.doubt[1] * root;
        // The logarithm of a proof's size with no cell to spare, and the spare cells that halve it.
        let (height, scale) = (0.46 * root + 0.042 * cells, 0.3 + 0.9 * root);
        let (mut spares, mut costs) = ([0.0; 32], [0.0; 32]);
        for at in 0..32 {
            spares[at] = (sign * leads[at] - line) as f32 * (0.5 / CELL as f32);
            let size = height * scale / (scale + spares[at].max(0.0));
            // A smooth hinge: next to nothing when safe, and in proportion when short.
            let shortfall = -spares[at] * (1.0 / doubt);
            let risk = 0.5 * (shortfall + (shortfall * shortfall + tuning.caution).sqrt());
            costs[at] = exp2(size + tuning.risk * risk);
        }
        let (mut by_set, mut best) = ([f32::INFINITY; 32], f32::NEG_INFINITY);
        for (at, &set) in (0..32).zip(task.sets()).filter(|&(_, set)| set & task.colors != 0) {
            by_set[usize::from(set & 31)] = costs[at];
            if set.is_power_of_two() {
                best = best.max(sign as f32 * spares[at]);
            }
        }
        Self { costs: by_set, spare: sign as f32 * best, doubt }
    }

    /// The cost of the single color that the mover would choose: the cheapest to prove if it is
    /// the prover, and the dearest if not.
    #[inline(always)]
    pub fn main_line(&self, task: Task) -> f32 {
        let costs = SINGLES
            .into_iter()
            .filter(|set| set & task.colors != 0)
            .map(|set| self.costs[usize::from(set)]);
        if task.proving { costs.fold(f32::INFINITY, f32::min) } else { costs.fold(0.0, f32::max) }
    }
}
