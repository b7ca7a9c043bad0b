//! The argument.
//!
//! Each node has a *claim*: that from some position the prover gets what it still needs. The
//! nodes are taken in order. Each one's claim follows from those that its steps lead to, and a
//! step that leads nowhere must leave a claim that is plainly true. So by induction from the last
//! node back, every claim holds, and with them the first.
//!
//! A literal strategy needs no more than that. A settled one rests on one fact: *owning more never
//! hurts*, in a game with no move limit. [`Checker::cover`] makes it exact, and
//! [`Checker::finish_settled`] brings the limit back.

use crate::error::{ProofError, require};
use crate::rules::{Board, Cells, Position};
use crate::{MAGIC, Method, Node, ProofFile, Reply, Step, Strategy};

/// A step changes a number here by at most 1,024, so in 64 bits no file can make one wrap.
#[derive(Clone, Copy)]
struct Claim {
    position: Position,
    /// Before the move limit. The first player moves when this is even.
    plies_left: i64,
    /// In a settled strategy, how many more cells the prover must get. In a literal one, by how
    /// much its lead must still grow.
    need: i64,
    /// The moves that it takes to fill the pockets that were settled on the way here.
    fill: i64,
}

impl Claim {
    fn mover(&self) -> usize {
        self.plies_left.rem_euclid(2) as usize
    }

    fn moves_left(&self, player: usize) -> i64 {
        (self.plies_left + i64::from(self.mover() == player)).div_euclid(2)
    }

    fn is_over(&self) -> bool {
        self.plies_left <= 0 || self.position.is_blocked()
    }
}

pub fn check(proof: &ProofFile) -> Result<(), ProofError> {
    let mut board = Board {
        colored: [Cells::default(); 5],
        shifted: Cells::default(),
        connected: proof.connected,
    };
    let mut owned = [Cells::default(); 2];
    let mut healthy = Cells::default();
    for (number, &(color, owner)) in proof.cells.iter().enumerate() {
        let (row, col) = (number / proof.cols, number % proof.cols);
        owner.map_or(&mut healthy, |player| &mut owned[player]).set(row, col, true);
        if color > 0 {
            board.colored[usize::from(color - 1)].set(row, col, true);
        }
    }
    for (row, col) in (0..16).flat_map(|row| (0..32).map(move |col| (row, col))) {
        board.shifted.set(row, col, (row % 2 == 0) == proof.even_r);
    }

    let position = Position { healthy, fronts: owned.map(|cells| board.around(cells) & healthy) };
    let plies_left = (2 * proof.move_limit - proof.first_mover) as i64;
    let mut start = Claim { position, plies_left, need: 0, fill: 0 };
    let mut counts = owned.map(Cells::count);
    for &(place, color) in &proof.moves {
        require(!start.is_over(), place, "this move comes after the end of the game")?;
        let taken = board.capture(&start.position, start.mover(), color);
        counts[start.mover()] += taken.count();
        start.position = board.after(&start.position, start.mover(), taken);
        start.plies_left -= 1;
    }

    for (prover, strategy) in proof.strategies.iter().enumerate() {
        let need = match strategy.method {
            Method::Literal => i64::from(strategy.lead) - (counts[prover] - counts[1 - prover]),
            // With this many cells it has the lead, even if the opponent gets all the others.
            Method::Settled => {
                (proof.cells.len() as i64 + i64::from(strategy.lead) + 1) / 2 - counts[prover]
            }
        };
        let has_a_move_for_each_cell = need <= start.moves_left(prover);
        let claims = vec![None; strategy.nodes.len()];
        let place = strategy.place;
        let cols = proof.cols;
        Checker { board: &board, cols, strategy, prover, has_a_move_for_each_cell, claims, place }
            .run(Claim { need, ..start })?;
    }
    check_starts(proof)
}

/// Each side has a cell, so the two are never both blocked while one is healthy.
fn check_starts(proof: &ProofFile) -> Result<(), ProofError> {
    let starts = proof.cells.iter().filter(|&&(color, _)| color == 0).count();
    let has_a_cell = |player| proof.cells.iter().any(|&(_, owner)| owner == Some(player));
    let is_playable = starts == 2 && has_a_cell(0) && has_a_cell(1);
    require(is_playable, MAGIC.len() + 1, "its board needs two starts, and a cell for each player")
}

struct Checker<'a> {
    board: &'a Board,
    cols: usize,
    strategy: &'a Strategy,
    prover: usize,
    has_a_move_for_each_cell: bool,
    /// For each node that a step has led to, and that has not had its turn.
    claims: Vec<Option<Box<Claim>>>,
    /// That of the node at hand.
    place: usize,
}

