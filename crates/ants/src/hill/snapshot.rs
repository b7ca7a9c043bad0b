//! What a picture of a hill shows.

use super::field::NOWHERE;
use super::{Ant, Anthill, KindNumber, Place, Throw, Walls};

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

    /// How many ants each of its kinds has.
    pub fn counts(&self) -> Vec<u64> {
        let mut counts = vec![0; self.kinds.len()];
        for ant in self.ants.iter().filter(|_| !self.kinds.is_empty()) {
            counts[ant.kind.index()] += 1;
        }
        counts
    }
}

impl Anthill {
    /// The hill now, with the fights that were won from `first_tick` on.
    pub fn snapshot(&self, first_tick: u64) -> Snapshot {
        let figure = |ant: Ant| {
            Some(Figure {
                id: self.id(ant),
                kind: self.kind_number(ant),
                place: self.position(ant)?,
            })
        };
        let names = self.kinds().iter().map(|kind| kind.name.clone());
        Snapshot {
            shape: (self.settings().rows, self.settings().cols),
            walls: self.walls().cloned(),
            kinds: if self.has_kinds() { names.collect() } else { Vec::new() },
            tick: self.tick(),
            ants: self.living().filter_map(figure).collect(),
            victories: self.victories(first_tick),
        }
    }

    /// The latest fights that were won from `first_tick` on, oldest first.
    pub fn victories(&self, first_tick: u64) -> Vec<Victory> {
        let mut fallen = rustc_hash::FxHashSet::default();
        let mut victories = Vec::new();
        // Backward, the first row with a loser and its killer is the one that it lost by.
        for round in self.log().iter().rev().take_while(|round| round.tick >= first_tick) {
            for (side, other_side) in [(0, 1), (1, 0)] {
                let (winner, loser) = (round.ants[side], round.ants[other_side]);
                let life = &self.lives()[loser.index()];
                let is_killer = life.death.is_some_and(|death| death.killer == Some(winner));
                if is_killer && life.grave.0 != NOWHERE && fallen.insert(loser) {
                    victories.push(Victory {
                        winner: self.id(winner),
                        loser: life.id,
                        sign: round.throws[side],
                        place: self.field.shape.place(life.grave.0),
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
