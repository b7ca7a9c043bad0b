//! The native half of `ants.Anthill`. Ants are passed by their serial numbers.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyBytes, PyDict};
use virants_ants::{Ant, Anthill, Hooks, Life, Pause, Place, Settings, Throw, Work};
use virants_draw::terminal::{self, Paint};

use crate::arrays::{Snapshot, claim_array, column, snapshot};
use crate::convert::{Int, Natural, Pair, seed_or_fresh};
use crate::errors::{HillError, OrRaise};
use crate::signals::{interruptible, lock};

/// `population_by_tick` takes 8 bytes a tick.
const MAX_HISTORY: u64 = 1 << 28;

#[pyclass(module = "virants._core", frozen)]
pub struct Hill(Mutex<Inner>);

/// What a hill that has paused asks of a scripted ant. With no ant, it only takes a breath.
#[pyclass(module = "virants._core", frozen, get_all)]
#[derive(Default)]
pub struct Question {
    ant: Option<u32>,
    /// The cells to choose from, for a move.
    free: Option<Vec<Place>>,
    /// Those to throw against, otherwise.
    opponents: Vec<u32>,
}

#[derive(IntoPyObject)]
struct SettingFields {
    rows: u32,
    cols: u32,
    neighbors: u8,
    torus: bool,
    fights: String,
    max_id: u32,
}

#[derive(IntoPyObject)]
struct Checkpoint {
    hill: Hill,
    attachment: Vec<u8>,
}

#[derive(IntoPyObject)]
struct Positions<'py> {
    id: Snapshot<'py, u32>,
    row: Snapshot<'py, u32>,
    col: Snapshot<'py, u32>,
}

#[derive(IntoPyObject)]
struct Rounds<'py> {
    tick: Snapshot<'py, i64>,
    ants: Snapshot<'py, u32>,
    throws: Snapshot<'py, u8>,
}

#[derive(IntoPyObject)]
struct Lives<'py> {
    id: Snapshot<'py, i64>,
    born: Snapshot<'py, i64>,
    /// -1 for the living.
    died: Snapshot<'py, i64>,
    /// 0 for none.
    killer: Snapshot<'py, i64>,
    wins: Snapshot<'py, i64>,
}

struct Inner {
    hill: Anthill,
    /// Set from `begin` to `end`, during which the hill may be read but not changed.
    work: Option<Work>,
    token: usize,
}

impl Inner {
    fn idle(&mut self) -> PyResult<&mut Anthill> {
        let busy = "the hill cannot be changed while it runs: a hook may only read it";
        if self.work.is_some() { Err(HillError::new_err(busy)) } else { Ok(&mut self.hill) }
    }

    fn working(&mut self) -> PyResult<(&mut Anthill, &mut Work)> {
        let work =
            self.work.as_mut().ok_or_else(|| HillError::new_err("the hill is not running"))?;
        Ok((&mut self.hill, work))
    }

    fn ant(&self, serial: u32) -> PyResult<Ant> {
        let known = (serial as usize) < self.hill.lives().len();
        known
            .then_some(Ant(serial))
            .ok_or_else(|| HillError::new_err("that ant is from another hill"))
    }

    fn place(&self, Pair((row, col)): Pair) -> PyResult<Place> {
        self.hill.settings().place(row, col).or_raise()
    }
}

impl Hill {
    fn holding(hill: Anthill) -> Self {
        Self(Mutex::new(Inner { hill, work: None, token: 0 }))
    }

    fn lock(&self, py: Python) -> MutexGuard<'_, Inner> {
        self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    /// No Python code may run inside `look`: it could come back for the lock.
    pub fn read<T>(&self, py: Python, look: impl FnOnce(&Anthill) -> T) -> T {
        look(&self.lock(py).hill)
    }
}

#[pymethods]
impl Hill {
    #[new]
    #[allow(clippy::too_many_arguments, reason = "they are Anthill's")]
    fn new(
        py: Python,
        rows: Int,
        cols: Int,
        population: Natural,
        seed: Option<Natural>,
        neighbors: Int,
        torus: bool,
        fights: &str,
        max_id: Int,
    ) -> PyResult<Self> {
        let settings =
            Settings::from_values((rows.0, cols.0), neighbors.0, torus, fights, max_id.0)
                .or_raise()?;
        let seed = seed_or_fresh(seed);
        let built =
            interruptible(py, |cancel| Anthill::populated(settings, population.0, seed, cancel));
        built?.map(Self::holding).or_raise()
    }

