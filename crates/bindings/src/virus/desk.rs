//! The native half of the analysis board in a notebook.

use std::sync::{Mutex, MutexGuard};

use pyo3::prelude::*;
use virants_base::fork::PerProcess;
use virants_base::{Cancel, Error};
use virants_engine::Resources;
use virants_page::Single;
use virants_wasm::Desk;

use crate::errors::OrRaise;
use crate::signals::{interruptible, wait_for};
use crate::virus::game::PyGame;
use crate::virus::records::RecordData;

#[derive(FromPyObject)]
pub enum GivenGame<'py> {
    Game(PyRef<'py, PyGame>),
    Record(PyRef<'py, RecordData>),
}

/// Answers a widget's calls, as the engine's WebAssembly answers a page's.
#[pyclass(name = "Desk", module = "virants._core", frozen)]
pub struct PyDesk(PerProcess<Mutex<Box<Desk>>>);

#[pymethods]
impl PyDesk {
    #[new]
    fn new() -> Self {
        Self(PerProcess::new())
    }

    /// Both are JSON.
    fn answer(&self, py: Python, request: &str) -> PyResult<String> {
        interruptible(py, |cancel| self.lock(cancel).map(|mut desk| desk.answer(request)))?
            .or_raise()
    }
}

impl PyDesk {
    pub fn lock(&self, cancel: &Cancel) -> Result<MutexGuard<'_, Box<Desk>>, Error> {
        let desk = self.0.get(|| Mutex::new(Desk::new(Resources::default()).into()));
        wait_for(desk, cancel).ok_or(Error::Cancelled)
    }
}

/// A game as the board's script reads it, in JSON.
#[pyfunction]
pub fn board_data(game: GivenGame) -> PyResult<String> {
    match game {
        GivenGame::Game(game) => Ok(Single::of_game(&game.inner).data()),
        GivenGame::Record(record) => Ok(Single::of_record(&record.0).or_raise()?.data()),
    }
}

/// The page that the board's "Save" starts from.
#[pyfunction]
pub fn board_page(game: PyRef<PyGame>) -> String {
    Single::of_game(&game.inner).page()
}

#[pyfunction]
pub fn notebook_script() -> String {
    virants_page::notebook_script()
}

#[pyfunction]
pub fn notebook_style() -> String {
    virants_page::notebook_style()
}
