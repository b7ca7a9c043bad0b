//! How far each cell is from each player.

use arrayvec::ArrayVec;
use virants_virus::Capture;

use super::lanes::Lanes;
use super::patches::Patches;
use super::sides::Sides;
use super::tally::Quad;

/// Layers past this are not kept. Fronts on the largest board meet well within it.
pub(crate) const LAYERS: usize = 28;

/// The cells within 1, 2, 3... moves of each player, if the other stood still.
pub(crate) struct Layers<V> {
    /// The cells of each color, for both sides.
    pub colored: [Sides<V>; 5],
    patches: Option<Patches<V>>,
    /// Each contains the one before.
    layers: ArrayVec<Sides<V>, LAYERS>,
    /// All that each can reach.
    pub reach: Sides<V>,
}

impl<V: Lanes> Layers<V> {
    #[inline(always)]
    pub fn new(colored: [Sides<V>; 5], capture: Capture) -> Self {
        let patches =
            if capture == Capture::Connected { Some(Patches::new(&colored)) } else { None };
        Self { colored, patches, layers: ArrayVec::new(), reach: colored[0].emptied() }
    }

    /// Every cell that one move or another would take from these fronts.
    #[inline(always)]
    pub fn within_a_move(&self, fronts: Sides<V>, healthy: Sides<V>) -> Sides<V> {
        match &self.patches {
            Some(patches) if V::PATCHES => patches.spread(fronts, healthy),
            _ => fronts,
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, fronts: Sides<V>, healthy: Sides<V>) {
        let mut reach = self.within_a_move(fronts, healthy);
        self.layers.clear();
        loop {
            let _ = self.layers.try_push(reach);
            let edge = reach.around() & (healthy - reach);
            if !edge.any() {
                break;
            }
            reach = reach | self.within_a_move(edge, healthy);
        }
        self.reach = reach;
    }

    /// The cells within `index + 1` moves, pockets included.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Sides<V> {
        self.layers[index.min(self.layers.len() - 1)]
    }

    /// For each side, how many cells it can reach, and then how many both can.
    #[inline(always)]
    pub fn count(&self) -> [Quad; 2] {
        let none = self.reach.emptied();
        Sides::count([self.reach, self.reach & self.reach.swapped(), none, none])
    }

    /// A bound on the moves to the farthest cell of one side's pockets, if it is at most three.
    #[inline(always)]
    pub fn pocket_depth(&self, mover: bool) -> Option<u16> {
        let (pockets, none) = (self.reach - self.reach.swapped(), self.reach.emptied());
        let pockets = if mover { pockets.beside(none) } else { none.beside(pockets) };
        let depth = u16::from(pockets.any()) + 2 * u16::from((pockets - self.get(0)).any());
        (!(pockets - self.get(2)).any()).then_some(depth)
    }
}
