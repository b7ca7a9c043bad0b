//! How far each cell is from each player, and the pockets that follow from it.

use virants_virus::vector::{Bits, Simd};
use virants_virus::{Color, Grid, Position};

use crate::patches::Patches;

/// Layers past this are not kept. Fronts on the largest board meet well within it.
pub(crate) const LAYERS: usize = 28;

/// The cells within 1, 2, 3... moves of each player, if the other stood still.
pub(crate) struct Flood<S: Simd> {
    /// Each layer is (the mover's, the opponent's), and contains the one before.
    layers: [[Bits<S>; 2]; LAYERS],
    last: usize,
    pub patches: Patches<S>,
    /// All that each can reach.
    reach: [Bits<S>; 2],
}

impl<S: Simd> Flood<S> {
    #[inline(always)]
    pub fn new(simd: S, grid: &Grid<S>) -> Self {
        let nothing = [Bits::none(simd); 2];
        Self {
            layers: [nothing; LAYERS],
            last: 0,
            reach: nothing,
            patches: Patches::new(simd, grid),
        }
    }

    /// Floods a position, and returns it with each side credited with the cells that only it can
    /// reach, and those cells dropped.
    ///
    /// Without a move limit this changes no result: the owner fills such a pocket at leisure, or
    /// is handed it, and a move spent inside one is a pass on the rest of the board.
    #[inline(always)]
    pub fn settle(&mut self, grid: &Grid<S>, position: &Position<S>) -> Position<S> {
        let healthy = position.healthy;
        let mut mine = self.patches.within_a_move(grid, position.mine, healthy);
        let mut theirs = self.patches.within_a_move(grid, position.theirs, healthy);
        let mut layer = 0;
        loop {
            if layer < LAYERS {
                self.layers[layer] = [mine, theirs];
                self.last = layer;
            }
            let my_edge = grid.around(mine) & (healthy - mine);
            let their_edge = grid.around(theirs) & (healthy - theirs);
            if !(my_edge | their_edge).any() {
                break;
            }
            mine = mine | self.patches.within_a_move(grid, my_edge, healthy);
            theirs = theirs | self.patches.within_a_move(grid, their_edge, healthy);
            layer += 1;
        }
        self.reach = [mine, theirs];
        let open = mine & theirs;
        Position {
            healthy: open,
            mine: position.mine & open,
            theirs: position.theirs & open,
            lead: position.lead + mine.count() - theirs.count(),
        }
    }

    /// The cells within `index + 1` moves of (the mover, the opponent), pockets included.
    #[inline(always)]
    pub fn layer(&self, index: usize) -> [Bits<S>; 2] {
        self.layers[index.min(self.last)]
    }

    /// The cells that only one side of the flooded position can reach.
    #[inline(always)]
    pub fn pockets(&self, mover: bool) -> Bits<S> {
        self.reach[usize::from(!mover)] - self.reach[usize::from(mover)]
    }

    /// Enough moves for one side of the flooded position to fill its pockets by naming the colors
    /// in turn, from red. That one sequence fills any number of pockets together.
    #[inline(always)]
    pub fn moves_to_fill(&self, grid: &Grid<S>, position: &Position<S>, mover: bool) -> u16 {
        let side = usize::from(!mover);
        let mut pocket = self.pockets(mover);
        // A round of all five colors takes at least a layer.
        if !(pocket - self.layer(2)[side]).any() {
            let beyond_one = (pocket - self.layer(0)[side]).any();
            return 5 * u16::from(pocket.any()) + 10 * u16::from(beyond_one);
        }
        let mut front = pocket & if mover { position.mine } else { position.theirs };
        let mut moves = 0;
        while front.any() {
            let taken = grid.gain(front, pocket, Color::ALL[usize::from(moves % 5)]);
            pocket = pocket - taken;
            front = (front | grid.around(taken)) & pocket;
            moves += 1;
        }
        moves
    }
}