    /// Adds an ant for each number in a map of this hill's size.
    fn fill(&self, py: Python, map: PyReadonlyArray2<i64>) -> PyResult<()> {
        let map = map.as_array();
        let mut inner = self.lock(py);
        let hill = inner.idle()?;
        for ((row, col), &id) in map.indexed_iter().filter(|(_, id)| **id != 0) {
            hill.add(Some(id), Some((row as u32, col as u32)), Hooks::default()).or_raise()?;
        }
        Ok(())
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Checkpoint> {
        let (hill, attachment) =
            interruptible(py, |cancel| Anthill::load(&path, cancel))?.or_raise()?;
        Ok(Checkpoint { hill: Self::holding(hill), attachment })
    }

    fn to_bytes<'py>(&self, py: Python<'py>, attachment: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
        let bytes = self.read(py, |hill| hill.to_bytes(attachment)).or_raise()?;
        claim_array::<u8>(bytes.len())?;
        Ok(PyBytes::new(py, &bytes))
    }

    fn settings(&self, py: Python) -> SettingFields {
        let Settings { rows, cols, neighbors, torus, fights, max_id } =
            self.read(py, Anthill::settings);
        let fights = fights.to_string();
        SettingFields { rows, cols, neighbors: neighbors as u8, torus, fights, max_id }
    }

    fn seed(&self, py: Python) -> u64 {
        self.read(py, Anthill::seed)
    }

    fn tick(&self, py: Python) -> u64 {
        self.read(py, Anthill::tick)
    }

    fn population(&self, py: Python) -> usize {
        self.read(py, Anthill::population)
    }

    fn winner(&self, py: Python) -> Option<u32> {
        self.read(py, Anthill::winner).map(|ant| ant.0)
    }

