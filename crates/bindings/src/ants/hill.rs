//! The native half of `ants.Anthill`. Ants are passed by their serial numbers.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyBytes, PyDict};
use virants_ants::{self as ants, Ant, Anthill, Hooks, Place, Settings, Until, Walls};
use virants_draw::terminal::{self, Paint};

use super::kind::PyKind;
use crate::convert::{Int, Natural, Pair, seed_or_fresh};
use crate::errors::{HillError, OrRaise};
use crate::fields::{Fields, fields};
use crate::signals::{interruptible, lock};

#[pyclass(module = "virants._core", frozen)]
pub struct Hill(pub(super) Mutex<Inner>);

/// Which of `Ant`'s methods a class overrides.
#[derive(FromPyObject)]
struct Overrides {
    moves: bool,
    throws: bool,
    turn: bool,
    destroy: bool,
}

impl From<Overrides> for Hooks {
    fn from(Overrides { moves, throws, turn, destroy }: Overrides) -> Self {
        Self { moves, throws, turn, destroy }
    }
}

/// Some work that a hill has begun.
pub(super) struct Running {
    pub token: u64,
    pub work: ants::Work,
    /// A scripted ant is doing a duty, and may change the hill.
    pub is_at_duty: bool,
}

pub(super) struct Inner {
    pub hill: Anthill,
    /// Each but the last waits for a scripted ant's duty, which began the next.
    pub running: Vec<Running>,
}

impl Inner {
    /// The hill, if it may be changed now.
    pub fn changeable(&mut self) -> PyResult<&mut Anthill> {
        let busy = "the hill cannot be changed while it runs: a hook may only read it";
        let is_free = self.running.last().is_none_or(|running| running.is_at_duty);
        is_free.then_some(&mut self.hill).ok_or_else(|| HillError::new_err(busy))
    }

    /// The hill, if its clock may advance now.
    pub fn idle(&mut self) -> PyResult<&mut Anthill> {
        self.changeable()?;
        let busy = "the hill is running already: an ant cannot step or run it";
        self.running.is_empty().then_some(&mut self.hill).ok_or_else(|| HillError::new_err(busy))
    }

    pub fn ant(&self, serial: u32) -> PyResult<Ant> {
        let is_known = (serial as usize) < self.hill.lives().len();
        is_known
            .then_some(Ant(serial))
            .ok_or_else(|| HillError::new_err("that ant is from another hill"))
    }

    fn place(&self, Pair((row, col)): Pair) -> PyResult<Place> {
        self.hill.settings().place(row, col).or_raise()
    }
}

pub(super) fn walls_of(mask: PyReadonlyArray2<bool>) -> PyResult<Walls> {
    let mask = mask.as_array();
    Walls::new(mask.dim(), |row, col| mask[[row, col]]).or_raise()
}

pub(super) fn until(is_by_kind: bool) -> Until {
    if is_by_kind { Until::OneKind } else { Until::OneAnt }
}

fn serials(ants: Vec<Ant>) -> Vec<u32> {
    ants.into_iter().map(|ant| ant.0).collect()
}

impl Hill {
    fn holding(hill: Anthill) -> Self {
        Self(Mutex::new(Inner { hill, running: Vec::new() }))
    }

    #[inline]
    pub(super) fn lock(&self, py: Python) -> MutexGuard<'_, Inner> {
        self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    /// No Python code may run inside `look`: it could come back for the lock.
    pub fn read<T>(&self, py: Python, look: impl FnOnce(&Anthill) -> T) -> T {
        look(&self.lock(py).hill)
    }

    fn read_ant<T>(
        &self,
        py: Python,
        serial: u32,
        look: impl FnOnce(&Anthill, Ant) -> T,
    ) -> PyResult<T> {
        let inner = self.lock(py);
        Ok(look(&inner.hill, inner.ant(serial)?))
    }
}

#[pymethods]
impl Hill {
    /// An empty hill, which has room for `population` ants.
    #[new]
    #[allow(clippy::too_many_arguments, reason = "they are Anthill's")]
    fn new(
        rows: Int,
        cols: Int,
        population: Natural,
        seed: Option<Natural>,
        neighbors: Int,
        torus: bool,
        fights: &str,
        max_id: Int,
        max_ties: Int,
        walls: Option<PyReadonlyArray2<bool>>,
    ) -> PyResult<Self> {
        let settings =
            Settings::from_values((rows.0, cols.0), neighbors.0, torus, fights, max_id.0);
        let settings =
            settings.and_then(|settings| settings.with_max_ties(max_ties.0)).or_raise()?;
        let walls = walls.map(walls_of).transpose()?;
        settings.check_with(walls.as_ref(), population.0).or_raise()?;
        Anthill::with_walls(settings, walls, seed_or_fresh(seed)).map(Self::holding).or_raise()
    }

