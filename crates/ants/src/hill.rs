use serde::{Deserialize, Serialize};
use virants_jobs::{Stream, memory};

use crate::calm::Calm;
use crate::field::{Field, NOWHERE, Spot};
use crate::history::{Defeat, LastThrows};
use crate::holders::Holders;
use crate::loners::Loners;
use crate::tick::Cursor;
use crate::vacancies::Vacancies;
use crate::{Death, HillError, Life, Place, Round, Settings};

/// One ant for all time: its place in the order of births. Its number, in contrast, may be drawn
/// again once it is dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ant(pub u32);

impl Ant {
    /// Its index in [`Anthill::lives`].
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Which of an ant's choices the caller makes, through [`Pause`](crate::Pause).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Hooks {
    pub moves: bool,
    pub throws: bool,
}

impl Hooks {
    pub(crate) fn any(self) -> bool {
        self.moves || self.throws
    }
}

/// Everything that decides a hill's future or records its past. The rest is derived from it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct State {
    pub settings: Settings,
    pub seed: u64,
    pub stream: Stream,
    pub tick: u64,
    pub turns: u64,
    pub cursor: Option<Cursor>,
    pub calm: Calm,
    /// The living in the order of the last tick, and those who died since it began.
    pub order: Vec<Ant>,
    /// Empty, unless loners were left out of that order. Then it lists all, by their place on the map.
    pub roster: Vec<Ant>,
    /// The directions that the first ants in the order drew when they were not found to be loners.
    pub ways: Vec<u8>,
    /// Where each ant is; `NOWHERE` for the dead.
    pub spots: Vec<Spot>,
    pub lives: Vec<Life>,
    pub log: Vec<Round>,
}

impl State {
    /// The living, and some who died lately.
    pub fn everyone(&self) -> &[Ant] {
        if self.roster.is_empty() { &self.order } else { &self.roster }
    }
}

/// A map and the ants on it.
#[derive(Clone, Debug)]
pub struct Anthill {
    pub(crate) state: State,
    pub(crate) field: Field,
    pub(crate) population: usize,
    /// Living ants with a hook.
    pub(crate) scripted: usize,
    pub(crate) holders: Holders,
    /// Built when the map, or the numbers, are too full to find a free one by trying.
    pub(crate) free_spots: Option<Vacancies>,
    pub(crate) free_ids: Option<Vacancies>,
    pub(crate) last_throws: LastThrows,
    /// These two are empty but while [`proceed`](Self::proceed) runs.
    pub(crate) loners: Loners,
    pub(crate) defeats: Vec<Defeat>,
}

impl PartialEq for Anthill {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl Anthill {
    /// An empty hill.
    pub fn new(settings: Settings, seed: u64) -> Result<Self, HillError> {
        settings.check(0)?;
        // A mark and a tenant for each cell, with the border.
        let spots = (settings.rows as usize + 2) * (settings.cols as usize + 2);
        memory::claim_for::<[u8; 5]>(spots, "so large a map")?;
        let state = State {
            settings,
            seed,
            stream: Stream::new(seed),
            tick: 0,
            turns: 0,
            cursor: None,
            calm: Calm::default(),
            order: Vec::new(),
            roster: Vec::new(),
            ways: Vec::new(),
            spots: Vec::new(),
            lives: Vec::new(),
            log: Vec::new(),
        };
        Ok(Self {
            state,
            field: Field::new(&settings),
            population: 0,
            scripted: 0,
            holders: Holders::default(),
            free_spots: None,
            free_ids: None,
            last_throws: LastThrows::default(),
            loners: Loners::default(),
            defeats: Vec::new(),
        })
    }

    /// The shape and rules.
    pub fn settings(&self) -> Settings {
        self.state.settings
    }

    /// The seed that the hill was made with.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// How many ticks have begun.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// How many turns the ants have had in all ticks.
    pub fn turns(&self) -> u64 {
        self.state.turns
    }

