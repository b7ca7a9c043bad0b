//! A hill as its users see it: what can be read of it, and done to it between turns.

use virants_base::Cancel;
use virants_base::memory::OutOfMemory;
use virants_jobs::Stream;

use super::accelerators::Accelerators;
use super::ant::Grave;
use super::colony::Colony;
use super::field::NOWHERE;
use super::plain::{self, Tick};
use super::{Ant, HillError, Hooks, Kind, KindNumber, Life, Round, Settings, Throw};
use crate::{Place, Walls};

/// A map and the ants on it.
#[derive(Clone, Debug)]
pub struct Anthill {
    pub(super) colony: Colony,
    pub(super) tick: Tick,
    pub(super) accelerators: Accelerators,
    pub(super) seed: u64,
    /// It was read from a checkpoint that has no kinds.
    pub(super) lacks_kinds: bool,
    /// For each spot, a number for the part of the map that walls shut it in. Built when needed.
    pub(super) rooms: Vec<u32>,
}

impl Anthill {
    /// An empty hill with no walls.
    pub fn new(settings: Settings, seed: u64) -> Result<Self, HillError> {
        Self::with_walls(settings, None, seed)
    }

    /// An empty hill.
    pub fn with_walls(
        settings: Settings,
        walls: Option<Walls>,
        seed: u64,
    ) -> Result<Self, HillError> {
        Ok(Self {
            colony: Colony::new(settings, walls, seed)?,
            tick: Tick::default(),
            accelerators: Accelerators::default(),
            seed,
            lacks_kinds: false,
            rooms: Vec::new(),
        })
    }

    /// The shape and rules.
    pub fn settings(&self) -> Settings {
        self.colony.settings
    }

    /// Its walls, if it has any.
    pub fn walls(&self) -> Option<&Walls> {
        self.colony.walls.as_ref()
    }

    /// The seed that the hill was made with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many ticks have begun.
    pub fn tick(&self) -> u64 {
        self.colony.tick
    }

    /// How many ticks have ended.
    pub fn finished_ticks(&self) -> u64 {
        self.colony.tick - u64::from(self.tick.cursor.is_some())
    }

    /// How many turns the ants have had in all ticks.
    pub fn turns(&self) -> u64 {
        self.colony.turns
    }

    /// How many ants are alive.
    pub fn population(&self) -> usize {
        self.colony.ants.population
    }

    /// The population of one kind, or of all, at the end of each tick from tick 0 to now.
    pub fn population_by_tick(&self, kind: Option<KindNumber>) -> Vec<i64> {
        self.colony.ants.population_by_tick(kind, self.tick())
    }

    /// The living ants, in no particular order.
    pub fn living(&self) -> impl Iterator<Item = Ant> {
        self.accelerators.everyone(&self.tick).iter().copied().filter(|&ant| self.is_alive(ant))
    }

    /// The only ant alive, if there is just one.
    pub fn winner(&self) -> Option<Ant> {
        (self.population() == 1).then(|| self.living().next())?
    }

    /// Every ant that has lived here, in the order of birth.
    pub fn lives(&self) -> &[Life] {
        &self.colony.ants.lives
    }

    /// Every round so far.
    pub fn log(&self) -> &[Round] {
        &self.colony.log.rounds
    }

    /// `GAME[who][whom]`: the last throw of one number's latest holder against the other's.
    pub fn last_throw(&mut self, who: u32, whom: u32) -> Result<Option<Throw>, OutOfMemory> {
        match self.holder(who).zip(self.holder(whom)) {
            Some((who, whom)) => self.colony.log.last_throw(who, whom),
            None => Ok(None),
        }
    }

    /// Every kind that has been here, in the order of arrival.
    pub fn kinds(&self) -> &[Kind] {
        &self.colony.ants.kinds
    }

    /// Whether it has had any but plain ants.
    pub fn has_kinds(&self) -> bool {
        self.kinds().iter().any(|kind| *kind != Kind::plain())
    }

    /// How many of each kind are alive.
    pub fn counts(&self) -> Vec<u64> {
        let mut counts = vec![0; self.kinds().len()];
        self.living().for_each(|ant| counts[self.kind_number(ant).index()] += 1);
        counts
    }

    /// The kind of all living ants, if they have just one.
    pub fn last_kind(&self) -> Option<KindNumber> {
        self.colony.ants.last_kind()
    }

    /// Whether a run may [pause](super::Pause) to ask for a script's choice.
    pub fn is_scripted(&self) -> bool {
        self.colony.ants.census.scripted > 0
    }

    /// Whether an ant is on the map.
    #[inline]
    pub fn is_alive(&self, ant: Ant) -> bool {
        self.colony.ants.is_alive(ant)
    }

    /// An ant's number.
    pub fn id(&self, ant: Ant) -> u32 {
        self.lives()[ant.index()].id
    }

    /// The number of an ant's kind.
    #[inline]
    pub fn kind_number(&self, ant: Ant) -> KindNumber {
        self.colony.ants.kind_number(ant)
    }

    /// An ant's kind.
    pub fn kind(&self, ant: Ant) -> &Kind {
        self.colony.ants.kind(ant)
    }