    /// Adds native ants at random, which are plain unless they have a kind. The kind is enrolled even
    /// if they are none.
    fn populate(&self, py: Python, kind: Option<PyKind>, count: Natural) -> PyResult<()> {
        let population = match kind {
            Some(PyKind(kind)) => ants::Population::Kinds(vec![(kind, count.0)]),
            None => ants::Population::Plain(count.0),
        };
        interruptible(py, |cancel| population.settle(&mut lock(&self.0).hill, cancel))?.or_raise()
    }

    /// Adds an ant for each number in a map of this hill's size.
    fn fill(&self, py: Python, map: PyReadonlyArray2<i64>) -> PyResult<()> {
        let map = map.as_array();
        let plain = ants::Kind::plain();
        let mut inner = self.lock(py);
        let hill = inner.changeable()?;
        for ((row, col), &id) in map.indexed_iter().filter(|(_, id)| **id != 0) {
            hill.add(Some(id), Some((row as u32, col as u32)), &plain, Hooks::default())
                .or_raise()?;
        }
        Ok(())
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Fields<'_>> {
        let (hill, attachment) =
            interruptible(py, |cancel| Anthill::load(&path, cancel))?.or_raise()?;
        Ok(fields!(py, hill: Self::holding(hill), attachment: attachment))
    }

    /// Whether it is from a checkpoint of version 1, and waits for `restore_kinds`.
    fn lacks_kinds(&self, py: Python) -> bool {
        self.read(py, Anthill::lacks_kinds)
    }

    /// Takes the serial, kind and overrides of each constructed ant, in order.
    fn restore_kinds(&self, py: Python, built: Vec<(u32, PyKind, Overrides)>) -> PyResult<()> {
        let native = |(serial, PyKind(kind), overrides): (u32, PyKind, Overrides)| {
            (Ant(serial), kind, overrides.into())
        };
        let built: Vec<_> = built.into_iter().map(native).collect();
        self.lock(py).idle()?.restore_kinds(&built).or_raise()
    }

