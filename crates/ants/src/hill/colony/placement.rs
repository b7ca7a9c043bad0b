//! The ant's constructor: a free number, on a free cell.

use virants_base::Cancel;
use virants_base::memory::{self, OutOfMemory};

use super::Colony;
use super::vacancies::Vacancies;
use crate::hill::ant::Grave;
use crate::hill::field::{ANT, Spot};
use crate::memory::{AHEAD, prefer_huge_pages};
use crate::{Ant, HillError, Hooks, Kind, KindNumber, Life, Place, Walls};

/// Ants placed between two looks at a request to stop.
const BROOD: u64 = 1 << 14;
/// About the most that an ant takes: its life, its rounds, and its place in each list of a run.
const BYTES_PER_ANT: usize = 160;

impl Colony {
    /// Checks that this many more ants fit.
    pub fn check_room(&self, more: u64) -> Result<(), HillError> {
        self.settings
            .check_with(self.walls.as_ref(), more.saturating_add(self.ants.population as u64))?;
        let births = self.ants.lives.len() as u64 + more;
        if births < 1 << 31 { Ok(()) } else { Err(HillError::TooManyBirths) }
    }

    /// Adds native ants at random; fewer of them, if it is cancelled. Adding them in several calls
    /// gives the same hill.
    pub fn populate(&mut self, kind: &Kind, count: u64, cancel: &Cancel) -> Result<(), HillError> {
        self.check_room(count)?;
        self.reserve(count as usize)?;
        let target = self.ants.population as u64 + count;
        while (self.ants.population as u64) < target && !cancel.is_set() {
            let kind = self.ants.enroll(kind)?;
            self.scatter(kind, BROOD.min(target - self.ants.population as u64));
        }
        Ok(())
    }

    fn scatter(&mut self, kind: KindNumber, count: u64) {
        let first = self.ants.spots.len();
        for _ in 0..count {
            let id = self.draw_id();
            let spot = self.draw_spot();
            self.bear(id, spot, kind, Hooks::default());
        }
        self.register_from(first);
    }

    fn reserve(&mut self, ants: usize) -> Result<(), OutOfMemory> {
        memory::claim_for::<[u8; BYTES_PER_ANT]>(ants, "so many ants")?;
        self.holders.reserve(ants, self.settings.max_id);
        self.field.marks.expect(ants);
        self.ants.lives.reserve(ants);
        prefer_huge_pages(&mut self.ants.lives);
        // A duel takes one and a half rounds on average.
        let _ = self.log.rounds.try_reserve(ants / 8 * 13);
        prefer_huge_pages(&mut self.log.rounds);
        Ok(())
    }

    /// Adds one ant. Its number and its cell are drawn at random unless given.
    pub fn add(
        &mut self,
        id: Option<i64>,
        at: Option<Place>,
        kind: &Kind,
        hooks: Hooks,
    ) -> Result<Ant, HillError> {
        let id = id.map(|id| self.unused_id(id)).transpose()?;
        self.check_room(1)?;
        memory::claim(BYTES_PER_ANT, "so many ants")?;
        memory::reserve(&mut self.ants.lives, 1, "so many ants")?;
        if let Some((row, col)) = at {
            let place = self.settings.place(row.into(), col.into())?;
            if let Some(other) = self.field.ant_at(place) {
                return Err(HillError::Taken(place, self.ants.lives[other.index()].id));
            } else if !self.field.is_open(place) {
                return Err(HillError::Wall(place));
            }
        }
        let kind = self.ants.enroll(kind)?;
        let id = id.unwrap_or_else(|| self.draw_id());
        let spot = at.map(|place| self.field.shape.spot(place)).unwrap_or_else(|| self.draw_spot());
        let ant = self.bear(id, spot, kind, hooks);
        self.register_from(ant.index());
        Ok(ant)
    }

    /// Checks that an ant could have this number.
    pub fn valid_id(&self, id: i64) -> Result<u32, HillError> {
        let max_id = self.settings.max_id;
        if (1..=max_id.into()).contains(&id) {
            Ok(id as u32)
        } else {
            Err(HillError::BadId { id, max_id })
        }
    }

    fn unused_id(&self, id: i64) -> Result<u32, HillError> {
        let id = self.valid_id(id)?;
        if self.is_free_id(id) { Ok(id) } else { Err(HillError::DuplicateId(id)) }
    }

    #[inline]
    fn is_free_id(&self, id: u32) -> bool {
        if self.ants.population == self.ants.lives.len() {
            return !self.holders.contains(id);
        }
        self.holders.get(id).is_none_or(|ant| !self.ants.is_alive(ant))
    }

    /// Notes the newest ants on their cells. In a loop of their own, the far writes overlap.
    fn register_from(&mut self, first: usize) {
        let spots = &self.ants.spots;
        let marks = &mut self.field.marks;
        for at in first..spots.len() {
            spots.get(at + AHEAD).inspect(|&&later| marks.prefetch(later as usize));
            marks.register(spots[at] as usize, Ant(at as u32));
        }
    }

    /// Adds an ant, but for registering it.
    #[inline(always)]
    fn bear(&mut self, id: u32, spot: Spot, kind: KindNumber, hooks: Hooks) -> Ant {
        let life =
            Life { id, born: self.tick, death: None, wins: 0, hooks, grave: Grave::default() };
        let ant = self.ants.push(life, kind, spot);
        self.field.marks.flip(spot as usize, ANT);
        if let Some(free) = &mut self.free_spots {
            free.flip(spot as usize);
        }
        self.holders.insert(id, ant);
        if let Some(quadtree) = &mut self.quadtree {
            quadtree.count(self.field.shape.place(spot), kind, 1);
        }
        if let Some(free) = &mut self.free_ids {
            free.flip(id as usize - 1);
        }
        ant
    }

    /// While one in 16 is free, trying is quicker than keeping the [`Vacancies`].
    fn is_roomy(free: usize, slots: usize) -> bool {
        16 * free >= slots
    }

    fn draw_id(&mut self) -> u32 {
        let slots = self.settings.max_id as usize;
        while Self::is_roomy(slots - self.ants.population, slots) {
            let id = self.stream.below(slots) as u32 + 1;
            if self.is_free_id(id) {
                return id;
            }
        }
        let rank = self.stream.below(slots - self.ants.population) as u32;
        let free = self.free_ids.take();
        let free =
            free.unwrap_or_else(|| Vacancies::new(slots, |at| self.is_free_id(at as u32 + 1)));
        self.free_ids.insert(free).nth(rank) as u32 + 1
    }

    fn draw_spot(&mut self) -> Spot {
        let shape = self.field.shape;
        let slots = self.settings.area() as usize;
        let free =
            slots - self.ants.population - self.walls.as_ref().map_or(0, Walls::count) as usize;
        while Self::is_roomy(free, slots) {
            let cell = self.stream.below(slots) as u32;
            let place = (cell / shape.cols, cell % shape.cols);
            if self.field.is_free(shape.spot(place) as usize) {
                return shape.spot(place);
            }
        }
        let rank = self.stream.below(free);
        let field = &self.field;
        let build = || Vacancies::new(shape.spots(), |spot| field.is_free(spot));
        self.free_spots.get_or_insert_with(build).nth(rank as u32) as Spot
    }
}
