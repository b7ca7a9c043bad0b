//! Every constant that steers the solver. None of them can make a proof wrong.

use virants_virus::Capture;

use crate::estimate::CELL;

/// With more healthy cells than this for each ply that is left, no settled strategy would fit the
/// move limit, so none is sought.
pub const MOST_CELLS_PER_PLY: usize = 5;

// The AND/OR search.

/// A child's budget is at least this many times its cost.
pub const LEEWAY: f32 = 1.25;
/// How much cheaper a favorite color is made to look.
pub const FAVOR: f32 = 0.25;
/// And the move that was played, in a review.
pub const LINE_FAVOR: f32 = 0.0625;
/// A sweep is tried with this many cells to spare for each that the opponent touches.
pub const SWEEP_SPARE: f32 = 0.25;
/// Its budget, as a factor on the cost of the prover's move.
pub const SWEEP_PATIENCE: f32 = 2.0;
/// Positions with fewer open cells are many, cheap and soon repeated. They have a table of their
/// own, small enough to stay in the cache.
pub const SMALL_CELLS: i32 = 64;
/// From this many open cells, a position is estimated before the table is read.
pub const EAGER_CELLS: i32 = 20;
/// What fits in a core's own cache.
pub const SMALL_TABLE_BYTES: usize = 1 << 20;
/// The large one grows by an entry for this many nodes. More would only miss the cache.
pub const NODES_PER_LARGE_ENTRY: u64 = 8;
/// How much table to grow for each millisecond that is left: a fraction of what a busy machine,
/// slow to hand out fresh pages, can do in that time.
pub const ENTRIES_PER_MS: u64 = 3000;
/// The spare cells that halve a cost's doublings, before [`Tuning::relief`] adds to them.
pub const LEAST_RELIEF: f32 = 0.3;

// The shallow search.

/// Its usual depth, and its greater one. Even depths give larger proofs.
pub const SHALLOW_PLIES: [u32; 2] = [3, 5];
/// It goes deeper from this many more open cells.
pub const DEEPER_CELLS: i32 = 58;
/// A color that seems this far behind the best is not looked into.
pub const HOPELESS: i32 = 12 * CELL;
/// For a color this far behind the best, a bound will do.
pub const CLOSE: i32 = CELL;

// Sketches.

/// How often the two sides' sketches overturn each other at one level of caution.
pub const REVERSALS_PER_CAUTION: u32 = 8;
/// Each level asks for this many more sigmas to spare.
pub const CAUTION_SIGMAS: f32 = 1.5;
/// A position that has turned out this many times dearer than it looks is not granted.
pub const GRANT_SURPRISE: f32 = 2.6;
/// A correction is kept in the table as if it had taken this much work.
pub const OVERRULE_NODES: u64 = 1 << 10;

// Outlines.

/// The most unfinished outlines that are kept, in case their questions come back.
pub const KEPT_OUTLINES: usize = 4;
/// The most lemmas that a thread takes at a time, to expand or to prove.
pub const TASK_LEMMAS: usize = 16;
/// A lemma that was expanded this often is left to the depth-first search, which always ends.
pub const MAX_EXPANSIONS: u8 = 30;
/// How much dearer than it looked a lemma may seem before it fails.
pub const LEMMA_PATIENCE: f32 = 1000.0;
/// A cover fails much sooner, since its members can still be tried apart.
pub const COVER_PATIENCE: f32 = 9.5;
/// A layer may expand one lemma for each this many that there is still memory for, and it leaves
/// room for one more in each layer that is still to come.
pub const ROOM_PER_EXPANSION: usize = 6;
/// About how many open cells go from one layer to the next.
pub const CELLS_PER_LAYER: usize = 10;
/// Where memory is short, an outline is tidied when one in this many of its lemmas has been worked on.
pub const CHANGES_PER_TIDYING: usize = 8;

// Joins.

/// The most lemmas that are compared with each other.
pub const LONGEST_RUN: usize = 768;
/// Two lemmas are compared if they differ by about this many cells, and one more for each this
/// many open cells.
pub const NEAR_CELLS: i32 = 8;
/// How many joins are estimated for each lemma.
pub const JOIN_CANDIDATES: usize = 3;
/// A join is estimated if a rough guess at what it adds is within this many times what it may add.
pub const JOIN_DOUBT: f32 = 1.8;
/// A join that adds no more than this share of a lemma's cost ends the search for a better one.
pub const GOOD_JOIN_SHARE: f32 = 0.15;
/// A rough guess at the doublings of a cost for each cell that a lemma concedes: for the dearer of
/// the two, and for the cheaper.
pub const CONCESSION_DOUBLINGS: [f32; 2] = [0.075, 0.035];

