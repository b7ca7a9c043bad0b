//! The native half of `ants.Ecosystem`.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyBytes, PyList};
use virants_ants::Ecosystem;
use virants_ants::ecosystem::{Finish, GivenSpecies, Habitat, Horizon, Laws, Reactions, Terrain};
use virants_draw::terminal::{self, Paint};

use super::hill::walls_of;
use super::rates::{RateArguments, rate_value};
use crate::arrays::{Array, claim_array, column, snapshot};
use crate::convert::{Int, Natural, expected, number, seed_or_fresh};
use crate::errors::OrRaise;
use crate::fields::{Fields, fields};
use crate::signals::{interruptible, lock};

/// Pickles know it by this name.
#[pyclass(name = "Habitat", module = "virants._core", frozen)]
pub struct PyEcosystem(Mutex<Ecosystem>);

/// Where one run is to stop.
#[pyclass(name = "Finish", module = "virants._core", frozen)]
pub struct PyFinish(Finish);

fn habitat_of(zones: PyReadonlyArray2<i64>) -> PyResult<Habitat> {
    let zones = zones.as_array();
    Habitat::new(zones.dim(), zones.iter().copied()).or_raise()
}

/// A list of names, or a number.
fn species_of(given: Bound<PyAny>) -> PyResult<GivenSpecies> {
    match given.cast::<PyList>() {
        Ok(names) => names.extract().map(GivenSpecies::Names),
        Err(_) => given.extract().map(|Int(count)| GivenSpecies::Count(count)),
    }
}

impl PyEcosystem {
    fn holding(ecosystem: Ecosystem) -> Self {
        Self(Mutex::new(ecosystem))
    }

    fn grid<'py, T: numpy::Element>(
        &self,
        py: Python<'py>,
        cells: impl FnOnce() -> Vec<T>,
    ) -> PyResult<Array<'py, T>> {
        let (rows, cols) = self.shape(py);
        claim_array::<T>(rows * cols)?;
        Ok(snapshot(py, &[rows, cols], cells()))
    }

    /// No Python code may run while it is held.
    pub fn lock(&self, py: Python) -> MutexGuard<'_, Ecosystem> {
        self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl PyEcosystem {
    #[new]
    #[allow(clippy::too_many_arguments, reason = "they are Ecosystem's")]
    fn new(
        py: Python,
        rows: Int,
        cols: Int,
        rates: RateArguments,
        species: Option<Bound<PyAny>>,
        beats: Option<Vec<Vec<i64>>>,
        neighbors: &str,
        torus: bool,
        walls: Option<PyReadonlyArray2<bool>>,
        habitat: Option<PyReadonlyArray2<i64>>,
        seed: Option<Natural>,
    ) -> PyResult<Self> {
        let partners = neighbors.parse().or_raise()?;
        let walls = walls.map(walls_of).transpose()?;
        let habitat = habitat.map(habitat_of).transpose()?;
        let terrain = Terrain::new((rows.0, cols.0), partners, torus, walls, habitat).or_raise()?;
        let species = species.map(species_of).transpose()?;
        let laws = Laws::new(&terrain, species, beats, rates.read()?).or_raise()?;
        let seed = seed_or_fresh(seed);
        py.detach(|| Ecosystem::new(terrain, laws, seed)).map(Self::holding).or_raise()
    }

    /// One of the same terrain, laws and seed. `cells` has the map's shape.
    fn with_cells(&self, py: Python, cells: PyReadonlyArray2<i64>) -> PyResult<Self> {
        let terrain = self.lock(py).terrain().clone();
        let laws = self.lock(py).laws().clone();
        Ecosystem::with_cells(terrain, laws, cells.as_array().iter().copied(), self.seed(py))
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

    fn shape(&self, py: Python) -> (usize, usize) {
        let Terrain { rows, cols, .. } = *self.lock(py).terrain();
        (rows as usize, cols as usize)
    }

    fn neighbors(&self, py: Python) -> String {
        self.lock(py).terrain().partners.to_string()
    }

    fn torus(&self, py: Python) -> bool {
        self.lock(py).terrain().torus
    }

    fn walls<'py>(&self, py: Python<'py>) -> PyResult<Option<Array<'py, bool>>> {
        let walls = self.lock(py).terrain().walls.clone();
        walls
            .map(|walls| self.grid(py, || walls.cells().map(|(_, is_wall)| is_wall).collect()))
            .transpose()
    }

    fn habitat<'py>(&self, py: Python<'py>) -> PyResult<Option<Array<'py, u8>>> {
        let habitat = self.lock(py).terrain().habitat.clone();
        habitat.map(|habitat| self.grid(py, || habitat.zones().to_vec())).transpose()
    }

    fn species<'py>(&self, py: Python<'py>) -> PyResult<Fields<'py>> {
        let species = self.lock(py).laws().species.clone();
        Ok(
            fields!(py, names: species.names(), labels: species.labels(), are_named: species.are_named()),
        )
    }

    /// `None` if it was made with reactions.
    fn shorthand<'py>(&self, py: Python<'py>) -> PyResult<Option<Fields<'py>>> {
        let Reactions::Shorthand(it) = self.lock(py).laws().reactions.clone() else {
            return Ok(None);
        };
        Ok(Some(fields!(py, kill: it.kill, convert: it.convert, breed: it.breed, beats: it.beats)))
    }

    /// Each with its rate. There are none if it was made with the shorthand.
    fn reactions<'py>(&self, py: Python<'py>) -> PyResult<Vec<(String, Bound<'py, PyAny>)>> {
        let Laws { species, reactions, .. } = self.lock(py).laws().clone();
        let Reactions::Listed(listed) = reactions else { return Ok(Vec::new()) };
        listed
            .iter()
            .map(|(reaction, rate)| Ok((reaction.text(&species), rate_value(py, rate)?)))
            .collect()
    }

    fn swap<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let swap = self.lock(py).laws().swap.clone();
        rate_value(py, &swap)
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
        self.grid(py, || self.lock(py).cells().to_vec())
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

    /// A run that `is_watched` has a function to end it, and one that `is_steered` one that may
    /// change its rates.
    fn finish(
        &self,
        py: Python,
        max_time: Option<Bound<PyAny>>,
        until: Option<&str>,
        is_watched: bool,
        is_steered: bool,
    ) -> PyResult<PyFinish> {
        let read = |time| number(&time).ok_or_else(|| expected("a number as max_time", &time));
        let limit = match Horizon::from(max_time.map(read).transpose()?) {
            Horizon::None if is_watched => Horizon::Caller,
            limit => limit,
        };
        let until = until.map(str::parse).transpose().or_raise()?;
        let finish = self.lock(py).finish(limit, until);
        finish.map(|finish| PyFinish(if is_steered { finish.steered() } else { finish })).or_raise()
    }

    fn is_over(&self, py: Python, finish: &PyFinish) -> bool {
        self.lock(py).is_over(finish.0)
    }

    /// Runs for a moment, and tells whether the run is finished or the time has reached `pause`.
    fn proceed(&self, py: Python, finish: &PyFinish, pause: f64) -> bool {
        py.detach(|| lock(&self.0).proceed(finish.0.cut_at(pause)))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        Ok((py.get_type::<Self>().getattr("unpickle")?, (self.to_bytes(py)?,)))
    }

    #[staticmethod]
    fn unpickle(py: Python, bytes: &[u8]) -> PyResult<Self> {
        py.detach(|| Ecosystem::from_bytes(bytes)).map(Self::holding).or_raise()
    }
}
