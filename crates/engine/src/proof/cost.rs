//! From an estimate to the work that a proof is expected to take.

use super::split::Costs;
use crate::estimate::CELL;

/// How much dearer than its alternative a line may seem before it is dropped: another color of
/// the prover's, a split of a merged move, and the other side's proof.
pub(super) const MOVE_PATIENCE: f32 = 7.3;
pub(super) const MERGE_PATIENCE: f32 = 38.0;
pub(super) const SIDE_PATIENCE: f32 = 11.0;

/// 2 to a power from -100 to 100, within 6%. It uses only operations that round the same on every
/// CPU, so a search visits the same nodes everywhere.
#[inline(always)]
fn exp2(power: f32) -> f32 {
    // Adding this leaves `power + 127` in the low bits, with 14 of them after the point.
    let fixed = (power.clamp(-100.0, 100.0) + (512.0 + 127.0)).to_bits();
    f32::from_bits(fixed << 9 & 0x7fff_ffff)
}

/// The expected nodes to prove each move, given by how much the prover expects to exceed its need.
#[inline(always)]
pub(super) fn costs(margins: &[i32; 32], open: i32) -> Costs {
    let (size, root) = (open as f32, (open as f32).sqrt());
    let floor = 0.21 + 0.18 * root;
    let height = 0.75 * root + 0.021 * size;
    let decay = -1.0 / (CELL as f32 * (1.47 + 0.17 * root));
    let mut costs = [0.0; 32];
    for (cost, &margin) in costs.iter_mut().zip(margins) {
        let short = (margin as f32 * decay).max(0.0);
        *cost = exp2((floor + height * exp2(margin as f32 * decay) + 12.7 * short).min(90.0));
    }
    costs
}
