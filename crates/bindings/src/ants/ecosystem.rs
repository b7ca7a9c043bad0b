//! The native half of `ants.Ecosystem`.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::PyBytes;
use virants_ants::Ecosystem;
use virants_ants::ecosystem::{GivenRates, Goal, Model, Rate};
use virants_draw::terminal::{self, Paint};

use crate::arrays::{Array, claim_array, column, snapshot};
use crate::convert::{Int, Natural, expected, number, seed_or_fresh};
use crate::errors::OrRaise;
use crate::fields::{Fields, fields};
use crate::signals::{interruptible, lock};

#[pyclass(module = "virants._core", frozen)]
pub struct Habitat(Mutex<Ecosystem>);

/// Where one run is to stop.
#[pyclass(module = "virants._core", frozen)]
pub struct HabitatGoal(Goal);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct RateArguments<'py> {
    kill: Option<Bound<'py, PyAny>>,
    convert: Option<Bound<'py, PyAny>>,
    breed: Option<Bound<'py, PyAny>>,
    swap: Option<Bound<'py, PyAny>>,
    mobility: Option<Bound<'py, PyAny>>,
}

fn real(name: &str, given: Option<Bound<PyAny>>) -> PyResult<Option<f64>> {
    let read =
        |value| number(&value).ok_or_else(|| expected(&format!("a number as {name}"), &value));
    given.map(read).transpose()
}

fn rate(name: &str, given: Option<Bound<PyAny>>) -> PyResult<Option<Rate>> {
    let read = |value: Bound<PyAny>| {
        match value.len() {
            Ok(_) => value.extract().ok().map(Rate::ForEach),
            Err(_) => number(&value).map(Rate::ForAll),
        }
        .ok_or_else(|| expected(&format!("a number, or one for each species, as {name}"), &value))
    };
    given.map(read).transpose()
}

impl RateArguments<'_> {
    fn read(self) -> PyResult<GivenRates> {
        Ok(GivenRates {
            kill: rate("kill", self.kill)?,
            convert: rate("convert", self.convert)?,
            breed: rate("breed", self.breed)?,
            swap: real("swap", self.swap)?,
            mobility: real("mobility", self.mobility)?,
        })
    }
}

impl Habitat {
    fn holding(ecosystem: Ecosystem) -> Self {
        Self(Mutex::new(ecosystem))
    }

    /// No Python code may run while it is held.
    pub fn lock(&self, py: Python) -> MutexGuard<'_, Ecosystem> {
        self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Habitat {
    #[new]
    #[allow(clippy::too_many_arguments, reason = "they are Ecosystem's")]
    fn new(
        py: Python,
        rows: Int,
        cols: Int,
        rates: RateArguments,
        species: Int,
        beats: Option<Vec<Vec<i64>>>,
        neighbors: &str,
        torus: bool,
        seed: Option<Natural>,
    ) -> PyResult<Self> {
        let partners = neighbors.parse().or_raise()?;
        let model =
            Model::from_values((rows.0, cols.0), species.0, beats, partners, torus, rates.read()?)
                .or_raise()?;
        let seed = seed_or_fresh(seed);
        py.detach(|| Ecosystem::new(model, seed)).map(Self::holding).or_raise()
    }

    /// One of the same model and seed. `cells` has the map's shape.
    fn with_cells(&self, py: Python, cells: PyReadonlyArray2<i64>) -> PyResult<Self> {
        let model = self.lock(py).model().clone();
        let cells = cells.as_array();
        Ecosystem::with_cells(model, cells.iter().copied(), self.seed(py))
            .map(Self::holding)
            .or_raise()
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        interruptible(py, |cancel| Ecosystem::load(&path, cancel))?.map(Self::holding).or_raise()
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let bytes = self.lock(py).to_bytes();
        let bytes = bytes.or_raise()?;
        Ok(PyBytes::new(py, &bytes))
    }

    fn equals(&self, py: Python, other: &Self) -> bool {
        let copy = other.lock(py).clone();
        *self.lock(py) == copy
    }

    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Fields<'py>> {
        let model = self.lock(py).model().clone();
        Ok(fields!(
            py,
            rows: model.rows,
            cols: model.cols,
            kill: model.rates.kill,
            convert: model.rates.convert,
            breed: model.rates.breed,
            swap: model.rates.swap,
            species: model.beats.len(),
            beats: model.beats,
            neighbors: model.partners.to_string(),
            torus: model.torus,
        ))
    }

    fn set_rates(&self, py: Python, rates: RateArguments) -> PyResult<()> {
        let rates = rates.read()?;
        let set = self.lock(py).set_rates(rates);
        set.or_raise()
    }

    fn seed(&self, py: Python) -> u64 {
        self.lock(py).seed()
    }

    fn time(&self, py: Python) -> f64 {
        self.lock(py).time()
    }

    fn draws(&self, py: Python) -> u64 {
        self.lock(py).draws()
    }

    fn empty(&self, py: Python) -> u32 {
        self.lock(py).empty()
    }

    fn counts<'py>(&self, py: Python<'py>) -> Array<'py, i64> {
        let counts = self.lock(py).counts().to_vec();
        column(py, counts.into_iter().map(i64::from))
    }

    fn map<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, u8>> {
        let Model { rows, cols, .. } = *self.lock(py).model();
        let shape = [rows as usize, cols as usize];
        claim_array::<u8>(shape[0] * shape[1])?;
        let cells = self.lock(py).cells().to_vec();
        Ok(snapshot(py, &shape, cells))
    }

    fn history<'py>(&self, py: Python<'py>) -> PyResult<Fields<'py>> {
        let ecosystem = self.lock(py);
        let rows = ecosystem.history();
        let times: Vec<f64> = rows.iter().map(|&(time, _)| time).collect();
        let counts: Vec<i64> =
            rows.iter().flat_map(|&(_, counts)| counts).map(|&count| count.into()).collect();
        drop(ecosystem);
        let shape = [times.len(), counts.len() / times.len()];
        Ok(fields!(py, time: column(py, times), counts: snapshot(py, &shape, counts)))
    }

    fn text(&self, py: Python) -> String {
        terminal::ecosystem(&self.lock(py), Paint::Plain, (50, 160))
    }

    fn is_frozen(&self, py: Python) -> bool {
        self.lock(py).is_frozen()
    }

    fn goal(
        &self,
        py: Python,
        max_time: Option<Bound<PyAny>>,
        until: Option<&str>,
    ) -> PyResult<HabitatGoal> {
        let max_time = real("max_time", max_time)?;
        let until = until.map(str::parse).transpose().or_raise()?;
        let goal = self.lock(py).goal(max_time, until);
        goal.map(HabitatGoal).or_raise()
    }

    /// Runs for a moment, and tells whether the run is finished.
    fn proceed(&self, py: Python, goal: &HabitatGoal) -> bool {
        py.detach(|| lock(&self.0).proceed(goal.0))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        Ok((py.get_type::<Self>().getattr("unpickle")?, (self.to_bytes(py)?,)))
    }

    #[staticmethod]
    fn unpickle(py: Python, bytes: &[u8]) -> PyResult<Self> {
        py.detach(|| Ecosystem::from_bytes(bytes)).map(Self::holding).or_raise()
    }
}
