//! What a hill holds and remembers, as arrays. A kind is given by its place among the hill's.

use pyo3::prelude::*;
use virants_ants::{Ant, Anthill, KindNumber, Life, Snapshot, Victory};

use super::hill::Hill;
use crate::arrays::{Array, claim_array, column, snapshot};
use crate::errors::HillError;
use crate::fields::{Fields, fields};

/// `population_by_tick` takes 8 bytes a tick.
const MAX_HISTORY: u64 = 1 << 28;

/// Reads one hill.
#[pyclass(module = "virants._core", frozen)]
pub struct HillTables(Py<Hill>);

impl HillTables {
    fn read<T>(&self, py: Python, look: impl FnOnce(&Anthill) -> T) -> T {
        self.0.get().read(py, look)
    }

    fn grid<'py, T: numpy::Element>(
        &self,
        py: Python<'py>,
        cells: impl FnOnce(&Anthill) -> Vec<T>,
    ) -> PyResult<Array<'py, T>> {
        let settings = self.read(py, Anthill::settings);
        claim_array::<T>(settings.area() as usize)?;
        let shape = [settings.rows as usize, settings.cols as usize];
        Ok(snapshot(py, &shape, self.read(py, cells)))
    }
}

#[pymethods]
impl HillTables {
    #[new]
    fn new(hill: Py<Hill>) -> Self {
        Self(hill)
    }

    fn map<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, u32>> {
        self.grid(py, Anthill::map)
    }

    /// Here kinds count from 1.
    fn kind_map<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, u16>> {
        self.grid(py, |hill| hill.map_of(|ant| hill.kind_number(ant).0 + 1))
    }

    fn walls<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, bool>> {
        self.grid(py, |hill| match hill.walls() {
            Some(walls) => walls.cells().map(|(_, is_wall)| is_wall).collect(),
            None => vec![false; hill.settings().area() as usize],
        })
    }

    /// Of each living ant.
    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Fields<'py>> {
        let ants = self.read(py, |hill| Snapshot::of(hill, u64::MAX).ants);
        Ok(fields!(
            py,
            id: column(py, ants.iter().map(|ant| ant.id)),
            row: column(py, ants.iter().map(|ant| ant.place.0)),
            col: column(py, ants.iter().map(|ant| ant.place.1)),
            kind: column(py, ants.iter().map(|ant| ant.kind.0)),
        ))
    }

    /// For each of the latest fights: the winner, the loser, the winning sign, a row and a column.
    fn victories<'py>(&self, py: Python<'py>, first_tick: u64) -> Array<'py, u32> {
        let victories = self.read(py, |hill| Victory::latest(hill, first_tick));
        let fields = |&Victory { winner, loser, sign, place }| {
            [winner, loser, sign as u32, place.0, place.1]
        };
        snapshot(py, &[victories.len(), 5], victories.iter().flat_map(fields).collect())
    }

    /// The log, from one row on.
    fn rounds<'py>(&self, py: Python<'py>, start: usize) -> PyResult<Fields<'py>> {
        let count = self.read(py, |hill| hill.log().len()).saturating_sub(start);
        let rounds = |hill: &Anthill| {
            let log = hill.log().iter().skip(start).take(count);
            let ants = log.clone().flat_map(|round| round.ants);
            (
                log.clone().map(|round| round.tick as i64).collect(),
                ants.clone().map(|ant| hill.id(ant)).collect(),
                log.flat_map(|round| round.throws.map(|throw| throw as u8)).collect(),
                hill.has_kinds().then(|| ants.map(|ant| hill.kind_number(ant).0).collect()),
            )
        };
        let (ticks, ants, throws, kinds) = self.read(py, rounds);
        Ok(fields!(
            py,
            tick: snapshot(py, &[count], ticks),
            ants: snapshot(py, &[count, 2], ants),
            throws: snapshot(py, &[count, 2], throws),
            kinds: kinds.map(|kinds| snapshot(py, &[count, 2], kinds)),
        ))
    }

    /// Of each ant that has lived.
    fn lives<'py>(&self, py: Python<'py>) -> PyResult<Fields<'py>> {
        let count = self.read(py, |hill| hill.lives().len());
        let each = |field: &dyn Fn(&Anthill, Ant, &Life) -> i64| {
            let values: Vec<i64> = self.read(py, |hill| {
                let lives = (0..).map(Ant).zip(&hill.lives()[..count]);
                lives.map(|(ant, life)| field(hill, ant, life)).collect()
            });
            column(py, values)
        };
        let killer = |life: &Life| life.death.and_then(|death| death.killer);
        Ok(fields!(
            py,
            id: each(&|_, _, life| life.id.into()),
            born: each(&|_, _, life| life.born as i64),
            died: each(&|_, _, life| life.death.map_or(-1, |death| death.tick as i64)),
            killer: each(&|hill, _, life| killer(life).map_or(0, |ant| hill.id(ant).into())),
            wins: each(&|_, _, life| life.wins.into()),
            kind: each(&|hill, ant, _| hill.kind_number(ant).0.into()),
            serial: each(&|_, ant, _| ant.0.into()),
            killer_serial: each(&|_, _, life| killer(life).map_or(-1, |ant| ant.0.into())),
        ))
    }

    /// Of one kind, or of all.
    fn population_by_tick<'py>(
        &self,
        py: Python<'py>,
        kind: Option<u16>,
    ) -> PyResult<Array<'py, i64>> {
        let counts = self.read(py, |hill| {
            (hill.tick() <= MAX_HISTORY).then(|| hill.population_by_tick(kind.map(KindNumber)))
        });
        let too_long =
            || format!("a history is at most {MAX_HISTORY} ticks long: use lives instead");
        Ok(column(py, counts.ok_or_else(|| HillError::new_err(too_long()))?))
    }
}
