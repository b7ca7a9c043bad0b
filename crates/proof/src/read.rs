//! The format. Nothing here looks at what a strategy does.

use crate::error::{ProofError, require};

/// How every proof begins.
pub const MAGIC: &[u8] = b"virants proof\n";
/// The byte after that.
pub const VERSION: u8 = 1;
/// The largest proof.
pub const MAX_BYTES: usize = 64 << 20;

/// A game, and for each player a strategy that forces some final lead from its last position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct ProofFile {
    pub rows: usize,
    pub cols: usize,
    /// Whether a move takes whole patches.
    pub connected: bool,
    /// Whether the even rows sit to the right, and not the odd ones.
    pub even_r: bool,
    /// Each player's number of moves.
    pub move_limit: usize,
    /// In reading order, each cell's color (0 for a start) and its owner when the game began.
    pub cells: Vec<(u8, Option<usize>)>,
    /// Who moved first. If it was the second player, the first had used one move.
    pub first_mover: usize,
    /// The colors that were played since, each with its place in the file.
    pub moves: Vec<(usize, u8)>,
    pub strategies: [Strategy; 2],
}

/// How one player, the prover, forces a lead.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Strategy {
    pub place: usize,
    /// The prover's cells at the end, less the opponent's, are at least this.
    pub lead: i32,
    pub method: Method,
    pub opening: Step,
    /// Each with its place in the file. Steps lead only to later ones, so there is no cycle.
    pub nodes: Vec<(usize, Node)>,
}

/// The game that a strategy is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The real one, move by move.
    Literal,
    /// One with no move limit, in which pockets are settled, replies merged and lines joined.
    Settled,
}

/// The prover's move, if it makes one, and then the number of the next node, or the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Step {
    pub color: Option<u8>,
    pub next: Option<usize>,
}

/// A point in a strategy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    /// The opponent is to move. Each color is in just one of these.
    Replies(Vec<Reply>),
    /// The prover is to move, and goes on as if the position were a worse one.
    Join {
        /// How that differs from the first position to arrive here: each cell's number and state.
        /// 0 is infected, 1 healthy, 2 touched by the prover, 3 by the opponent, and 4 by both.
        changes: Vec<(usize, usize)>,
        /// What it does there.
        step: Step,
    },
}

/// Some of the opponent's colors, as a mask in which 1 is red, and the answer to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Reply {
    pub colors: u8,
    pub step: Step,
}

/// The usual CRC-32. It only tells damage from forgery: no conclusion rests on it.
pub fn crc32(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| crc >> 1 ^ ((crc & 1) * 0xedb8_8320);
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}

pub fn read(bytes: &[u8]) -> Result<ProofFile, ProofError> {
    require(bytes.starts_with(MAGIC), 0, "this is not a virants proof")?;
    require(bytes.len() <= MAX_BYTES, MAX_BYTES, "a proof has at most 64 MiB")?;
    let (body, checksum) = bytes.split_at(bytes.len() - 4);
    let mut input = Reader { bytes: body, place: MAGIC.len() };
    require(input.byte()? == VERSION, MAGIC.len(), "this release reads only version 1")?;
    let is_intact = crc32(body).to_le_bytes() == checksum;
    require(is_intact, body.len(), "the checksum is wrong, so the file is cut or damaged")?;

    let rows = input.number(2, 16)?;
    let cols = input.number(2, 32)?;
    let proof = ProofFile {
        rows,
        cols,
        connected: input.number(0, 1)? == 1,
        even_r: input.number(0, 1)? == 1,
        move_limit: input.number(1, 10_000)?,
        cells: input.repeat(rows * cols, |input, _| input.cell())?,
        first_mover: input.number(0, 1)?,
        moves: input.list(20_000, |input, _| Ok((input.place, input.number(1, 5)? as u8)))?,
        strategies: [input.strategy(rows * cols)?, input.strategy(rows * cols)?],
    };
    require(input.place == body.len(), input.place, "more bytes follow the two strategies")?;
    Ok(proof)
}