impl Checker<'_> {
    fn require(&self, holds: bool, reason: &'static str) -> Result<(), ProofError> {
        require(holds, self.place, reason)
    }

    fn is_settled(&self) -> bool {
        self.strategy.method == Method::Settled
    }

    fn run(mut self, start: Claim) -> Result<(), ProofError> {
        self.follow(self.settle(start), self.strategy.opening)?;
        for (number, (place, node)) in self.strategy.nodes.iter().enumerate() {
            self.place = *place;
            self.require(self.claims[number].is_some(), "no step leads to this node")?;
            let Some(claim) = self.claims[number].take() else { continue };
            match node {
                Node::Join { step, .. } => self.follow(self.settle(*claim), *step)?,
                // The reader has seen that every color is in one of them.
                Node::Replies(replies) => {
                    for &Reply { colors, step } in replies {
                        self.follow(self.reply(&claim, colors)?, step)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The opponent names one of some colors.
    ///
    /// A settled strategy lets it take them all at once. That position covers the one after any
    /// single color, a pass included. A literal strategy may group only colors that do the same.
    fn reply(&self, claim: &Claim, colors: u8) -> Result<Claim, ProofError> {
        let named = (1..=5).filter(|color| colors >> (color - 1) & 1 == 1);
        let captures = named.map(|color| self.board.capture(&claim.position, claim.mover(), color));
        let taken = captures.fold(Cells::default(), |all, cells| all | cells);
        let is_one_move = colors.count_ones() == 1 || taken.is_empty();
        self.require(self.is_settled() || is_one_move, "a literal strategy merges captures")?;
        self.play(claim, taken)
    }

    /// The claim that is left once the mover has taken some cells.
    fn play(&self, claim: &Claim, taken: Cells) -> Result<Claim, ProofError> {
        self.require(self.is_settled() || !claim.is_over(), "the game is over before this move")?;
        let need = match (claim.mover() == self.prover, self.is_settled()) {
            (true, _) => claim.need - taken.count(),
            (false, true) => claim.need,
            (false, false) => claim.need + taken.count(),
        };
        let position = self.board.after(&claim.position, claim.mover(), taken);
        Ok(self.settle(Claim { position, plies_left: claim.plies_left - 1, need, ..*claim }))
    }

    /// Drops the cells that only one side can reach, and credits the prover with its own: its
    /// *pockets*. The opponent can never take those, and no cell that is left touches one, so
    /// what is left is a game of its own.
    fn settle(&self, claim: Claim) -> Claim {
        if !self.is_settled() {
            return claim;
        }
        let Position { healthy, fronts } = claim.position;
        let reach = fronts.map(|front| self.board.spread(front, healthy));
        let open = reach[0] & reach[1];
        let pockets = reach[self.prover] - open;

        // Naming the colors in turn, from red, fills all pockets at once, whenever they arose.
        let mut unfilled = Position { healthy: pockets, fronts };
        let mut fill = 0;
        while !unfilled.healthy.is_empty() {
            let taken = self.board.capture(&unfilled, self.prover, 1 + (fill % 5) as u8);
            unfilled = self.board.after(&unfilled, self.prover, taken);
            fill += 1;
        }
        let position = Position { healthy: open, fronts: fronts.map(|front| front & open) };
        Claim { position, need: claim.need - pockets.count(), fill: claim.fill.max(fill), ..claim }
    }

    fn follow(&mut self, mut claim: Claim, step: Step) -> Result<(), ProofError> {
        if let Some(color) = step.color {
            self.require(claim.mover() == self.prover, "the prover moves out of turn")?;
            claim = self.play(&claim, self.board.capture(&claim.position, self.prover, color))?;
        }
        match (step.next, self.strategy.method) {
            (Some(number), _) => self.arrive(claim, number),
            (None, Method::Literal) => self.finish_literal(&claim),
            (None, Method::Settled) => self.finish_settled(&claim),
        }
    }

    /// Makes a node's claim imply one more. The first to arrive fixes the node's position, and
    /// the node must do with the highest need, the longest fill and the fewest moves of them all.
    fn arrive(&mut self, claim: Claim, number: usize) -> Result<(), ProofError> {
        let node = &self.strategy.nodes[number].1;
        let is_join = matches!(node, Node::Join { .. });
        let is_provers_turn = claim.mover() == self.prover;
        self.require(is_join == is_provers_turn, "the next node is for the other side to move")?;
        let mut held = match (self.claims[number].take(), node) {
            (Some(held), _) => held,
            (None, Node::Replies(_)) => Box::new(claim),
            (None, Node::Join { changes, .. }) => Box::new(self.changed(claim, changes)?),
        };
        let phantoms = if self.is_settled() {
            self.cover(&claim.position, &held.position)?
        } else {
            let is_same = (claim.position, claim.plies_left) == (held.position, held.plies_left);
            self.require(is_same, "a literal strategy leads two positions to one node")
                .map(|()| 0)?
        };
        held.need = held.need.max(claim.need + phantoms);
        held.fill = held.fill.max(claim.fill);
        held.plies_left = held.plies_left.min(claim.plies_left);
        self.claims[number] = Some(held);
        Ok(())
    }

    /// A join's position. Any at all will do, as long as it covers those that arrive.
    fn changed(&self, mut claim: Claim, changes: &[(usize, usize)]) -> Result<Claim, ProofError> {
        let Position { healthy, fronts } = &mut claim.position;
        for &(cell, state) in changes {
            let (row, col) = (cell / self.cols, cell % self.cols);
            healthy.set(row, col, state > 0);
            fronts[self.prover].set(row, col, state == 2 || state == 4);
            fronts[1 - self.prover].set(row, col, state >= 3);
        }
        let colored = self.board.colored.iter().fold(Cells::default(), |all, &cells| all | cells);
        self.require(healthy.is_within(colored), "a join makes a start healthy").map(|()| claim)
    }

    /// Checks that the prover can play in the `real` position as if it were in the `imagined` one.
    /// Returns the number of *phantoms*: cells that are healthy only in its imagination.
    ///
    /// It names the colors that the imagined game calls for, and lets the imagined opponent name
    /// those that the real one does. Call a cell *shared* if it is healthy in both. By the four
    /// tests below, of the shared cells the prover really touches all that it imagines it does,
    /// and will after taking any phantom. And the opponent really touches no more than imagined,
    /// nor will it after taking any cell that is left out of the imagined game. Each move keeps
    /// that so. Hence every cell that the prover imagines it takes is a phantom, or really its own
    /// by then. And as they hold for any real position that is better still, the prover may
    /// always take something in place of a move that takes nothing.
    fn cover(&self, real: &Position, imagined: &Position) -> Result<i64, ProofError> {
        if real == imagined {
            return Ok(0);
        }
        let (prover, opponent) = (self.prover, 1 - self.prover);
        let shared = real.healthy & imagined.healthy;
        let phantoms = imagined.healthy - shared;
        let left_out = real.healthy - shared;
        let touches = |cells: Cells, front: Cells| (cells & shared).is_within(front);
        self.require(
            touches(imagined.fronts[prover], real.fronts[prover]),
            "the next node has the prover touch a cell that it does not",
        )?;
        self.require(
            touches(self.board.around(phantoms), real.fronts[prover]),
            "the next node gives the prover a way to a cell that it does not touch",
        )?;
        self.require(
            touches(real.fronts[opponent], imagined.fronts[opponent]),
            "the next node overlooks a cell that the opponent touches",
        )?;
        self.require(
            touches(self.board.around(left_out), imagined.fronts[opponent]),
            "the next node overlooks a way that the opponent has to a cell",
        )?;
        Ok(phantoms.count())
    }

    /// At worst, the opponent gets every healthy cell. Only the end of the game does better.
    fn finish_literal(&self, claim: &Claim) -> Result<(), ProofError> {
        let Position { healthy, fronts } = claim.position;
        let growth = match fronts.map(Cells::is_empty) {
            blocked if blocked[1 - self.prover] => healthy.count(),
            [false, false] if claim.plies_left == 0 => 0,
            _ => -healthy.count(),
        };
        self.require(growth >= claim.need, "a line ends short of the lead")
    }

    /// With no move limit, the prover would now fill its pockets and have the cells that it needs.
    ///
    /// A block changes nothing: if the prover is blocked it has all of them already, and if the
    /// opponent is, the prover is handed the rest. That leaves the limit. Either the moves that
    /// remain fill the pockets, or the prover began with a move for each cell that it needed,
    /// and takes at least one with every move.
    fn finish_settled(&self, claim: &Claim) -> Result<(), ProofError> {
        self.require(claim.need <= 0, "a line ends with too few cells")?;
        let is_in_time = claim.fill <= claim.moves_left(self.prover);
        self.require(is_in_time || self.has_a_move_for_each_cell, "a line outlasts the move limit")
    }
}
