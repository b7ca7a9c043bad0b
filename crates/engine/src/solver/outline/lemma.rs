//! What is left to prove at some point of a proof, and one claim that covers two.

use virants_virus::vector::{Bits, Simd};
use virants_virus::{Cells, Grid, Position};

use crate::estimate::Settled;
use crate::key::{Key, Topic};

/// The claim that the prover can get `need` of the open cells of a settled position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::solver) struct Lemma {
    open: Cells,
    /// The open cells that the prover touches, and the other cells that are sure to be its own.
    /// Every open cell next to the latter is among the former.
    held: Cells,
    /// The open cells that the opponent touches.
    opposed: Cells,
    pub need: i32,
    pub cells: i32,
    /// Whether the prover is to move.
    pub proving: bool,
}

/// A lemma in registers, before its pockets are dropped.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Draft<S: Simd> {
    /// As the mover sees it. Its lead is not used.
    pub position: Position<S>,
    /// The prover's cells outside the healthy ones.
    pub owned: Bits<S>,
    pub need: i32,
    pub proving: bool,
}

impl Lemma {
    #[inline(always)]
    pub fn draft<S: Simd>(&self, simd: S) -> Draft<S> {
        let healthy = Bits::load(simd, &self.open);
        let held = Bits::load(simd, &self.held);
        let prover = held & healthy;
        let opponent = Bits::load(simd, &self.opposed);
        let (mine, theirs) = if self.proving { (prover, opponent) } else { (opponent, prover) };
        let position = Position { healthy, mine, theirs, lead: 0 };
        Draft { position, owned: held - healthy, need: self.need, proving: self.proving }
    }

    /// The lead in the open cells that the lemma claims.
    pub fn goal(&self) -> i32 {
        2 * self.need - self.cells
    }

    /// The same for equal claims, whatever lies outside their open cells.
    #[inline(always)]
    pub fn key<S: Simd>(&self, simd: S) -> Key {
        Key::new(&self.draft(simd).position, Topic::Lemma(self.need))
    }

    /// How much ground this lemma would give up in a join with the other: the cells of its own front
    /// that it would lose, and those that the opponent's would gain. Cells behind a front hardly
    /// matter, and those that change sides count twice.
    #[inline(always)]
    pub fn concedes<S: Simd>(&self, simd: S, other: &Self) -> i32 {
        let load = |cells| Bits::load(simd, cells);
        let open = load(&self.open);
        let held = load(&self.held);
        let lost = (held & open) - load(&other.held);
        let gained = (load(&other.opposed) - load(&self.opposed)) & (open | held);
        let turned = (lost - load(&other.open)) | (gained - open);
        (lost | gained).count() + turned.count()
    }

    /// The open cells folded onto 128 bits. Two of these differ in at most `distance` bits.
    #[inline(always)]
    pub fn silhouette(&self) -> u128 {
        let blocks: [u128; 4] = zerocopy::transmute!(self.open.0);
        blocks[0] ^ blocks[1].rotate_left(8) ^ blocks[2].rotate_left(8) ^ blocks[3].rotate_left(12)
    }

    /// How many cells are open in just one of two lemmas.
    #[inline(always)]
    pub fn distance<S: Simd>(&self, simd: S, other: &Self) -> i32 {
        Bits(Bits::load(simd, &self.open).0 ^ Bits::load(simd, &other.open).0).count()
    }

    /// A claim that dominates two, so that its strategy proves both, all with the prover to move.
    ///
    /// It is played on the cells that are open in either and lost in neither. The prover touches
    /// only what it touches or owns in both, and the opponent all that it touches in either and all
    /// that is next to the cells left out. So in the game of either lemma, by induction on the
    /// moves, the prover owns every cell that the strategy takes, and the opponent none that the
    /// strategy counts as healthy. Of the cells taken, at most those that the lemma already owned
    /// lie outside its open cells, and the need is raised by that many.
    #[inline(always)]
    pub fn join<S: Simd>(&self, simd: S, grid: &Grid<S>, other: &Self) -> Draft<S> {
        let a = self.draft(simd);
        let b = other.draft(simd);
        debug_assert!(a.proving && b.proving);
        let either = a.position.healthy | b.position.healthy;
        let healthy = either & (a.position.healthy | a.owned) & (b.position.healthy | b.owned);
        let mine = (a.position.mine | a.owned) & (b.position.mine | b.owned) & healthy;
        let theirs =
            (a.position.theirs | b.position.theirs | grid.around(either - healthy)) & healthy;
        let need = (a.need + (a.owned & healthy).count()).max(b.need + (b.owned & healthy).count());
        let position = Position { healthy, mine, theirs, lead: 0 };
        Draft { position, owned: a.owned & b.owned, need, proving: true }
    }
}

impl<S: Simd> Draft<S> {
    /// From its settled position: the lemma, and enough moves to fill the pockets that it drops.
    #[inline(always)]
    pub fn lemma(&self, settled: &Settled<S>) -> (Lemma, u16) {
        let Position { healthy, mine, theirs, .. } = settled.position;
        let (prover, opponent) = if self.proving { (mine, theirs) } else { (theirs, mine) };
        let pockets = settled.pockets(self.proving);
        let lemma = Lemma {
            open: healthy.cells(),
            held: (self.owned | pockets | prover).cells(),
            opposed: opponent.cells(),
            need: self.need - pockets.count(),
            cells: settled.cells(),
            proving: self.proving,
        };
        (lemma, settled.moves_to_fill(self.proving))
    }

    /// After the mover takes these cells.
    #[inline(always)]
    pub fn after(&self, grid: &Grid<S>, taken: Bits<S>) -> Self {
        let (owned, need) = match self.proving {
            true => (self.owned | taken, self.need - taken.count()),
            false => (self.owned, self.need),
        };
        Self { position: self.position.after(grid, taken), owned, need, proving: !self.proving }
    }
}
