//! What a draw does to a cell and its partner.
//!
//! A draw's *chance* is a number below [`CERTAIN`]. Each reaction has a span of chances, as wide as
//! its rate, and happens if the chance is in that span and the cells are those that it names.
//! Reactions that name different cells can share chances, so few draws are wasted.

use std::ops::Range;

use super::cells::EMPTY;
use super::error::{EcosystemError, MAX_RATE};
use super::laws::{Laws, Reactions};
use super::reaction::Reaction;

pub(super) const CERTAIN: u64 = 1 << 63;

/// The chances are cut into these, in this order, each as wide as its reactions need. The first
/// three are the shorthand's, so a model has the same runs in whichever way it is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lane {
    Kill,
    Convert,
    Breed,
    Swap,
    Other,
}

const LANES: usize = Lane::Other as usize + 1;

#[derive(Clone, Debug)]
pub(super) struct Event {
    pub reaction: Reaction,
    chances: Range<u64>,
}

#[derive(Clone, Debug)]
pub(super) struct Events {
    /// By zone, and then by what the acting cell holds: those that can happen and change something.
    pub zones: Vec<Vec<Vec<Event>>>,
    /// The draws for each cell in one unit of time.
    pub total_rate: f64,
}

/// A reaction's place in its lane, in units of rate.
struct Slot {
    reaction: Reaction,
    lane: Lane,
    start: f64,
    rate: f64,
}

impl Events {
    pub fn new(laws: &Laws, zones: usize) -> Result<Self, EcosystemError> {
        let slots: Vec<Vec<Slot>> = (0..zones).map(|zone| slots_in(laws, zone)).collect();
        let mut widths = [0.0f64; LANES];
        for Slot { lane, start, rate, .. } in slots.iter().flatten() {
            widths[*lane as usize] = widths[*lane as usize].max(start + rate);
        }
        // A seed's run counts even the rate of a species that beats nobody.
        if let Reactions::Shorthand(shorthand) = &laws.reactions {
            for (lane, rates) in
                [(Lane::Kill, &shorthand.kill), (Lane::Convert, &shorthand.convert)]
            {
                widths[lane as usize] = rates.iter().copied().fold(0.0, f64::max);
            }
        }
        let total_rate: f64 = widths.iter().sum();
        if total_rate < 1.0 / MAX_RATE {
            return Err(EcosystemError::NoRates);
        }

        let chance = |rate: f64| (rate / total_rate * CERTAIN as f64) as u64;
        let events_of = |slots: Vec<Slot>| {
            let mut events = vec![Vec::new(); laws.species.count() + 1];
            for Slot { reaction, lane, start, rate } in slots {
                let lane_start: f64 = widths[..lane as usize].iter().sum();
                let chances = chance(lane_start + start)..chance(lane_start + (start + rate));
                if !chances.is_empty() && reaction.before() != reaction.after() {
                    events[usize::from(reaction.before()[0])].push(Event { reaction, chances });
                }
            }
            events
        };
        Ok(Self { zones: slots.into_iter().map(events_of).collect(), total_rate })
    }

    /// What a cell and any partner hold after a draw. This is the definition.
    #[inline]
    pub fn outcome(
        &self,
        zone: usize,
        chance: u64,
        own: u8,
        other: Option<u8>,
    ) -> (u8, Option<u8>) {
        let events = self.zones[zone][usize::from(own)].iter();
        for event in events.filter(|event| event.chances.contains(&chance)) {
            match event.reaction {
                Reaction::Alone { to, .. } => return (to, other),
                Reaction::Pair { from, to } if other == Some(from[1]) => {
                    return (to[0], Some(to[1]));
                }
                Reaction::Pair { .. } => {}
            }
        }
        (own, other)
    }

    /// The chances at which some outcome changes, in order. The first is 0.
    pub fn edges(&self) -> Vec<u64> {
        let spans = self.zones.iter().flatten().flatten().map(|event| &event.chances);
        let mut edges: Vec<u64> =
            spans.flat_map(|span| [span.start, span.end]).chain([0]).collect();
        edges.retain(|&edge| edge < CERTAIN);
        edges.sort_unstable();
        edges.dedup();
        edges
    }
}

/// In a lane, a reaction starts where the last one ends that could meet the same cells.
fn slots_in(laws: &Laws, zone: usize) -> Vec<Slot> {
    let values = || 0..=laws.species.count() as u8;
    let swap_of = |own: u8, other: u8| Slot {
        reaction: Reaction::Pair { from: [own, other], to: [other, own] },
        lane: Lane::Swap,
        start: 0.0,
        rate: laws.swap.at(zone),
    };
    let mut listed = laws.listed();
    // One of a single cell meets every partner, so those go first.
    listed.sort_by_key(|(reaction, _)| reaction.before().len());
    let mut slots: Vec<Slot> = Vec::new();
    for (reaction, rate) in listed {
        let lane = lane_of(reaction);
        let is_rival = |slot: &&Slot| {
            slot.lane == lane && reaction.before().starts_with(slot.reaction.before())
        };
        let start = slots.iter().rfind(is_rival).map_or(0.0, |slot| slot.start + slot.rate);
        slots.push(Slot { reaction, lane, start, rate: rate.at(zone) });
    }
    slots.extend(values().flat_map(|own| values().map(move |other| swap_of(own, other))));
    slots
}

fn lane_of(reaction: Reaction) -> Lane {
    match reaction {
        Reaction::Pair { from: [own, other], to } if own != EMPTY && to[0] == own => {
            match (other, to[1]) {
                (EMPTY, new) if new == own => Lane::Breed,
                (1.., EMPTY) => Lane::Kill,
                (1.., new) if new == own => Lane::Convert,
                _ => Lane::Other,
            }
        }
        _ => Lane::Other,
    }
}