struct Reader<'a> {
    bytes: &'a [u8],
    place: usize,
}

impl Reader<'_> {
    fn byte(&mut self) -> Result<u8, ProofError> {
        require(self.place < self.bytes.len(), self.place, "the proof ends too soon")?;
        self.place += 1;
        Ok(self.bytes[self.place - 1])
    }

    /// Up to four bytes of seven bits, the lowest first. The high bit says that another follows.
    fn number(&mut self, least: usize, most: usize) -> Result<usize, ProofError> {
        let place = self.place;
        let mut number = 0;
        let mut byte = 128;
        while byte >= 128 && self.place < place + 4 {
            let shift = 7 * (self.place - place);
            byte = self.byte()?;
            number |= usize::from(byte % 128) << shift;
        }
        let fits = byte < 128 && (least..=most).contains(&number);
        require(fits, place, "this number is out of range").map(|()| number)
    }

    /// The list grows as it is read, so a false count takes no memory.
    fn repeat<T>(
        &mut self,
        count: usize,
        mut item: impl FnMut(&mut Self, usize) -> Result<T, ProofError>,
    ) -> Result<Vec<T>, ProofError> {
        (0..count).map(|index| item(self, index)).collect()
    }

    fn list<T>(
        &mut self,
        most: usize,
        item: impl FnMut(&mut Self, usize) -> Result<T, ProofError>,
    ) -> Result<Vec<T>, ProofError> {
        let count = self.number(0, most)?;
        self.repeat(count, item)
    }

    /// A color, plus 6 if the first player owns the cell or 12 if the second does.
    fn cell(&mut self) -> Result<(u8, Option<usize>), ProofError> {
        let number = self.number(1, 17)?;
        Ok(((number % 6) as u8, (number / 6).checked_sub(1)))
    }

    fn strategy(&mut self, area: usize) -> Result<Strategy, ProofError> {
        let place = self.place;
        let lead = self.number(0, 2 * area)? as i32 - area as i32;
        let method = [Method::Literal, Method::Settled][self.number(0, 1)?];
        let count = self.number(0, MAX_BYTES)?;
        let color = self.number(0, 5)?;
        let opening = self.step(color, 0, count)?;
        let node = |input: &mut Self, at| Ok((input.place, input.node(at + 1, count, area)?));
        Ok(Strategy { place, lead, method, opening, nodes: self.repeat(count, node)? })
    }

    /// Reads how far on the next node is: 1 for number `following`, or 0 if there is none.
    fn step(&mut self, color: usize, following: usize, count: usize) -> Result<Step, ProofError> {
        let next = self.number(0, count - following)?.checked_sub(1).map(|skip| following + skip);
        Ok(Step { color: (color > 0).then_some(color as u8), next })
    }

    fn node(&mut self, following: usize, count: usize, area: usize) -> Result<Node, ProofError> {
        let mut replies = Vec::new();
        let mut unanswered = 0b11111;
        while unanswered != 0 {
            // The low five bits are the opponent's colors, and the others the prover's.
            let byte = self.byte()?;
            let colors = byte % 32;
            require(byte / 32 <= 5, self.place - 1, "there is no such color")?;
            let step = self.step(usize::from(byte / 32), following, count)?;
            if colors == 0 && replies.is_empty() {
                return Ok(Node::Join { changes: self.changes(area)?, step });
            }
            let is_new = colors != 0 && colors & !unanswered == 0;
            require(is_new, self.place - 1, "a reply must have colors that no other has")?;
            unanswered &= !colors;
            replies.push(Reply { colors, step });
        }
        Ok(Node::Replies(replies))
    }

    /// Each is a cell's state, plus 5 for each cell that was skipped since the last.
    fn changes(&mut self, area: usize) -> Result<Vec<(usize, usize)>, ProofError> {
        let mut next_cell = 0;
        self.list(area, |input, _| {
            let number = input.number(0, 5 * area)?;
            next_cell += number / 5 + 1;
            require(next_cell <= area, input.place - 1, "this cell is outside the board")?;
            Ok((next_cell - 1, number % 5))
        })
    }
}
