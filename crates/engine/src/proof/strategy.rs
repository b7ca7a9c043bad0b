//! A proof kept as a strategy: for each color of the opponent's, the color to answer with.
//!
//! The table cannot serve for this. It forgets, and a merged refutation leaves nothing in it for
//! the position that really arises. A strategy names only colors, so it plays the real position
//! as it would the worse one that the proof covered.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};

use memmap2::MmapMut;
use virants_virus::Color;
use zerocopy::FromBytes;

use super::memory::reserve;
use super::split::Groups;
use crate::EngineError;

/// A place in a strategy. With the prover to move it is a color (the top 3 bits) and the step
/// after it; with the opponent to move, the offset of a record of answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Step(pub u32);

const OFFSET_BITS: u32 = 29;

impl Step {
    /// The goal is secured, and only pockets are left to fill.
    pub const DONE: Self = Self(0);

    #[inline(always)]
    pub fn play(color: Color, then: Self) -> Self {
        Self(u32::from(color.digit()) << OFFSET_BITS | then.0)
    }

    /// The prover's move and the step after it.
    pub fn as_play(self) -> Option<(Color, Self)> {
        let color = Color::from_digit((self.0 >> OFFSET_BITS).into()).ok()?;
        Some((color, Self(self.0 & ((1 << OFFSET_BITS) - 1))))
    }
}

/// A strategy, and how long it can take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Proof {
    pub step: Step,
    /// The prover's moves on the longest line.
    pub moves: u16,
    /// Enough moves to fill the prover's pockets after any line.
    pub fill: u16,
}

impl Proof {
    /// The proof that begins with a move of the prover's, and goes on as this one.
    #[inline(always)]
    pub fn after(self, color: Color) -> Self {
        Self { step: Step::play(color, self.step), moves: self.moves + 1, ..self }
    }

    /// The same, where some more pockets take this many moves to fill.
    #[inline(always)]
    pub fn filling(self, moves: u16) -> Self {
        Self { fill: self.fill.max(moves), ..self }
    }
}

/// The answers found so far at a position where the opponent is to move.
#[derive(Default)]
pub(super) struct Answers {
    pub groups: Groups,
    steps: [Step; 5],
    count: usize,
    longest: Proof,
}

impl Answers {
    pub fn count(&self) -> usize {
        self.count
    }

    /// A proof that keeps only the groups, in place of a step.
    #[inline(always)]
    pub fn sketched(&self) -> Proof {
        Proof { step: Step(self.groups.0.into()), ..self.longest }
    }

    #[inline(always)]
    pub fn add(&mut self, colors: u8, proof: Proof) {
        self.steps[self.count] = proof.step;
        self.count += 1;
        self.groups = self.groups.with(colors, self.count);
        self.longest.moves = self.longest.moves.max(proof.moves);
        self.longest.fill = self.longest.fill.max(proof.fill);
    }
}

/// Records of answers, which are only ever added, so a step stays valid for good.
#[derive(Debug)]
pub(super) struct Library {
    memory: MmapMut,
    used: AtomicUsize,
}

/// Words that a thread claims at a time.
const PAGE: usize = 256;

impl Library {
    pub fn new(bytes: usize) -> Result<Self, EngineError> {
        let words = (bytes / 4).clamp(4 * PAGE, 1 << OFFSET_BITS);
        // Offset 0 is `Step::DONE`.
        Ok(Self { memory: reserve(4 * words)?, used: AtomicUsize::new(1) })
    }

    pub fn is_half_full(&self) -> bool {
        8 * self.used.load(Relaxed) > self.memory.len()
    }

    pub fn writer(&mut self) -> Writer<'_> {
        let words = <[AtomicU32]>::mut_from_bytes(&mut self.memory).expect("a mapping is aligned");
        Writer { shelf: Some((words, &self.used)), next: 0, end: 0 }
    }

    /// The step after the opponent names a color.
    pub fn answer(&self, step: Step, color: Color) -> Step {
        if step == Step::DONE {
            return step;
        }
        let words = <[u32]>::ref_from_bytes(&self.memory).expect("a mapping is aligned");
        let record = &words[step.0 as usize..];
        // A color in no group took nothing in the proof's position: any answer covers a pass.
        Step(record[Groups(record[0] as u16).number(color.index()).max(1)])
    }
}

/// One thread's access to the library. The default one keeps nothing.
#[derive(Default)]
pub(super) struct Writer<'a> {
    shelf: Option<(&'a [AtomicU32], &'a AtomicUsize)>,
    next: usize,
    end: usize,
}

impl Writer<'_> {
    pub fn for_another_thread(&self) -> Self {
        Self { shelf: self.shelf, next: 0, end: 0 }
    }

    /// Makes a proof of a full set of answers, unless the library is full.
    #[inline(always)]
    pub fn record(&mut self, answers: &Answers) -> Option<Proof> {
        let Some((words, used)) = self.shelf else { return Some(answers.longest) };
        if self.next + answers.count >= self.end {
            let start = used.fetch_add(PAGE, Relaxed);
            if start + PAGE > words.len() {
                return None;
            }
            (self.next, self.end) = (start, start + PAGE);
        }
        let offset = self.next;
        self.next += 1 + answers.count;
        words[offset].store(answers.groups.0.into(), Relaxed);
        for (word, step) in words[offset + 1..self.next].iter().zip(answers.steps) {
            word.store(step.0, Relaxed);
        }
        Some(Proof { step: Step(offset as u32), ..answers.longest })
    }
}
