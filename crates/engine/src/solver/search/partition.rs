//! Splitting the opponent's colors into groups, each to be answered as one merged move.

/// The expected work to answer each set of colors, indexed by its mask.
pub(super) type CostsBySet = [f32; 32];

/// A partition of some colors.
pub(super) struct Partition {
    groups: [u8; 5],
    count: usize,
    pub cost: f32,
}

/// Every subset of a mask, from the whole down to the empty one.
#[inline(always)]
pub(super) fn subsets(mask: u8) -> impl Iterator<Item = u8> {
    std::iter::successors(Some(mask), move |&set| Some(set.checked_sub(1)? & mask))
}

impl Partition {
    /// The partition of `colors` with the least total cost.
    #[inline(always)]
    pub fn cheapest(costs: &CostsBySet, colors: u8) -> Self {
        // Each set's lowest color is in some group: try them all. Loops of fixed shape unroll
        // into code with no branches, which beats visiting only the subsets of `colors`.
        let mut best = [0.0f32; 32];
        for set in 1..32usize {
            if set % 2 == 0 || set == usize::from(colors) {
                let rest = set & (set - 1);
                let mut least = f32::INFINITY;
                for others in subsets(rest as u8).map(usize::from) {
                    let cost = costs[(set ^ others) & 31] + best[others & 31];
                    least = if cost < least { cost } else { least };
                }
                best[set] = least;
            }
        }
        let mut partition = Self { groups: [0; 5], count: 0, cost: best[usize::from(colors)] };
        let mut left = colors;
        while left != 0 {
            let achieves = |&others: &u8| {
                costs[usize::from(left ^ others)] + best[usize::from(others)]
                    == best[usize::from(left)]
            };
            let others = subsets(left & (left - 1)).find(achieves).unwrap_or(0);
            partition.groups[partition.count] = left ^ others;
            partition.count += 1;
            left = others;
        }
        partition
    }

    #[inline(always)]
    pub fn groups(&self) -> &[u8] {
        &self.groups[..self.count]
    }

    /// The rest of a cheapest partition is the cheapest of the colors that it has.
    #[inline(always)]
    pub fn remove(&mut self, group: u8, costs: &CostsBySet) {
        let at = self.groups.iter().position(|&other| other == group).expect("it is a group");
        self.count -= 1;
        self.groups.swap(at, self.count);
        self.cost = self.groups().iter().map(|&group| costs[usize::from(group & 31)]).sum();
    }
}

/// The cost of answering a group in two parts instead; infinite for a single color.
#[inline(always)]
pub(super) fn cost_in_halves(costs: &CostsBySet, group: u8) -> f32 {
    let parts = subsets(group & (group - 1)).filter(|&part| part != 0);
    parts
        .map(|part| costs[usize::from(part)] + costs[usize::from(group ^ part)])
        .fold(f32::INFINITY, f32::min)
}
