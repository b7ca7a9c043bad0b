//! From the estimate to the work that a proof is expected to take.

use virants_virus::Game;

use super::partition::CostsBySet;
use crate::estimate::{CELL, SINGLES};
use crate::solver::tuning::{LEAST_RELIEF, Tuning};

/// 2 to a power from 0 to 90, within 6%. It uses only operations that round the same on every
/// CPU, so a search visits the same nodes everywhere.
#[inline(always)]
pub(in crate::solver) fn exp2(power: f32) -> f32 {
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

/// The mover's lead in the open cells after each color.
pub(in crate::solver) type Leads = [i16; 5];

/// Leads in the form that the estimator gives them.
#[inline(always)]
pub(in crate::solver) fn singles(leads: Leads) -> [i32; 32] {
    let mut all = [0; 32];
    all[..5].copy_from_slice(&leads.map(i32::from));
    all
}

/// The goal of the other side, which reaches it just when this one is missed.
#[inline(always)]
pub(crate) fn opposing_goal(goal: i32) -> i32 {
    1i32.saturating_sub(goal)
}

/// How many of the open cells a side must get to reach its goal, if the other gets the rest.
#[inline(always)]
pub(in crate::solver) fn need(goal: i32, lead: i32, open_cells: i32) -> i32 {
    (goal - lead + open_cells + 1).div_euclid(2)
}

/// What a settled position asks of the prover.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Target {
    /// Whether the prover is to move.
    pub proving: bool,
    /// The mover's capturing colors.
    pub colors: u8,
    /// The open cells, and how many of them the prover must get.
    pub cells: i32,
    pub need: i32,
}

impl Target {
    /// The need of the other side, which meets it just when the prover does not.
    #[inline(always)]
    pub fn opposing_need(self) -> i32 {
        self.cells - self.need + 1
    }

    /// The lead in the open cells that parts success from failure, in the estimate's units. It lies
    /// halfway between getting `need` cells and one fewer.
    #[inline(always)]
    pub fn line(self) -> i32 {
        (2 * self.need - 1 - self.cells) * CELL
    }

    /// The moves to weigh: the prover's single colors, or every merge of the opponent's.
    #[inline(always)]
    pub fn sets(self) -> &'static [u8] {
        let merges = &SUBSETS[usize::from(self.colors & 31)];
        if self.proving { &SINGLES } else { &merges[..(1 << self.colors.count_ones()) - 1] }
    }
}

/// What a proof of each move is expected to take.
pub(in crate::solver) struct MoveCosts {
    /// The nodes, with a charge for the risk that there is no proof.
    pub by_set: CostsBySet,
    /// By how many cells the prover is expected to pass its need, after the mover's best color.
    pub spare: f32,
    /// The standard error of `spare`.
    pub sigma: f32,
    /// The cost of the single color that the mover would choose: the cheapest to prove if it is
    /// the prover, and the dearest if not.
    pub main_line: f32,
    /// Those that it was made from, if the prover is to move.
    pub leads: Leads,
}

/// Doublings of a proof with no cell to spare, and the spare cells that halve them.
#[inline(always)]
fn shape(cells: f32, tuning: &Tuning) -> (f32, f32) {
    let root = cells.sqrt();
    (tuning.height[0] * root + tuning.height[1] * cells, LEAST_RELIEF + tuning.relief * root)
}

/// Roughly the nodes that it takes to prove the winner, if this is the lead under perfect play.
pub(crate) fn expected_nodes(game: &Game, lead: f64) -> f32 {
    let tuning = Tuning::of(game.rules().capture);
    let (height, scale) = shape(game.healthy().len() as f32, &tuning);
    exp2(tuning.whole_game_share * height * scale / (scale + lead.abs() as f32 / 2.0))
}

impl MoveCosts {
    #[inline(always)]
    pub fn new(leads: &[i32; 32], target: Target, tuning: &Tuning) -> Self {
        let line = target.line();
        let sign = if target.proving { 1 } else { -1 };
        let sigma = tuning.sigma[0] + tuning.sigma[1] * (target.cells as f32).sqrt();
        let (height, scale) = shape(target.cells as f32, tuning);
        let mut spares = [0.0; 32];
        let mut costs = [0.0; 32];
        // Whole blocks of a fixed size become vector code.
        for block in 0..target.sets().len().div_ceil(8).min(4) {
            for lane in 0..8 {
                let at = 8 * block + lane;
                spares[at] = (sign * leads[at] - line) as f32 * (0.5 / CELL as f32);
                let size = height * scale / (scale + spares[at].max(0.0));
                // A smooth hinge: next to nothing when safe, and in proportion when short.
                let shortfall = -spares[at] * (1.0 / sigma);
                let risk = 0.5 * (shortfall + (shortfall * shortfall + tuning.risk_reach).sqrt());
                costs[at] = exp2(size + tuning.risk * risk);
            }
        }
        let mut by_set = [f32::INFINITY; 32];
        let mut best = f32::NEG_INFINITY;
        let mut main_line = 0.0;
        for (at, &set) in (0..32).zip(target.sets()).filter(|&(_, set)| set & target.colors != 0) {
            by_set[usize::from(set & 31)] = costs[at];
            if set.is_power_of_two() && sign as f32 * spares[at] > best {
                best = sign as f32 * spares[at];
                main_line = costs[at];
            }
        }
        let leads = std::array::from_fn(|color| leads[color] as i16);
        Self { by_set, spare: sign as f32 * best, sigma, main_line, leads }
    }

    /// Multiplies the cost of each merged move by `toll` for every color after its first.
    #[inline(always)]
    pub fn charge_for_merges(&mut self, toll: f32) {
        let mut tolls = [1.0; 6];
        (2..6).for_each(|colors| tolls[colors] = tolls[colors - 1] * toll);
        (0..32usize).for_each(|set| self.by_set[set] *= tolls[set.count_ones() as usize]);
    }
}
