use virants_virus::Capture;

/// All that steers the proof search. None of it can make a proof wrong.
///
/// The values come from simultaneous perturbation, then rounding, against the geometric mean
/// of the nodes on random boards with seeds under 52000.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// Factors on the network's height and scale.
    pub height: f32,
    pub scale: f32,
    /// The estimate's typical error in cells: a constant, and terms in the square root and in
    /// the square of the open cells.
    pub doubt: [f32; 3],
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
}

impl Tuning {
    pub fn of(capture: Capture) -> &'static Self {
        match capture {
            Capture::Adjacent => &Self {
                height: 1.05,
                scale: 0.45,
                doubt: [0.094, 0.095, 5e-6],
                risk: 6.0,
                caution: 0.65,
                move_patience: 5.0,
                merge_patience: 12.0,
                side_patience: 6.0,
                turn_shortfall: 1.1,
            },
            Capture::Connected => &Self {
                height: 0.55,
                scale: 0.5,
                doubt: [0.25, 0.2, 2.2e-5],
                risk: 7.4,
                caution: 0.6,
                move_patience: 13.0,
                merge_patience: 13.0,
                side_patience: 6.0,
                turn_shortfall: 2.0,
            },
        }
    }
}
