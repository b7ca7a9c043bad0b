//! The native halves of `Proof` and its bots.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use virants_analysis::{read_proof, verify_proof};
use virants_base::Input;
use virants_engine::{self as engine, Proof};

use crate::convert::Seat;
use crate::errors::OrRaise;
use crate::signals::interruptible;
use crate::values::color;
use crate::virus::game::PyGame;

/// A proof that the solver wrote, or one from outside that has passed the checker.
#[pyclass(module = "virants._core", frozen)]
pub struct ProofData(pub Proof);

#[pymethods]
impl ProofData {
    #[new]
    fn new(py: Python, content: &[u8]) -> PyResult<Self> {
        py.detach(|| verify_proof(content)).map(Self).or_raise()
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        let read = interruptible(py, |cancel| read_proof(Input::open(&path, cancel)?, &path));
        read?.map(Self).or_raise()
    }

    fn content<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, self.0.bytes())
    }

    fn game(&self) -> PyGame {
        self.0.game().clone().into()
    }

    fn bounds(&self) -> (i32, i32) {
        (self.0.bounds().low, self.0.bounds().high)
    }

    fn result(&self) -> &'static str {
        self.0.bounds().result().name()
    }

    fn claim(&self) -> String {
        self.0.bounds().verdict()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> impl IntoPyObject<'py> + use<'py> {
        (py.get_type::<Self>(), (self.content(py),))
    }
}

#[pyclass(name = "ProofPlayer", module = "virants._core", frozen)]
pub struct PyProofPlayer(engine::ProofPlayer);

#[pymethods]
impl PyProofPlayer {
    #[new]
    fn new(py: Python, proof: &ProofData, player: Seat) -> PyResult<Self> {
        py.detach(|| engine::ProofPlayer::new(&proof.0, player.0)).map(Self).or_raise()
    }

    fn choose<'py>(&self, py: Python<'py>, game: PyRef<PyGame>) -> PyResult<&'py Py<PyAny>> {
        color(py, self.0.choose(&game.inner).or_raise()?)
    }
}