    /// Where an ant is, if it is alive.
    #[inline]
    pub fn position(&self, ant: Ant) -> Option<Place> {
        self.colony.position(ant)
    }

    /// Where an ant is, or where it died. A checkpoint of version 1 does not tell that.
    pub fn last_position(&self, ant: Ant) -> Option<Place> {
        let Grave(grave) = self.lives()[ant.index()].grave;
        let shape = self.colony.field.shape;
        self.position(ant).or_else(|| (grave != NOWHERE).then(|| shape.place(grave)))
    }

    /// The last ant to draw a number, living or dead.
    pub fn holder(&self, id: u32) -> Option<Ant> {
        self.colony.holders.get(id)
    }

    /// The ants next to one.
    pub fn neighbors(&self, ant: Ant) -> Vec<Ant> {
        self.position(ant).map_or(Vec::new(), |place| self.colony.field.ants_around(place).to_vec())
    }

    /// The other ants within some steps of one: the nearest first, and of those the oldest.
    pub fn near(&self, ant: Ant, radius: u32) -> Vec<Ant> {
        plain::near(&self.colony, ant, radius)
    }

    /// A value for the ant on each cell, in reading order, and the default where there is none.
    pub fn map_of<T: Clone + Default>(&self, value: impl Fn(Ant) -> T) -> Vec<T> {
        let mut map = vec![T::default(); self.settings().area() as usize];
        for ant in self.living() {
            let (row, col) = self.position(ant).expect("it lives");
            map[(row * self.settings().cols + col) as usize] = value(ant);
        }
        map
    }

    /// MAP, in reading order: 0 for a free cell, or the number of the ant on it.
    pub fn map(&self) -> Vec<u32> {
        self.map_of(|ant| self.id(ant))
    }

    /// A seed for an ant's own generator. It takes nothing from the hill's stream.
    pub fn seed_for(&self, ant: Ant) -> u64 {
        Stream::new(Stream::new(self.seed).word_at(u64::MAX)).word_at(ant.0.into())
    }

    /// A number below `bound` from the hill's own stream, for a script that leaves a choice to chance.
    pub fn draw(&mut self, bound: usize) -> usize {
        self.colony.stream.below(bound)
    }

    /// Checks that an ant could have this number.
    pub fn valid_id(&self, id: i64) -> Result<u32, HillError> {
        self.colony.valid_id(id)
    }

    /// The number of a kind, which is added to the hill's if it is new.
    pub fn enroll(&mut self, kind: &Kind) -> Result<KindNumber, HillError> {
        self.colony.ants.enroll(kind)
    }

    /// Checks that this many more ants fit.
    pub fn check_room(&self, more: u64) -> Result<(), HillError> {
        self.colony.check_room(more)
    }

    /// Adds plain ants at random.
    pub fn populate(&mut self, count: u64) -> Result<(), HillError> {
        self.populate_with(&Kind::plain(), count, &Cancel::default())
    }

    /// Adds native ants at random; fewer of them, if it is cancelled.
    pub fn populate_with(
        &mut self,
        kind: &Kind,
        count: u64,
        cancel: &Cancel,
    ) -> Result<(), HillError> {
        self.with_births(|colony| colony.populate(kind, count, cancel))
    }

    /// The constructor: adds one ant. Its number and its cell are drawn at random unless given.
    pub fn add(
        &mut self,
        id: Option<i64>,
        at: Option<Place>,
        kind: &Kind,
        hooks: Hooks,
    ) -> Result<Ant, HillError> {
        self.with_births(|colony| colony.add(id, at, kind, hooks))
    }

    /// Gives turns to the ants that `bear` adds.
    fn with_births<T>(&mut self, bear: impl FnOnce(&mut Colony) -> T) -> T {
        let first = self.lives().len() as u32;
        let result = bear(&mut self.colony);
        let newborn = (first..self.lives().len() as u32).map(Ant);
        if newborn.len() > 0 {
            self.tick.order.extend(newborn.clone());
            self.accelerators.loners.enlist(newborn);
            self.accelerators.calm.disturb();
        }
        result
    }

    /// The destructor: takes an ant off the map. A dead ant stays dead.
    pub fn destroy(&mut self, ant: Ant) {
        if self.is_alive(ant) {
            self.accelerators.calm.disturb();
            self.colony.destroy(ant);
        }
    }

    /// Checks that a cell is a living ant's own, or a free neighbor of it.
    #[inline]
    pub fn check_move(&self, ant: Ant, to: Place) -> Result<(), HillError> {
        let Some(from) = self.position(ant).filter(|&from| from != to) else { return Ok(()) };
        let field = &self.colony.field;
        if !self.settings().contains(to) || field.shape.distance(from, to) > 1 || !field.is_open(to)
        {
            return Err(HillError::IllegalMove { id: self.id(ant), from, to });
        }
        Ok(())
    }

    /// Moves an ant to a free neighboring cell, or leaves it on its own. A dead ant does nothing.
    #[inline]
    pub fn move_to(&mut self, ant: Ant, to: Place) -> Result<(), HillError> {
        self.check_move(ant, to)?;
        if self.is_alive(ant) {
            self.accelerators.calm.disturb();
            self.colony.relocate(ant, self.colony.field.shape.spot(to));
        }
        Ok(())
    }
}
