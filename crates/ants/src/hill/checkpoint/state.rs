//! What a checkpoint holds, and the way back from it to a hill.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use virants_jobs::Stream;

use crate::hill::accelerators::Calm;
use crate::hill::colony::Colony;
use crate::hill::field::{NOWHERE, STAY, Spot};
use crate::hill::plain::{Cursor, Tick};
use crate::{Ant, Anthill, Kind, KindNumber, Life, Round, Settings, Walls};

/// Everything that decides a hill's future or records its past. The rest is derived from it.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct State<'a> {
    pub settings: Settings,
    pub walls: Option<Walls>,
    pub kinds: Cow<'a, [Kind]>,
    pub seed: u64,
    pub stream: Stream,
    pub tick: u64,
    pub turns: u64,
    pub cursor: Option<Cursor>,
    pub calm: Calm,
    pub order: Cow<'a, [Ant]>,
    pub roster: Cow<'a, [Ant]>,
    pub ways: Cow<'a, [u8]>,
    pub spots: Cow<'a, [Spot]>,
    pub kind_of: Cow<'a, [KindNumber]>,
    pub lives: Cow<'a, [Life]>,
    pub log: Cow<'a, [Round]>,
    pub untold: Cow<'a, [Ant]>,
}

impl PartialEq for Anthill {
    fn eq(&self, other: &Self) -> bool {
        State::of(self) == State::of(other)
    }
}

impl<'a> State<'a> {
    pub fn of(Anthill { colony, tick, accelerators, seed, .. }: &'a Anthill) -> Self {
        let roster = &accelerators.loners.roster;
        // After a tick with loners the order is never read again, and depends on how it was stepped.
        let is_order_spent = tick.cursor.is_none() && !roster.is_empty();
        Self {
            settings: colony.settings,
            walls: colony.walls.clone(),
            kinds: Cow::from(&colony.ants.kinds),
            seed: *seed,
            stream: colony.stream,
            tick: colony.tick,
            turns: colony.turns,
            cursor: tick.cursor,
            calm: accelerators.calm,
            order: if is_order_spent { Cow::default() } else { Cow::from(&tick.order) },
            roster: Cow::from(roster),
            ways: Cow::from(&tick.ways),
            spots: Cow::from(&colony.ants.spots),
            kind_of: Cow::from(&colony.ants.kind_of),
            lives: Cow::from(&colony.ants.lives),
            log: Cow::from(&colony.log.rounds),
            untold: Cow::from(&colony.ants.untold),
        }
    }

    /// Fills an empty hill of these settings. `None` if anything that a run relies on is wrong.
    pub fn restore(self, mut hill: Anthill) -> Option<Anthill> {
        let colony = &mut hill.colony;
        if !(self.is_sound() && self.calm.is_sound(&colony.field.shape) && self.place_ants(colony))
        {
            return None;
        }
        colony.stream = self.stream;
        colony.tick = self.tick;
        colony.turns = self.turns;
        colony.log.rounds = self.log.into_owned();
        colony.ants.kinds = self.kinds.into_owned();
        colony.ants.kind_of = self.kind_of.into_owned();
        colony.ants.spots = self.spots.into_owned();
        colony.ants.lives = self.lives.into_owned();
        colony.ants.untold = self.untold.into_owned();
        colony.ants.recount();

        let ways = if self.cursor.is_some() { self.ways.into_owned() } else { Vec::new() };
        // Directions come from the loners' tick, or else from a calm one.
        let are_ways_clear = !ways.is_empty() && self.roster.is_empty();
        hill.tick =
            Tick { order: self.order.into_owned(), cursor: self.cursor, ways, are_ways_clear };
        hill.accelerators.calm = self.calm;
        hill.accelerators.loners.roster = self.roster.into_owned();
        Some(hill)
    }

    /// The checks that need no map.
    fn is_sound(&self) -> bool {
        let births = self.lives.len();
        let is_known = |ant: &Ant| ant.index() < births;
        let is_in_time = |life: &Life| match life.death {
            Some(death) => (life.born..=self.tick).contains(&death.tick),
            None => life.born <= self.tick,
        };
        let mut killers = self.lives.iter().filter_map(|life| life.death?.killer);
        let everyone = if self.roster.is_empty() { &self.order } else { &self.roster };
        let lists_the_living = |listed: Vec<bool>| {
            self.lives.iter().zip(listed).all(|(life, is_listed)| is_listed || life.death.is_some())
        };
        births < 1 << 31
            && self.spots.len() == births
            && self.kind_of.len() == births
            && self.kind_of.iter().all(|kind| kind.index() < self.kinds.len())
            && self.kinds.iter().all(|kind| kind.throws.is_sound())
            && self.lives.iter().all(is_in_time)
            && killers.all(|ant| is_known(&ant))
            && flags_of(&self.order, births).is_some()
            && flags_of(everyone, births).is_some_and(lists_the_living)
            && self.log.iter().all(|round| round.ants.iter().all(is_known))
            && self.cursor.is_none_or(|cursor| cursor.next < self.order.len() && self.tick > 0)
            && self.untold.iter().all(is_known)
            && self.ways.iter().all(|&way| way <= STAY)
    }

    /// Gives each ant its number and its cell, and tells whether all were free.
    fn place_ants(&self, colony: &mut Colony) -> bool {
        for (ant, (life, &spot)) in (0..).map(Ant).zip(self.lives.iter().zip(&*self.spots)) {
            let holder = colony.holders.get(life.id);
            let is_number_free = colony.valid_id(life.id.into()).is_ok()
                && holder.is_none_or(|earlier| self.spots[earlier.index()] == NOWHERE);
            let grave = life.grave.0;
            let is_in_place = match life.death {
                Some(_) => {
                    spot == NOWHERE && (grave == NOWHERE || colony.field.shape.is_cell(grave))
                }
                None => colony.field.is_free(spot as usize),
            };
            if !is_number_free || !is_in_place {
                return false;
            }
            colony.holders.insert(life.id, ant);
            if life.death.is_none() {
                colony.field.enter(spot, ant);
            }
        }
        true
    }
}

/// For each ant, whether it is in a list. `None` if the list has one twice, or one never born.
fn flags_of(list: &[Ant], births: usize) -> Option<Vec<bool>> {
    let mut is_listed = vec![false; births];
    for ant in list {
        if std::mem::replace(is_listed.get_mut(ant.index())?, true) {
            return None;
        }
    }
    Some(is_listed)
}