    /// How many ants are alive.
    pub fn population(&self) -> usize {
        self.population
    }

    /// The living ants, in no particular order.
    pub fn living(&self) -> impl Iterator<Item = Ant> {
        self.state.everyone().iter().copied().filter(|&ant| self.is_alive(ant))
    }

    /// The only ant alive, if there is just one.
    pub fn winner(&self) -> Option<Ant> {
        (self.population == 1).then(|| self.living().next())?
    }

    /// Whether an ant is on the map.
    #[inline(always)]
    pub fn is_alive(&self, ant: Ant) -> bool {
        self.state.spots[ant.index()] != NOWHERE
    }

    /// An ant's number.
    pub fn id(&self, ant: Ant) -> u32 {
        self.state.lives[ant.index()].id
    }

    /// Where an ant is, if it is alive.
    #[inline]
    pub fn position(&self, ant: Ant) -> Option<Place> {
        self.is_alive(ant).then(|| self.field.shape.place(self.state.spots[ant.index()]))
    }

    /// The last ant to draw a number, living or dead.
    pub fn holder(&self, id: u32) -> Option<Ant> {
        self.holders.get(id)
    }

    /// The ants next to one.
    pub fn neighbors(&self, ant: Ant) -> Vec<Ant> {
        self.position(ant).map_or(Vec::new(), |place| self.field.ants_around(place).to_vec())
    }

    /// MAP, in reading order: 0 for a free cell, or the number of the ant on it.
    pub fn map(&self) -> Vec<u32> {
        let mut map = vec![0; self.settings().area() as usize];
        for ant in self.living() {
            let (row, col) = self.field.shape.place(self.state.spots[ant.index()]);
            map[(row * self.settings().cols + col) as usize] = self.id(ant);
        }
        map
    }

    /// A number below `bound` from the hill's own stream, for a script that leaves a choice to chance.
    pub fn draw(&mut self, bound: usize) -> usize {
        self.state.stream.below(bound)
    }

    /// The destructor: takes an ant off the map. A dead ant stays dead.
    pub fn destroy(&mut self, ant: Ant) {
        if self.is_alive(ant) {
            self.state.calm = Calm::default();
            self.remove(ant);
            self.state.lives[ant.index()].death =
                Some(Death { tick: self.state.tick, killer: None });
        }
    }

    /// Moves an ant to a free neighboring cell. A dead ant does nothing.
    pub fn move_to(&mut self, ant: Ant, to: Place) -> Result<(), HillError> {
        let Some(from) = self.position(ant) else { return Ok(()) };
        if !self.field.free_around(from).contains(&to) {
            return Err(HillError::IllegalMove { id: self.id(ant), from, to });
        }
        self.state.calm = Calm::default();
        self.relocate(ant, self.field.shape.spot(to));
        Ok(())
    }

    /// Puts a living ant on a spot, or `NOWHERE`.
    #[inline]
    pub(crate) fn relocate(&mut self, ant: Ant, to: Spot) {
        let from = std::mem::replace(&mut self.state.spots[ant.index()], to);
        self.field.leave(from);
        if to != NOWHERE {
            self.field.enter(to, ant);
        }
        if let Some(free) = &mut self.free_spots {
            [from, to]
                .into_iter()
                .filter(|&spot| spot != NOWHERE)
                .for_each(|spot| free.flip(spot as usize));
        }
    }

    /// Takes an ant off the map. The caller records its death.
    #[inline]
    pub(crate) fn remove(&mut self, ant: Ant) {
        self.relocate(ant, NOWHERE);
        self.population -= 1;
        if self.scripted > 0 {
            self.scripted -= usize::from(self.state.lives[ant.index()].hooks.any());
        }
        if let Some(free) = &mut self.free_ids {
            free.flip(self.state.lives[ant.index()].id as usize - 1);
        }
    }
}
