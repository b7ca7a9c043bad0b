//! The records that strategies are made of.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};

use virants_virus::{Cells, Color};
use zerocopy::FromBytes;

use super::Groups;
use crate::EngineError;
use crate::solver::memory::{Memory, reserve};

/// A place in a strategy: the offset of a record, and in the top 3 bits what comes before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::solver) struct Handle(pub u32);

const OFFSET_BITS: u32 = 29;
/// In the top bits, beside 0 for nothing and a color's digit for the prover's move.
const JOIN: u32 = 6;
/// The handle that follows, and then the healthy cells, the prover's front and the opponent's.
const JOIN_WORDS: usize = 1 + 3 * 16;
/// Words that a thread takes at a time.
const PAGE: usize = 256;

impl Handle {
    /// The goal is secured, and only pockets are left to fill.
    pub const DONE: Self = Self(0);

    #[inline(always)]
    pub fn play(color: Color, then: Self) -> Self {
        debug_assert_eq!(then.0 >> OFFSET_BITS, 0, "the opponent moves next");
        Self(u32::from(color.digit()) << OFFSET_BITS | then.0)
    }

    /// The prover's move and what follows it.
    pub fn as_play(self) -> Option<(Color, Self)> {
        let color = Color::from_digit((self.0 >> OFFSET_BITS).into()).ok()?;
        Some((color, Self(self.offset() as u32)))
    }

    pub(super) fn is_join(self) -> bool {
        self.0 >> OFFSET_BITS == JOIN
    }

    fn offset(self) -> usize {
        (self.0 & ((1 << OFFSET_BITS) - 1)) as usize
    }
}

/// A proved way to a goal, and how long it can take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::solver) struct Strategy {
    pub handle: Handle,
    /// The prover's moves on the longest line.
    pub moves: u16,
    /// Enough moves to fill the prover's pockets after any line.
    pub fill: u16,
}

impl Strategy {
    /// The strategy that begins with a move of the prover's, and goes on as this one.
    #[inline(always)]
    pub fn after(self, color: Color) -> Self {
        Self { handle: Handle::play(color, self.handle), moves: self.moves + 1, ..self }
    }

    /// The same, where some more pockets take this many moves to fill.
    #[inline(always)]
    pub fn filling(self, moves: u16) -> Self {
        Self { fill: self.fill.max(moves), ..self }
    }
}

/// The joins that lead from one lemma to its family's cover.
#[derive(Clone, Copy, Debug)]
pub(in crate::solver) struct JoinChain {
    first: Handle,
    last: Handle,
}

/// Records are only ever added, so a handle stays valid for good.
#[derive(Debug)]
pub(in crate::solver) struct StrategyStore {
    memory: Memory,
    used: AtomicUsize,
    /// Only a checker needs them. A [`Plan`](super::Plan) cannot be played past one.
    pub keeps_joins: bool,
}

impl StrategyStore {
    pub fn new(bytes: usize, keeps_joins: bool) -> Result<Self, EngineError> {
        let words = (bytes / 4).clamp(4 * PAGE, 1 << OFFSET_BITS);
        // Offset 0 is `Handle::DONE`.
        Ok(Self { memory: reserve(4 * words)?, used: AtomicUsize::new(1), keeps_joins })
    }

    pub fn is_half_full(&self) -> bool {
        8 * self.used.load(Relaxed) > self.memory.len()
    }

