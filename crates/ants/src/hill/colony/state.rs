//! The colony itself, and the few ways in which it changes.

use virants_base::memory;
use virants_jobs::Stream;

use super::ants::Ants;
use super::holders::Holders;
use super::log::Log;
use super::quadtree::Quadtree;
use super::vacancies::Vacancies;
use crate::hill::ant::Grave;
use crate::hill::field::{Field, NOWHERE, Spot};
use crate::{Ant, Death, HillError, Place, Settings, Walls};

/// A map, the ants on it, and their past. It does not know whose turn it is.
#[derive(Clone, Debug)]
pub(crate) struct Colony {
    pub settings: Settings,
    pub walls: Option<Walls>,
    pub field: Field,
    pub ants: Ants,
    pub log: Log,
    /// All chance comes from here.
    pub stream: Stream,
    /// How many ticks have begun.
    pub tick: u64,
    pub turns: u64,
    /// The time that hunters and those who flee have spent in looking around, in turns.
    pub looks: u64,
    /// Spares them the making of a list at each look.
    pub in_sight: Vec<Ant>,
    pub holders: Holders,
    /// These three are built when they are needed, and may be dropped at any time.
    pub free_spots: Option<Vacancies>,
    pub free_ids: Option<Vacancies>,
    pub quadtree: Option<Quadtree>,
}

impl Colony {
    /// One with no ants.
    pub fn new(settings: Settings, walls: Option<Walls>, seed: u64) -> Result<Self, HillError> {
        settings.check_with(walls.as_ref(), 0)?;
        // A mask with no wall in it must not change the run.
        let walls = walls.filter(|walls| walls.count() > 0);
        // A mark and a tenant for each cell, with the border; among walls, a room too.
        let spots = (settings.rows as usize + 2) * (settings.cols as usize + 2);
        memory::claim(spots * if walls.is_some() { 13 } else { 5 }, "so large a map")?;
        Ok(Self {
            settings,
            field: Field::new(&settings, walls.as_ref()),
            walls,
            ants: Ants::default(),
            log: Log::default(),
            stream: Stream::new(seed),
            tick: 0,
            turns: 0,
            looks: 0,
            in_sight: Vec::new(),
            holders: Holders::default(),
            free_spots: None,
            free_ids: None,
            quadtree: None,
        })
    }

    /// Where an ant is, if it is alive.
    #[inline]
    pub fn position(&self, ant: Ant) -> Option<Place> {
        self.ants.is_alive(ant).then(|| self.field.shape.place(self.ants.spots[ant.index()]))
    }

    /// One of some equal choices. A single one takes no draw.
    #[inline]
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        let place = if choices.len() > 1 { self.stream.below(choices.len()) } else { 0 };
        choices.get(place).copied()
    }

    /// Puts a living ant on a free spot, or on its own.
    #[inline]
    pub fn relocate(&mut self, ant: Ant, to: Spot) {
        let from = std::mem::replace(&mut self.ants.spots[ant.index()], to);
        self.field.leave(from);
        self.field.enter(to, ant);
        if let Some(free) = &mut self.free_spots {
            free.flip(from as usize);
            free.flip(to as usize);
        }
        if let Some(quadtree) = &mut self.quadtree {
            let shape = self.field.shape;
            quadtree.shift(shape.place(from), shape.place(to), self.ants.kind_number(ant));
        }
    }

    /// Takes a living ant off the map. The caller records its death.
    #[inline(always)]
    pub fn remove(&mut self, ant: Ant) {
        let spot = std::mem::replace(&mut self.ants.spots[ant.index()], NOWHERE);
        self.field.leave(spot);
        self.ants.strike_off(ant, self.tick);
        if let Some(free) = &mut self.free_spots {
            free.flip(spot as usize);
        }
        if let Some(free) = &mut self.free_ids {
            free.flip(self.ants.lives[ant.index()].id as usize - 1);
        }
        if let Some(quadtree) = &mut self.quadtree {
            quadtree.count(self.field.shape.place(spot), self.ants.kind_number(ant), -1);
            // It is built again if it still pays.
            self.quadtree.take_if(|it| 2 * self.ants.census.far_sighted < it.users);
        }
    }

    /// Removes a living ant that nobody has beaten.
    pub fn destroy(&mut self, ant: Ant) {
        let life = &mut self.ants.lives[ant.index()];
        life.grave = Grave(self.ants.spots[ant.index()]);
        life.death = Some(Death { tick: self.tick, killer: None });
        self.remove(ant);
    }

    /// Drops what only placing ants needs, and an accelerator does not keep up to date.
    pub fn forget_vacancies(&mut self) {
        self.free_spots = None;
        self.free_ids = None;
    }

    pub fn build_quadtree(&mut self) {
        let shape = self.field.shape;
        let mut quadtree = Quadtree::new(shape, self.ants.census.far_sighted);
        for ant in self.ants.living() {
            let place = shape.place(self.ants.spots[ant.index()]);
            quadtree.count(place, self.ants.kind_number(ant), 1);
        }
        self.quadtree = Some(quadtree);
    }
}
