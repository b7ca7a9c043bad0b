use virants_virus::Capture;

/// All that steers the proof search. None of it can make a proof wrong.
///
/// The values come from simultaneous perturbation and single trials, against the geometric mean
/// of the nodes on random boards with seeds under 1,000,020.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// The estimate's typical error in cells: a constant, and a factor on the root of the open cells.
    pub doubt: [f32; 2],
    /// Doublings of the cost for each `doubt` by which the estimate falls short of the need.
    pub risk: f32,
    /// How far that charge reaches into the safe side.
    pub caution: f32,
    /// How much dearer than its alternative a line may seem before it is dropped. The alternatives
    /// are another color of the prover's, a split of a merged move, and the other side's proof.
    pub move_patience: f32,
    pub merge_patience: f32,
    pub side_patience: f32,
    /// How many doubts short of the need a position must seem before the other side's proof is tried.
    pub turn_shortfall: f32,
    /// From this many open cells, the prover looks ahead before it chooses.
    pub glance_cells: i32,
}

impl Tuning {
    pub fn of(capture: Capture) -> &'static Self {
        match capture {
            Capture::Adjacent => &Self {
                doubt: [0.094, 0.067],
                risk: 5.4,
                caution: 0.5,
                move_patience: 4.0,
                merge_patience: 10.0,
                side_patience: 6.0,
                turn_shortfall: 1.1,
                glance_cells: 200,
            },
            Capture::Connected => &Self {
                doubt: [0.25, 0.2],
                risk: 5.4,
                caution: 0.6,
                move_patience: 6.0,
                merge_patience: 13.0,
                side_patience: 6.0,
                turn_shortfall: 2.0,
                glance_cells: 330,
            },
        }
    }
}