    /// The serial of each living ant, by its number, in order.
    fn living<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        claim_array::<[u64; 16]>(self.population(py))?;
        let mut ants: Vec<_> =
            self.read(py, |hill| hill.living().map(|ant| (hill.id(ant), ant.0)).collect());
        ants.sort_unstable();
        pyo3::types::IntoPyDict::into_py_dict(ants, py)
    }

    fn id(&self, py: Python, serial: u32) -> PyResult<u32> {
        let inner = self.lock(py);
        Ok(inner.hill.id(inner.ant(serial)?))
    }

    fn position(&self, py: Python, serial: u32) -> PyResult<Option<Place>> {
        let inner = self.lock(py);
        Ok(inner.hill.position(inner.ant(serial)?))
    }

    fn neighbors(&self, py: Python, serial: u32) -> PyResult<Vec<u32>> {
        let inner = self.lock(py);
        Ok(inner.hill.neighbors(inner.ant(serial)?).iter().map(|ant| ant.0).collect())
    }

    fn last_throw(&self, py: Python, who: Int, whom: Int) -> PyResult<u8> {
        let hill = &mut self.lock(py).hill;
        let (who, whom) = (hill.valid_id(who.0).or_raise()?, hill.valid_id(whom.0).or_raise()?);
        Ok(hill.last_throw(who, whom).or_raise()?.map_or(0, |throw| throw as u8))
    }

    fn map<'py>(&self, py: Python<'py>) -> PyResult<Snapshot<'py, u32>> {
        let settings = self.read(py, Anthill::settings);
        claim_array::<u32>(settings.area() as usize)?;
        let shape = [settings.rows as usize, settings.cols as usize];
        Ok(snapshot(py, &shape, self.read(py, Anthill::map)))
    }

    /// Of each living ant.
    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Positions<'py>> {
        claim_array::<[u32; 9]>(self.population(py))?;
        let ants: Vec<(u32, Place)> = self.read(py, |hill| {
            hill.living().filter_map(|ant| Some((hill.id(ant), hill.position(ant)?))).collect()
        });
        Ok(Positions {
            id: column(py, ants.iter().map(|&(id, _)| id)),
            row: column(py, ants.iter().map(|&(_, (row, _))| row)),
            col: column(py, ants.iter().map(|&(_, (_, col))| col)),
        })
    }

    fn round_count(&self, py: Python) -> usize {
        self.read(py, |hill| hill.log().len())
    }

    /// The log, from one row on.
    fn rounds<'py>(&self, py: Python<'py>, start: usize) -> PyResult<Rounds<'py>> {
        claim_array::<virants_ants::Round>(self.round_count(py).saturating_sub(start))?;
        let (ticks, ants, throws): (Vec<i64>, _, _) = self.read(py, |hill| {
            let log = hill.log().get(start..).unwrap_or_default();
            (
                log.iter().map(|round| round.tick as i64).collect(),
                log.iter().flat_map(|round| round.ants.map(|ant| hill.id(ant))).collect(),
                log.iter().flat_map(|round| round.throws.map(|throw| throw as u8)).collect(),
            )
        });
        let shape = [ticks.len(), 2];
        let tick = column(py, ticks);
        Ok(Rounds { tick, ants: snapshot(py, &shape, ants), throws: snapshot(py, &shape, throws) })
    }

    /// Of each ant that has lived.
    fn lives<'py>(&self, py: Python<'py>) -> PyResult<Lives<'py>> {
        let count = self.read(py, |hill| hill.lives().len());
        claim_array::<[i64; 5]>(count)?;
        let each = |field: fn(&Anthill, &Life) -> i64| {
            let values: Vec<i64> = self.read(py, |hill| {
                hill.lives()[..count].iter().map(|life| field(hill, life)).collect()
            });
            column(py, values)
        };
        Ok(Lives {
            id: each(|_, life| life.id.into()),
            born: each(|_, life| life.born as i64),
            died: each(|_, life| life.death.map_or(-1, |death| death.tick as i64)),
            killer: each(|hill, life| {
                life.death.and_then(|death| death.killer).map_or(0, |ant| hill.id(ant).into())
            }),
            wins: each(|_, life| life.wins.into()),
        })
    }

    fn population_by_tick<'py>(&self, py: Python<'py>) -> PyResult<Snapshot<'py, i64>> {
        claim_array::<i64>(self.tick(py).min(MAX_HISTORY) as usize)?;
        let counts =
            self.read(py, |hill| (hill.tick() <= MAX_HISTORY).then(|| hill.population_by_tick()));
        let too_long =
            || format!("a history is at most {MAX_HISTORY} ticks long: use lives instead");
        Ok(column(py, counts.ok_or_else(|| HillError::new_err(too_long()))?))
    }

    fn text(&self, py: Python) -> String {
        self.read(py, |hill| terminal::hill(hill, Paint::Plain, (50, 160)))
    }

    fn add(&self, py: Python, at: Option<Pair>, moves: bool, throws: bool) -> PyResult<u32> {
        let mut inner = self.lock(py);
        let at = at.map(|at| inner.place(at)).transpose()?;
        Ok(inner.idle()?.add(None, at, Hooks { moves, throws }).or_raise()?.0)
    }

    fn destroy(&self, py: Python, serial: u32) -> PyResult<()> {
        let mut inner = self.lock(py);
        let ant = inner.ant(serial)?;
        inner.idle().map(|hill| hill.destroy(ant))
    }

    fn move_to(&self, py: Python, serial: u32, to: Pair) -> PyResult<()> {
        let mut inner = self.lock(py);
        let (ant, to) = (inner.ant(serial)?, inner.place(to)?);
        inner.idle()?.move_to(ant, to).or_raise()
    }

    /// A number below `bound` from the hill's own stream.
    fn draw(&self, py: Python, bound: usize) -> usize {
        self.lock(py).hill.draw(bound)
    }

    /// Starts "step", "run" (with max_ticks), or "move" or "play" (with a serial).
    fn begin(&self, py: Python, token: usize, task: &str, number: Option<Natural>) -> PyResult<()> {
        let mut inner = self.lock(py);
        inner.idle()?;
        let ant = || inner.ant(number.map_or(u32::MAX, |serial| serial.0 as u32));
        inner.work = Some(match task {
            "move" => Work::wander(ant()?),
            "play" => Work::play(ant()?),
            "step" => Work::step(&inner.hill),
            _ => Work::run(&inner.hill, number.map(|ticks| ticks.0)),
        });
        inner.token = token;
        Ok(())
    }

    /// None when the work is done.
    fn proceed(&self, py: Python) -> PyResult<Option<Question>> {
        let pause = py.detach(|| lock(&self.0).working().map(|(hill, work)| hill.proceed(work)));
        Ok(match pause?.or_raise()? {
            Pause::Done => None,
            Pause::Breath => Some(Question::default()),
            Pause::Move(ant, free) => {
                Some(Question { ant: Some(ant.0), free: Some(free), opponents: Vec::new() })
            }
            Pause::Throw(ant, others) => {
                let opponents = others.iter().map(|other| other.0).collect();
                Some(Question { ant: Some(ant.0), free: None, opponents })
            }
        })
    }

    fn answer_move(&self, py: Python, serial: u32, to: Pair) -> PyResult<()> {
        let mut inner = self.lock(py);
        let (ant, to) = (inner.ant(serial)?, inner.place(to)?);
        let (hill, work) = inner.working()?;
        hill.answer_move(work, ant, to).or_raise()
    }

    fn answer_throw(&self, py: Python, throw: Int) -> PyResult<()> {
        let throw = Throw::from_number(throw.0).or_raise()?;
        self.lock(py).working().map(|(hill, work)| hill.answer_throw(work, throw))
    }

    /// Drops the work that was begun with this token, if any was.
    fn end(&self, py: Python, token: usize) {
        let mut inner = self.lock(py);
        if inner.token == token {
            inner.work = None;
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        Ok((py.get_type::<Self>().getattr("unpickle")?, (self.to_bytes(py, &[])?,)))
    }

    #[staticmethod]
    fn unpickle(py: Python, bytes: &[u8]) -> PyResult<Self> {
        py.detach(|| Anthill::from_bytes(bytes)).map(|(hill, _)| Self::holding(hill)).or_raise()
    }
}
