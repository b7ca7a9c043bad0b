//! What a picture of a hill shows.

use super::{Ant, Anthill, KindNumber, Throw};
use crate::{Place, Walls};

/// A hill at one moment, live or recorded.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// The map's rows and columns.
    pub shape: (u32, u32),
    /// Its walls.
    pub walls: Option<Walls>,
    /// The names of its kinds; none if all its ants are plain.
    pub kinds: Vec<String>,
    /// The tick that was begun last.
    pub tick: u64,
    /// The living.
    pub ants: Vec<Figure>,
    /// The latest fights that were won, oldest first.
    pub victories: Vec<Victory>,
}

/// A living ant.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Figure {
    pub id: u32,
    pub kind: KindNumber,
    pub place: Place,
}

/// One ant's defeat of another, by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Victory {
    pub winner: u32,
    pub loser: u32,
    /// The winner's.
    pub sign: Throw,
    /// Where the loser stood.
    pub place: Place,
}

impl Snapshot {
    /// The search for victories ends at this many.
    pub const MAX_VICTORIES: usize = 1000;

    /// A hill now, with the fights that were won from `first_tick` on.
    pub fn of(hill: &Anthill, first_tick: u64) -> Self {
        let figure = |ant: Ant| {
            Some(Figure {
                id: hill.id(ant),
                kind: hill.kind_number(ant),
                place: hill.position(ant)?,
            })
        };
        let names = hill.kinds().iter().map(|kind| kind.name.clone());
        Self {
            shape: (hill.settings().rows, hill.settings().cols),
            walls: hill.walls().cloned(),
            kinds: if hill.has_kinds() { names.collect() } else { Vec::new() },
            tick: hill.tick(),
            ants: hill.living().filter_map(figure).collect(),
            victories: Victory::latest(hill, first_tick),
        }
    }

    /// How many ants each of its kinds has.
    pub fn counts(&self) -> Vec<u64> {
        let mut counts = vec![0; self.kinds.len()];
        for ant in self.ants.iter().filter(|_| !self.kinds.is_empty()) {
            counts[ant.kind.index()] += 1;
        }
        counts
    }
}

impl Victory {
    /// The latest fights that were won from `first_tick` on, oldest first.
    pub fn latest(hill: &Anthill, first_tick: u64) -> Vec<Self> {
        let mut fallen = rustc_hash::FxHashSet::default();
        let mut victories = Vec::new();
        // Backward, the first row with a loser and its killer is the one that it lost by.
        for round in hill.log().iter().rev().take_while(|round| round.tick >= first_tick) {
            for (side, other_side) in [(0, 1), (1, 0)] {
                let winner = round.ants[side];
                let loser = round.ants[other_side];
                let life = &hill.lives()[loser.index()];
                let is_killer = life.death.is_some_and(|death| death.killer == Some(winner));
                if is_killer
                    && let Some(place) = hill.last_position(loser)
                    && fallen.insert(loser)
                {
                    victories.push(Self {
                        winner: hill.id(winner),
                        loser: life.id,
                        sign: round.throws[side],
                        place,
                    });
                }
            }
            if victories.len() >= Snapshot::MAX_VICTORIES {
                break;
            }
        }
        victories.reverse();
        victories
    }
}