    pub fn writer(&mut self) -> StrategyWriter<'_> {
        let words =
            <[AtomicU32]>::mut_from_bytes(&mut self.memory).expect("it is aligned for words");
        StrategyWriter { store: Some((words, &self.used)), next: 0, end: 0 }
    }

    fn record(&self, handle: Handle) -> &[u32] {
        &<[u32]>::ref_from_bytes(&self.memory).expect("it is aligned for words")[handle.offset()..]
    }

    /// Each group of the opponent's colors, and its answer. A color that took nothing in the
    /// search's position is put with the first, since any answer covers a pass.
    pub(super) fn answers(&self, handle: Handle) -> impl Iterator<Item = (u8, Handle)> {
        debug_assert!(handle != Handle::DONE && handle.0 >> OFFSET_BITS == 0);
        let record = self.record(handle);
        let groups = Groups(record[0] as u16);
        let groups = groups.with(groups.colors(0), 1);
        groups.masks().zip(record[1..].iter().map(|&word| Handle(word)))
    }

    /// What follows when the opponent names a color.
    pub(super) fn answer(&self, handle: Handle, color: Color) -> Handle {
        if handle == Handle::DONE {
            return handle;
        }
        let found = self.answers(handle).find(|(colors, _)| colors >> color.index() & 1 == 1);
        found.expect("every color is in a group").1
    }

    /// A join's position, and what follows it.
    pub(super) fn join(&self, handle: Handle) -> ([Cells; 3], Handle) {
        let record = self.record(handle);
        let sets = record[1..JOIN_WORDS].as_chunks().0;
        (std::array::from_fn(|at| Cells(sets[at])), Handle(record[0]))
    }
}

/// One thread's access to the store. The default one keeps nothing. Each method gives `None` if
/// the store is full.
#[derive(Default)]
pub(in crate::solver) struct StrategyWriter<'a> {
    store: Option<(&'a [AtomicU32], &'a AtomicUsize)>,
    next: usize,
    end: usize,
}

impl StrategyWriter<'_> {
    pub fn for_another_thread(&self) -> Self {
        Self { store: self.store, next: 0, end: 0 }
    }

    /// Returns the offset of a new record.
    #[inline(always)]
    fn add(&mut self, first: u32, rest: impl ExactSizeIterator<Item = u32>) -> Option<u32> {
        let Some((words, used)) = self.store else { return Some(0) };
        if self.next + rest.len() >= self.end {
            let start = used.fetch_add(PAGE, Relaxed);
            if start + PAGE > words.len() {
                return None;
            }
            self.next = start;
            self.end = start + PAGE;
        }
        let offset = self.next;
        self.next += 1 + rest.len();
        words[offset].store(first, Relaxed);
        for (word, value) in words[offset + 1..self.next].iter().zip(rest) {
            word.store(value, Relaxed);
        }
        Some(offset as u32)
    }

    /// Makes one strategy of an answer to each group of the opponent's colors.
    #[inline(always)]
    pub fn answers(&mut self, groups: Groups, answers: &[Strategy]) -> Option<Strategy> {
        debug_assert_eq!(groups.masks().count(), answers.len());
        let offset = self.add(groups.0.into(), answers.iter().map(|answer| answer.handle.0))?;
        let mut strategy = Strategy { handle: Handle(offset), moves: 0, fill: 0 };
        for answer in answers {
            strategy.moves = strategy.moves.max(answer.moves);
            strategy.fill = strategy.fill.max(answer.fill);
        }
        Some(strategy)
    }

    /// Records the positions of a family's joins, each of which leads to the next, and returns
    /// the chain from each.
    pub fn joins(&mut self, positions: &[[Cells; 3]]) -> Option<Vec<JoinChain>> {
        let mut chains: Vec<JoinChain> = Vec::new();
        for sets in positions.iter().rev() {
            let following = chains.last().map_or(Handle::DONE, |chain| chain.first);
            let rows = (0..JOIN_WORDS - 1).map(|at| sets[at / 16].0[at % 16]);
            let first = Handle(JOIN << OFFSET_BITS | self.add(following.0, rows)?);
            chains.push(JoinChain { first, last: chains.first().map_or(first, |one| one.last) });
        }
        chains.reverse();
        Some(chains)
    }

    /// The strategy that goes through a chain to its cover's, once that is proved.
    pub fn through(&mut self, chain: JoinChain, cover: Strategy) -> Strategy {
        let (words, _) = self.store.expect("a chain is in a store");
        words[chain.last.offset()].store(cover.handle.0, Relaxed);
        Strategy { handle: chain.first, ..cover }
    }
}
