//! What a draw does to a cell and its partner.

use std::ops::Range;

use super::{EMPTY, Model};

/// A draw's *chance* is a number below this, and decides its event.
pub(super) const CERTAIN: u64 = 1 << 63;

/// The chances at which each event happens. The first three go by what the cell holds.
#[derive(Clone, Debug)]
pub(super) struct Events {
    kill: Vec<Range<u64>>,
    convert: Vec<Range<u64>>,
    breed: Vec<Range<u64>>,
    swap: Range<u64>,
    beats: Vec<Vec<bool>>,
}

impl Events {
    /// The events lie side by side, each as wide as its largest rate. A species with a lower rate
    /// uses only the first part of that.
    pub fn new(Model { rates, beats, .. }: &Model) -> Self {
        let [kill, convert, breed, swap] = rates.largest();
        let chance = |rate: f64| (rate / rates.total() * CERTAIN as f64) as u64;
        let span = |start: f64, rate: f64| chance(start)..chance(start + rate);
        let spans = |start: f64, rates: &[f64]| {
            [0.0].iter().chain(rates).map(|&rate| span(start, rate)).collect()
        };
        Self {
            kill: spans(0.0, &rates.kill),
            convert: spans(kill, &rates.convert),
            breed: spans(kill + convert, &rates.breed),
            swap: span(kill + convert + breed, swap),
            beats: beats.clone(),
        }
    }

    /// What a cell and its partner hold after a draw. This is the definition.
    #[inline]
    pub fn outcome(&self, chance: u64, [own, other]: [u8; 2]) -> [u8; 2] {
        let happens = |spans: &[Range<u64>]| spans[usize::from(own)].contains(&chance);
        if self.swap.contains(&chance) {
            [other, own]
        } else if happens(&self.kill) && self.beats(own, other) {
            [own, EMPTY]
        } else if happens(&self.convert) && self.beats(own, other)
            || happens(&self.breed) && other == EMPTY
        {
            [own, own]
        } else {
            [own, other]
        }
    }

    #[inline]
    fn beats(&self, own: u8, other: u8) -> bool {
        own != EMPTY && other != EMPTY && self.beats[usize::from(own - 1)][usize::from(other - 1)]
    }

    /// Whether a cell can kill, convert or fill its partner.
    pub fn can_act(&self, [own, other]: [u8; 2]) -> bool {
        let changes = |spans: &Vec<Range<u64>>| {
            let span = &spans[usize::from(own)];
            !span.is_empty() && self.outcome(span.start, [own, other]) != [own, other]
        };
        [&self.kill, &self.convert, &self.breed].into_iter().any(changes)
    }

    pub fn can_swap(&self) -> bool {
        !self.swap.is_empty()
    }

    /// The chances at which some outcome changes, in order. The first is 0.
    pub fn edges(&self) -> Vec<u64> {
        let spans = self.kill.iter().chain(&self.convert).chain(&self.breed).chain([&self.swap]);
        let mut edges: Vec<u64> = spans.flat_map(|span| [span.start, span.end]).collect();
        edges.retain(|&edge| edge < CERTAIN);
        edges.sort_unstable();
        edges.dedup();
        edges
    }
}