    fn to_bytes<'py>(&self, py: Python<'py>, attachment: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
        let bytes = self.read(py, |hill| hill.to_bytes(attachment)).or_raise()?;
        Ok(PyBytes::new(py, &bytes))
    }

    fn equals(&self, py: Python, other: &Self) -> bool {
        // Locks are taken in one order, or two threads could each wait for the other's.
        let mut both = [self, other];
        both.sort_by_key(|hill| std::ptr::from_ref(*hill));
        let [first, second] = both;
        std::ptr::eq(self, other) || first.read(py, |one| second.read(py, |other| one == other))
    }

    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Fields<'py>> {
        let settings = self.read(py, Anthill::settings);
        Ok(fields!(
            py,
            rows: settings.rows,
            cols: settings.cols,
            neighbors: settings.neighbors as u8,
            torus: settings.torus,
            fights: settings.fights.to_string(),
            max_id: settings.max_id,
            max_ties: settings.max_ties,
        ))
    }

    fn seed(&self, py: Python) -> u64 {
        self.read(py, Anthill::seed)
    }

    fn tick(&self, py: Python) -> u64 {
        self.read(py, Anthill::tick)
    }

    fn finished_ticks(&self, py: Python) -> u64 {
        self.read(py, Anthill::finished_ticks)
    }

    fn population(&self, py: Python) -> usize {
        self.read(py, Anthill::population)
    }

    fn births(&self, py: Python) -> usize {
        self.read(py, |hill| hill.lives().len())
    }

    fn turn_count(&self, py: Python) -> u64 {
        self.read(py, Anthill::turns)
    }

    fn round_count(&self, py: Python) -> usize {
        self.read(py, |hill| hill.log().len())
    }

    fn winner(&self, py: Python) -> Option<u32> {
        self.read(py, Anthill::winner).map(|ant| ant.0)
    }

    fn kinds(&self, py: Python) -> Vec<String> {
        self.read(py, |hill| hill.kinds().iter().map(|kind| kind.name.clone()).collect())
    }

    fn has_kinds(&self, py: Python) -> bool {
        self.read(py, Anthill::has_kinds)
    }

    fn has_walls(&self, py: Python) -> bool {
        self.read(py, |hill| hill.walls().is_some())
    }

    fn counts(&self, py: Python) -> Vec<u64> {
        self.read(py, Anthill::counts)
    }

    /// Whether a run would take no turn. Only one with no limit ends in a stalemate.
    fn is_over(&self, py: Python, is_by_kind: bool, is_unlimited: bool) -> bool {
        let hill = &mut self.lock(py).hill;
        let has_ended = hill.is_over(until(is_by_kind), is_unlimited);
        has_ended && (hill.finished_ticks() == hill.tick() || hill.population() <= 1)
    }

    /// The serial of each living ant, by its number, in order.
    fn living<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let mut ants: Vec<_> =
            self.read(py, |hill| hill.living().map(|ant| (hill.id(ant), ant.0)).collect());
        ants.sort_unstable();
        pyo3::types::IntoPyDict::into_py_dict(ants, py)
    }

    fn id(&self, py: Python, serial: u32) -> PyResult<u32> {
        self.read_ant(py, serial, Anthill::id)
    }

    fn kind(&self, py: Python, serial: u32) -> PyResult<String> {
        self.read_ant(py, serial, |hill, ant| hill.kind(ant).name.clone())
    }

    fn seed_for(&self, py: Python, serial: u32) -> PyResult<u64> {
        self.read_ant(py, serial, Anthill::seed_for)
    }

    fn position(&self, py: Python, serial: u32) -> PyResult<Option<Place>> {
        self.read_ant(py, serial, Anthill::position)
    }

    fn last_position(&self, py: Python, serial: u32) -> PyResult<Option<Place>> {
        self.read_ant(py, serial, Anthill::last_position)
    }

    fn neighbors(&self, py: Python, serial: u32) -> PyResult<Vec<u32>> {
        self.read_ant(py, serial, Anthill::neighbors).map(serials)
    }

    fn near(&self, py: Python, serial: u32, radius: Natural) -> PyResult<Vec<u32>> {
        let radius = radius.0.try_into().unwrap_or(u32::MAX);
        self.read_ant(py, serial, |hill, ant| hill.near(ant, radius)).map(serials)
    }

    fn last_throw(&self, py: Python, who: Int, whom: Int) -> PyResult<u8> {
        let hill = &mut self.lock(py).hill;
        let (who, whom) = (hill.valid_id(who.0).or_raise()?, hill.valid_id(whom.0).or_raise()?);
        Ok(hill.last_throw(who, whom).or_raise()?.map_or(0, |throw| throw as u8))
    }

    fn text(&self, py: Python) -> String {
        self.read(py, |hill| terminal::hill(hill, Paint::Plain, (50, 160), None))
    }

    fn add(
        &self,
        py: Python,
        at: Option<Pair>,
        kind: &PyKind,
        overrides: Overrides,
    ) -> PyResult<u32> {
        let mut inner = self.lock(py);
        let at = at.map(|at| inner.place(at)).transpose()?;
        Ok(inner.changeable()?.add(None, at, &kind.0, overrides.into()).or_raise()?.0)
    }

    fn destroy(&self, py: Python, serial: u32) -> PyResult<()> {
        let mut inner = self.lock(py);
        let ant = inner.ant(serial)?;
        inner.changeable().map(|hill| hill.destroy(ant))
    }

    fn move_to(&self, py: Python, serial: u32, to: Pair) -> PyResult<()> {
        let mut inner = self.lock(py);
        let (ant, to) = (inner.ant(serial)?, inner.place(to)?);
        inner.changeable()?.move_to(ant, to).or_raise()
    }

    /// A number below `bound` from the hill's own stream.
    fn draw(&self, py: Python, bound: usize) -> usize {
        self.lock(py).hill.draw(bound)
    }

    /// The ant whose turn is next, unless `last_tick` has ended.
    fn next_up(&self, py: Python, last_tick: u64, births: usize) -> PyResult<Option<u32>> {
        Ok(self.lock(py).idle()?.next_up(last_tick, births).map(|ant| ant.0))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        Ok((py.get_type::<Self>().getattr("unpickle")?, (self.to_bytes(py, &[])?,)))
    }

    #[staticmethod]
    fn unpickle(py: Python, bytes: &[u8]) -> PyResult<Self> {
        py.detach(|| Anthill::from_bytes(bytes)).map(|(hill, _)| Self::holding(hill)).or_raise()
    }
}
