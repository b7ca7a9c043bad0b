//! The native half of `ants.Anthill`. Ants are passed by their serial numbers.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyBytes, PyTuple};
use virants_ants::{Ant, Anthill, Hooks, Pause, Place, Settings, Throw, Work};
use virants_draw::terminal::{self, Paint};

use crate::arrays::{Snapshot, column, snapshot, whole_grid};
use crate::convert::{Int, Natural, Pair, seed_or_fresh};
use crate::errors::{HillError, OrRaise};
use crate::signals::{interruptible, lock};

/// `population_by_tick` takes 8 bytes a tick.
const MAX_HISTORY: u64 = 1 << 28;

#[pyclass(module = "virants._core", frozen)]
pub struct Hill(Mutex<Inner>);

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
    fn new(
        py: Python,
        size: (Int, Int),
        population: Natural,
        seed: Option<Natural>,
        rules: (Int, bool, String, Int),
    ) -> PyResult<Self> {
        let ((rows, cols), (neighbors, torus, fights, max_id)) = (size, rules);
        let settings =
            Settings::from_values((rows.0, cols.0), neighbors.0, torus, &fights, max_id.0)
                .or_raise()?;
        let seed = seed_or_fresh(seed);
        let built =
            interruptible(py, |cancel| Anthill::populated(settings, population.0, seed, cancel));
        built?.map(Self::holding).or_raise()
    }

    /// Adds an ant for each number in a map of this hill's size.
    fn fill(&self, py: Python, map: &Bound<PyAny>) -> PyResult<()> {
        let map = whole_grid(map, "a map", "HillError")?;
        let mut inner = self.lock(py);
        let hill = inner.idle()?;
        for ((row, col), &id) in map.indexed_iter().filter(|(_, id)| **id != 0) {
            hill.add(Some(id), Some((row as u32, col as u32)), Hooks::default()).or_raise()?;
        }
        Ok(())
    }

    #[staticmethod]
    fn check_header(start: &[u8]) -> PyResult<()> {
        Anthill::check_header(start).or_raise()
    }

    #[staticmethod]
    fn from_bytes<'a>(py: Python, bytes: &'a [u8]) -> PyResult<(Self, &'a [u8])> {
        let (hill, attachment) = py.detach(|| Anthill::from_bytes(bytes)).or_raise()?;
        Ok((Self::holding(hill), attachment))
    }

    fn to_bytes<'py>(&self, py: Python<'py>, attachment: &[u8]) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.read(py, |hill| hill.to_bytes(attachment)))
    }

    fn settings(&self, py: Python) -> (u32, u32, u8, bool, String, u32) {
        let Settings { rows, cols, neighbors, torus, fights, max_id } =
            self.read(py, Anthill::settings);
        (rows, cols, neighbors as u8, torus, fights.to_string(), max_id)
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

    /// (id, serial) of each living ant.
    fn living(&self, py: Python) -> Vec<(u32, u32)> {
        self.read(py, |hill| hill.living().map(|ant| (hill.id(ant), ant.0)).collect())
    }

    /// An ant's id, and its position if it is alive.
    fn ant(&self, py: Python, serial: u32) -> PyResult<(u32, Option<Place>)> {
        let inner = self.lock(py);
        inner.ant(serial).map(|ant| (inner.hill.id(ant), inner.hill.position(ant)))
    }

    fn neighbors(&self, py: Python, serial: u32) -> PyResult<Vec<u32>> {
        let inner = self.lock(py);
        Ok(inner.hill.neighbors(inner.ant(serial)?).iter().map(|ant| ant.0).collect())
    }

    fn last_throw(&self, py: Python, who: Int, whom: Int) -> PyResult<u8> {
        let hill = &mut self.lock(py).hill;
        let (who, whom) = (hill.valid_id(who.0).or_raise()?, hill.valid_id(whom.0).or_raise()?);
        Ok(hill.last_throw(who, whom).map_or(0, |throw| throw as u8))
    }

    fn map<'py>(&self, py: Python<'py>) -> Snapshot<'py, u32> {
        let (Settings { rows, cols, .. }, map) =
            self.read(py, |hill| (hill.settings(), hill.map()));
        snapshot(py, &[rows as usize, cols as usize], map)
    }

    /// A row of (id, row, col) for each living ant.
    fn positions<'py>(&self, py: Python<'py>) -> Snapshot<'py, u32> {
        let rows: Vec<[u32; 3]> = self.read(py, |hill| {
            let row = |ant| hill.position(ant).map(|(row, col)| [hill.id(ant), row, col]);
            hill.living().filter_map(row).collect()
        });
        snapshot(py, &[rows.len(), 3], rows.into_flattened())
    }

    fn round_count(&self, py: Python) -> usize {
        self.read(py, |hill| hill.log().len())
    }

    /// The ticks, ants and throws of the log, from one row on.
    fn rounds<'py>(
        &self,
        py: Python<'py>,
        start: usize,
    ) -> (Snapshot<'py, i64>, Snapshot<'py, u32>, Snapshot<'py, u8>) {
        let (ticks, ants, throws): (Vec<i64>, _, _) = self.read(py, |hill| {
            let log = hill.log().get(start..).unwrap_or_default();
            (
                log.iter().map(|round| round.tick as i64).collect(),
                log.iter().flat_map(|round| round.ants.map(|ant| hill.id(ant))).collect(),
                log.iter().flat_map(|round| round.throws.map(|throw| throw as u8)).collect(),
            )
        });
        let shape = [ticks.len(), 2];
        (column(py, ticks), snapshot(py, &shape, ants), snapshot(py, &shape, throws))
    }

    /// A row of (id, born, died or -1, killer or 0, wins) for each ant that has lived.
    fn lives<'py>(&self, py: Python<'py>) -> Snapshot<'py, i64> {
        let rows: Vec<[i64; 5]> = self.read(py, |hill| {
            let row = |life: &virants_ants::Life| {
                let died = life.death.map_or(-1, |death| death.tick as i64);
                let killer =
                    life.death.and_then(|death| death.killer).map_or(0, |ant| hill.id(ant));
                [life.id.into(), life.born as i64, died, killer.into(), life.wins.into()]
            };
            hill.lives().iter().map(row).collect()
        });
        snapshot(py, &[rows.len(), 5], rows.into_flattened())
    }

    fn population_by_tick<'py>(&self, py: Python<'py>) -> PyResult<Snapshot<'py, i64>> {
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

    /// None when done, or ("breath", 0, []), ("move", serial, cells) or ("throw", serial, serials).
    fn proceed<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let pause = py.detach(|| lock(&self.0).working().map(|(hill, work)| hill.proceed(work)));
        Ok(Some(match pause? {
            Pause::Done => return Ok(None),
            Pause::Breath => ("breath", 0, Vec::<u32>::new()).into_pyobject(py)?,
            Pause::Move(ant, free) => ("move", ant.0, free).into_pyobject(py)?,
            Pause::Throw(ant, others) => {
                let others: Vec<u32> = others.iter().map(|other| other.0).collect();
                ("throw", ant.0, others).into_pyobject(py)?
            }
        }))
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
        Ok((py.get_type::<Self>().getattr("unpickle")?, (self.to_bytes(py, &[]),)))
    }

    #[staticmethod]
    fn unpickle(py: Python, bytes: &[u8]) -> PyResult<Self> {
        Self::from_bytes(py, bytes).map(|(hill, _)| hill)
    }
}
