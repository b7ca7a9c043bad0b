use virants_virus::Capture;

/// All that steers the proof search. None of it can make a proof wrong.
///
/// The values come from regressions of the nodes on random changes to all of them at once, on
/// boards with seeds under 1,000,020.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// The estimate's typical error in cells: a constant, and a factor on the root of the open cells.
    pub doubt: [f32; 2],
    /// Doublings of a proof with no cell to spare: factors on the root of the open cells, and on them.
    pub height: [f32; 2],
    /// The spare cells that halve those doublings, as a factor on the root of the open cells.
    pub relief: f32,
    /// Doublings of the cost for each `doubt` by which the estimate falls short of the need.
    pub risk: f32,
    /// How far that charge reaches into the safe side.
    pub risk_reach: f32,
    /// How much dearer than its alternative a line may seem before it is dropped. The alternatives
    /// are another color of the prover's, a split of a merged move, and the other side's proof.
    pub move_patience: f32,
    pub merge_patience: f32,
    pub side_patience: f32,
    /// How many doubts short of the need a position must seem before the other side's proof is tried.
    pub turn_shortfall: f32,
    /// From this many open cells, the prover looks ahead before it chooses.
    pub glance_cells: i32,
    /// From this many open cells, a question gets an outline.
    pub outline_cells: i32,
    /// An outline leaves a lemma to the depth-first search if it has fewer cells or costs less.
    pub leaf_cells: i32,
    pub leaf_cost: f32,
    /// How many doubts a position must have to spare before a sketch takes it for granted.
    pub safe_doubts: f32,
    /// A sketch's charge for each further color in a merged move. Joins use spare cells better.
    pub merge_toll: f32,
    /// A cheaper lemma is not worth the estimates that joining it takes.
    pub join_cost: f32,
    /// A lemma is joined if that adds less than this share of its own cost.
    pub join_share: f32,
}

const ADJACENT: Tuning = Tuning {
    doubt: [0.094, 0.056],
    height: [0.45, 0.058],
    relief: 0.82,
    risk: 4.8,
    risk_reach: 0.5,
    move_patience: 4.0,
    merge_patience: 10.0,
    side_patience: 5.0,
    turn_shortfall: 1.5,
    glance_cells: 190,
    outline_cells: 100,
    leaf_cells: 55,
    leaf_cost: 64.0,
    safe_doubts: 2.9,
    merge_toll: 1.16,
    join_cost: 10.0,
    join_share: 0.67,
};

const CONNECTED: Tuning = Tuning {
    doubt: [0.25, 0.17],
    height: [0.46, 0.042],
    relief: 0.9,
    risk: 3.5,
    risk_reach: 0.6,
    move_patience: 6.0,
    merge_patience: 13.0,
    turn_shortfall: 1.1,
    side_patience: 6.0,
    glance_cells: 330,
    safe_doubts: 2.0,
    ..ADJACENT
};

impl Tuning {
    pub fn of(capture: Capture) -> Self {
        if capture == Capture::Adjacent { ADJACENT } else { CONNECTED }
    }

    /// Outlines even the smallest question, with bold sketches and many joins, for the tests.
    pub fn outlining_everything(self) -> Self {
        let (leaf_cost, join_cost, join_share, safe_doubts) = (0.0, 0.0, 4.0, -1.0);
        Self {
            outline_cells: 0,
            leaf_cells: 3,
            leaf_cost,
            join_cost,
            join_share,
            safe_doubts,
            ..self
        }
    }
}