// The two-sided search.

/// It merges colors that seem to fall short of the goal by this share of the open cells.
pub const HOPELESS_SHARE: f32 = 0.1;
/// From this many open cells, it orders colors by the best reply to each.
pub const REPLY_CELLS: i32 = 200;
/// The outlines' nodes before it begins. Most patterns that one side wins take fewer.
pub const HEAD_START_NODES: i64 = 20_000;
/// Its nodes for each of the outlines' from then on, and how many it takes at a time.
pub const RIVAL_SHARE: i64 = 4;
pub const RIVAL_TASK_NODES: u64 = 8192;

// Threads.

/// Questions that take less than this are not worth starting a thread for.
pub const SOLO_NODES: u64 = 300;

/// Those that depend on the capture, or that the tests change.
///
/// Most values come from regressions of the time on random changes to all of them at once, on
/// boards with seeds under 1,000,020.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// The estimate's standard error in cells: a constant, and a factor on the root of the open cells.
    pub sigma: [f32; 2],
    /// Doublings of a proof with no cell to spare: factors on the root of the open cells, and on them.
    pub height: [f32; 2],
    /// The spare cells that halve those doublings, as a factor on the root of the open cells.
    pub relief: f32,
    /// The share of those doublings that a whole game takes. Pockets are among its cells, and
    /// costs leave out joins, which save more the larger a strategy is.
    pub whole_game_share: f32,
    /// Doublings of the cost for each `sigma` by which the estimate falls short of the need.
    pub risk: f32,
    /// How far that charge reaches into the safe side.
    pub risk_reach: f32,
    /// How much dearer than its alternative a line may seem before it is dropped. The alternatives
    /// are another color of the prover's, a split of a merged move, and the other side's proof.
    pub move_patience: f32,
    pub merge_patience: f32,
    pub side_patience: f32,
    /// How many sigmas short of the need a position must seem before the other side's proof is tried.
    pub handover_sigmas: f32,
    /// From this many open cells, the prover looks ahead before it chooses.
    pub shallow_search_cells: i32,
    /// It does not look into a reply that seems this far from mattering.
    pub shallow_margin: i32,
    /// From this many open cells, a question gets an outline.
    pub outline_cells: i32,
    /// An outline leaves a lemma to the depth-first search if it has fewer cells or costs less.
    pub leaf_cells: i32,
    pub leaf_cost: f32,
    /// How many sigmas a position must have to spare before a sketch takes it for granted.
    pub safe_sigmas: f32,
    /// A sketch's charge for each further color in a merged move. Joins use spare cells better.
    pub merge_toll: f32,
    /// A cheaper lemma is not worth the estimates that joining it takes.
    pub join_cost: f32,
    /// A lemma is joined if that adds less than this share of its own cost.
    pub join_share: f32,
}

const ADJACENT: Tuning = Tuning {
    sigma: [0.103, 0.058],
    height: [0.45, 0.058],
    relief: 0.82,
    whole_game_share: 0.85,
    risk: 4.8,
    risk_reach: 0.5,
    move_patience: 16.0,
    merge_patience: 10.0,
    side_patience: 5.0,
    handover_sigmas: 1.5,
    shallow_search_cells: 132,
    shallow_margin: 6 * CELL,
    outline_cells: 100,
    leaf_cells: 55,
    leaf_cost: 115.0,
    safe_sigmas: 3.35,
    merge_toll: 1.16,
    join_cost: 10.0,
    join_share: 0.64,
};

const CONNECTED: Tuning = Tuning {
    sigma: [0.25, 0.17],
    height: [0.46, 0.042],
    relief: 0.9,
    whole_game_share: 0.5,
    risk: 3.5,
    risk_reach: 0.6,
    move_patience: 6.0,
    merge_patience: 13.0,
    handover_sigmas: 1.1,
    side_patience: 6.0,
    shallow_search_cells: 330,
    shallow_margin: 12 * CELL,
    safe_sigmas: 2.0,
    ..ADJACENT
};

impl Tuning {
    pub fn of(capture: Capture) -> Self {
        if capture == Capture::Adjacent { ADJACENT } else { CONNECTED }
    }

    /// Outlines even the smallest question, with bold sketches and many joins, for the tests.
    pub fn outlining_everything(self) -> Self {
        Self {
            outline_cells: 0,
            leaf_cells: 3,
            leaf_cost: 0.0,
            join_cost: 0.0,
            join_share: 4.0,
            safe_sigmas: -1.0,
            ..self
        }
    }
}
