//! The anthill. [`tick`] is the one definition of a step, with [`moves`] and [`fight`] for its two
//! halves; the [`accelerators`] are quicker ways to the same end.

mod accelerators;
mod census;
mod checkpoint;
mod ending;
mod error;
mod field;
mod fight;
mod history;
mod holders;
mod kind;
mod marks;
mod moves;
mod placement;
mod plan;
mod settings;
mod sight;
mod snapshot;
mod strips;
mod sweep;
mod throws;
mod tick;
mod vacancies;
mod version_1;
mod walls;
mod work;

use serde::{Deserialize, Serialize};
use virants_base::memory;
use virants_jobs::Stream;

pub use self::ending::Until;
pub use self::error::HillError;
pub use self::history::{Death, Life, Round};
pub use self::kind::{Kind, KindNumber, Moves};
pub use self::plan::Population;
pub use self::settings::{Fights, Neighbors, Place, Settings};
pub use self::snapshot::{Figure, Snapshot, Victory};
pub use self::sweep::{Axes, Choice, Run, RunResult, Sweep};
pub use self::throws::{Throw, Throws};
pub use self::walls::Walls;
pub use self::work::{Duty, Pause, Work};

use self::accelerators::{Calm, Loners};
use self::census::Census;
use self::field::{Field, NOWHERE, Spot};
use self::history::{Defeat, Grave, LastSigns, LastThrows};
use self::holders::Holders;
use self::tick::Cursor;
use self::vacancies::Vacancies;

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

/// What the caller does for a scripted ant, at a [`Pause`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hooks {
    /// It chooses its cell.
    pub moves: bool,
    /// It chooses its throws.
    pub throws: bool,
    /// It does its own moving and playing.
    pub turn: bool,
    /// It is told when it has lost.
    pub destroy: bool,
}

impl Hooks {
    /// Whether any of them has a say in the run.
    pub(crate) fn decide(self) -> bool {
        self.moves || self.throws || self.turn
    }
}

/// Everything that decides a hill's future or records its past. The rest is derived from it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct State {
    pub settings: Settings,
    pub walls: Option<Walls>,
    /// In the order in which they came to the hill.
    pub kinds: Vec<Kind>,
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
    /// The directions that an accelerator has already drawn for the first ants in the order.
    pub ways: Vec<u8>,
    /// Where each ant is; `NOWHERE` for the dead.
    pub spots: Vec<Spot>,
    pub kind_of: Vec<KindNumber>,
    pub lives: Vec<Life>,
    pub log: Vec<Round>,
    /// Losers whose [`Hooks::destroy`] is still to be called.
    pub untold: Vec<Ant>,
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
    pub(crate) census: Census,
    pub(crate) lacks_kinds: bool,
    pub(crate) holders: Holders,
    /// Built when the map, or the numbers, are too full to find a free one by trying.
    pub(crate) free_spots: Option<Vacancies>,
    pub(crate) free_ids: Option<Vacancies>,
    pub(crate) last_throws: LastThrows,
    pub(crate) last_signs: LastSigns,
    /// For each spot, a number for the part of the map that walls shut it in. Built when needed.
    pub(crate) rooms: Vec<u32>,
    /// Spares a hunter the making of a list at each look.
    pub(crate) in_sight: Vec<Ant>,
    /// The time that hunters and those who flee have spent in looking around, in turns.
    pub(crate) looks: u64,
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
        settings.check_with(walls.as_ref(), 0)?;
        // A mask with no wall in it must not change the run.
        let walls = walls.filter(|walls| walls.count() > 0);
        // A mark and a tenant for each cell, with the border; among walls, a room too.
        let spots = (settings.rows as usize + 2) * (settings.cols as usize + 2);
        memory::claim(spots * if walls.is_some() { 13 } else { 5 }, "so large a map")?;
        let field = Field::new(&settings, walls.as_ref());
        let state = State {
            settings,
            walls,
            kinds: Vec::new(),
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
            kind_of: Vec::new(),
            lives: Vec::new(),
            log: Vec::new(),
            untold: Vec::new(),
        };
        Ok(Self {
            state,
            field,
            population: 0,
            census: Census::default(),
            lacks_kinds: false,
            holders: Holders::default(),
            free_spots: None,
            free_ids: None,
            last_throws: LastThrows::default(),
            last_signs: LastSigns::default(),
            rooms: Vec::new(),
            looks: 0,
            in_sight: Vec::new(),
            loners: Loners::default(),
            defeats: Vec::new(),
        })
    }

    /// The shape and rules.
    pub fn settings(&self) -> Settings {
        self.state.settings
    }

    /// Its walls, if it has any.
    pub fn walls(&self) -> Option<&Walls> {
        self.state.walls.as_ref()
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

    /// Where an ant is, or where it died. A checkpoint of version 1 does not tell that.
    pub fn last_position(&self, ant: Ant) -> Option<Place> {
        let Grave(grave) = self.state.lives[ant.index()].grave;
        self.position(ant).or_else(|| (grave != NOWHERE).then(|| self.field.shape.place(grave)))
    }

    /// The last ant to draw a number, living or dead.
    pub fn holder(&self, id: u32) -> Option<Ant> {
        self.holders.get(id)
    }

    /// The ants next to one.
    pub fn neighbors(&self, ant: Ant) -> Vec<Ant> {
        self.position(ant).map_or(Vec::new(), |place| self.field.ants_around(place).to_vec())
    }

    /// A value for the ant on each cell, in reading order, and the default where there is none.
    pub fn map_of<T: Clone + Default>(&self, value: impl Fn(Ant) -> T) -> Vec<T> {
        let mut map = vec![T::default(); self.settings().area() as usize];
        for ant in self.living() {
            let (row, col) = self.field.shape.place(self.state.spots[ant.index()]);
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
        Stream::new(Stream::new(self.state.seed).word_at(u64::MAX)).word_at(ant.0.into())
    }

    /// A number below `bound` from the hill's own stream, for a script that leaves a choice to chance.
    pub fn draw(&mut self, bound: usize) -> usize {
        self.state.stream.below(bound)
    }

    /// The destructor: takes an ant off the map. A dead ant stays dead.
    pub fn destroy(&mut self, ant: Ant) {
        if self.is_alive(ant) {
            self.state.calm = Calm::default();
            self.state.lives[ant.index()].grave = Grave(self.state.spots[ant.index()]);
            self.remove(ant);
            self.state.lives[ant.index()].death =
                Some(Death { tick: self.state.tick, killer: None });
        }
    }

    /// Checks that a cell is a living ant's own, or a free neighbor of it.
    #[inline]
    pub fn check_move(&self, ant: Ant, to: Place) -> Result<(), HillError> {
        let Some(from) = self.position(ant).filter(|&from| from != to) else { return Ok(()) };
        let is_next = self.settings().contains(to) && self.field.shape.distance(from, to) == 1;
        let is_legal = is_next && self.field.is_open(to);
        is_legal.then_some(()).ok_or_else(|| HillError::IllegalMove { id: self.id(ant), from, to })
    }

    /// Moves an ant to a free neighboring cell, or leaves it on its own. A dead ant does nothing.
    #[inline]
    pub fn move_to(&mut self, ant: Ant, to: Place) -> Result<(), HillError> {
        self.check_move(ant, to)?;
        if self.is_alive(ant) {
            self.state.calm = Calm::default();
            self.relocate(ant, self.field.shape.spot(to));
        }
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
        if self.census != Census::default() {
            self.census.remove(self.census_of(ant));
        }
        if let Some(free) = &mut self.free_ids {
            free.flip(self.state.lives[ant.index()].id as usize - 1);
        }
    }
}
